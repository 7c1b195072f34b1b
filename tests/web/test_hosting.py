"""How the files are served. None of this needs a browser."""

import pytest

from app.settings import Settings
from app.web.hosting import FOLDER
from tests.api.site import serving


@pytest.fixture
def http(tmp_path):
    with serving(Settings(data_dir=tmp_path)) as site:
        yield site.http


def test_every_file_needs_no_key_and_comes_with_the_policy(http):
    files = [path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.*")]
    assert "main.js" in files
    for path in ["/", *(f"/console/{file}" for file in files)]:
        reply = http.get(path)
        assert reply.status_code == 200, path
        assert reply.headers["content-security-policy"].startswith("default-src 'none'; ")
        assert "unsafe" not in reply.headers["content-security-policy"]
        assert reply.headers["cache-control"] == "no-cache"


def test_an_unchanged_file_is_not_sent_again(http):
    for path in ("/", "/console/main.js"):
        tag = http.get(path).headers["etag"]
        assert http.get(path, headers={"If-None-Match": tag}).status_code == 304


def test_nothing_else_is_served(http):
    for path in ("/console/absent.js", "/console/%2e%2e/hosting.py", "/console/", "/main.js"):
        assert http.get(path).json()["type"] == "not-found", path
