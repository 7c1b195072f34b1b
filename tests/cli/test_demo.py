"""`jmars demo` and `jmars serve`, as real processes."""

import json
import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from app.serving.limits import MAX_HEAD_BYTES
from tests.processes import JMARS, Process, environment

DOCS = Path(__file__).parents[2] / "docs"


@contextmanager
def started(folder, *arguments, until, **settings):
    """Yield a command's process, and the match of the line that it prints when it is up."""
    (scratch := folder / "tmp").mkdir(exist_ok=True)
    (log := folder / "log").unlink(missing_ok=True)
    variables = environment(**settings) | {"TMPDIR": str(scratch)}
    with Process([*JMARS, *arguments, "--port", 0], log, env=variables) as process:
        yield process, process.eventually(lambda: re.search(until, log.read_text()))


@contextmanager
def demo(folder, *arguments, **settings):
    link = r"(http://127\.0\.0\.1:\d+)/#key=(\S+)"
    with started(folder, "demo", *arguments, until=link, **settings) as (process, found):
        yield process, *found.groups()


def get(url, key):
    return httpx.get(url, headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=300)


@pytest.mark.skipif(not shutil.which("curl"), reason="no curl installed")
def test_examples_in_the_docs_work_as_soon_as_the_link_is_printed(tmp_path):
    pages = [(DOCS / f"{name}.md").read_text() for name in ("api", "erasure", "monitoring")]
    examples = re.findall(r"```sh\n(.*?)```", "".join(pages), re.DOTALL)
    assert len(examples) > 5
    strict = 'curl() { command curl --noproxy "*" --fail-with-body --silent "$@"; }; set -e; '
    with demo(tmp_path) as (process, url, key):
        assert "Generated sample" in process.log.read_text()
        outputs = [
            subprocess.run(
                ["sh", "-c", strict + example],
                env=os.environ | {"URL": url, "KEY": key},
                capture_output=True,
                text=True,
            )
            for example in examples
        ]
    assert [output.stdout for output in outputs if output.returncode] == []
    assert len(json.loads(outputs[0].stdout)["items"]) == 3


def test_demo_of_a_file_leaves_the_configured_store_alone_and_nothing_behind(tmp_path):
    (file := tmp_path / "mine.csv").write_text("who,what,stars\nann,lamp,5\nbo,lamp,3\nbo,rug,4\n")
    mapping = ["--map", "user_id=who", "--map", "item_id=what"]
    configured = {"data_dir": tmp_path / "data", "database_url": "not even a URL"}
    with demo(tmp_path, file, *mapping, **configured) as (process, url, key):
        [item] = get(f"{url}/v1/users/ann/recommendations", key).json()["items"]
        assert item["item_id"] == "rug"
    assert "Traceback" not in process.log.read_text()
    assert not configured["data_dir"].exists()
    assert list((tmp_path / "tmp").iterdir()) == []


def test_serve_makes_a_private_key_once_and_says_where(tmp_path):
    keys = []
    for _ in range(2):
        said = r"key is in (.+)\nServing at (\S+)"
        with started(tmp_path, "serve", until=said, data_dir=tmp_path / "data") as (process, found):
            file, url = Path(found[1]), found[2]
            keys.append(file.read_text().strip())
            assert file.stat().st_mode & 0o077 == 0
            assert get(f"{url}/v1/model", keys[-1]).json()["key_scope"] == "admin"
        assert keys[-1] not in process.log.read_text()
    assert keys[0] == keys[1]


def test_endless_header_is_refused_but_large_bodies_are_not(tmp_path):
    store = {"data_dir": tmp_path / "data", "admin_key": "a-key-for-this-test-0123456789"}
    with started(tmp_path, "serve", until=r"Serving at (\S+:(\d+))", **store) as (_, found):
        with httpx.Client(trust_env=False, timeout=300) as client:
            client.headers["Authorization"] = f"Bearer {store['admin_key']}"
            padded = b" " * 1_000_000 + b'{"reviews": []}'
            assert all(
                client.post(f"{found[1]}/v1/reviews", content=padded).is_success for _ in "ab"
            )
        with socket.create_connection(("127.0.0.1", int(found[2])), timeout=60) as connection:
            connection.sendall(b"GET / HTTP/1.1\r\nX: ".ljust(MAX_HEAD_BYTES + 1, b"x"))
            assert connection.recv(1000).startswith(b"HTTP/1.1 400")


@pytest.mark.parametrize("command", ["serve", "demo"])
def test_taken_port_is_reported_before_any_work(jmars, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = jmars(command, "--port", taken.getsockname()[1])
    assert (result.returncode, result.stdout) == (1, "")
    assert re.fullmatch(r"Error: Cannot listen on 127\.0\.0\.1, port \d+: .*\n", result.stderr)
