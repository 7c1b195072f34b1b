"""The package as a user gets it, in a clean environment outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest

from tests.processes import Process

pytestmark = pytest.mark.install

CHECKOUT = Path(__file__).parents[1]
PACKAGES = ("app", "migrations", "models_core", "worker")
UV = os.environ.get("UV", "uv")  # `uv run` sets it
CLEAN = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}


def run(*command):
    subprocess.run(command, check=True, env=CLEAN)


@pytest.fixture
def venv(tmp_path_factory):
    """Always at one path, by which compiled kernels are cached."""
    folder = tmp_path_factory.getbasetemp() / "venv"
    run(sys.executable, "-m", "venv", folder)
    yield folder
    shutil.rmtree(folder)


def assert_runs_the_demo(venv, folder):
    def link():
        return re.search(r"(http://\S+)/#key=(\S+)\n", demo.log.read_text())

    command = [venv / "bin/jmars", "demo", "--port", 0]
    with Process(command, folder / "log", cwd=folder, env=CLEAN) as demo:
        url, key = demo.eventually(link).groups()
        headers = {"Authorization": f"Bearer {key}"}
        with httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as api:
            demo.eventually(lambda: api.get("/health/ready").is_success)
            answer = api.get("/v1/users/viewer-001/recommendations?include=explanation").json()
    assert answer["source"] == "user"
    assert any(aspect["quotes"] for aspect in answer["items"][0]["explanation"]["aspects"])
    assert "Traceback" not in demo.log.read_text()


def test_the_wheel_runs_the_demo(venv, tmp_path):
    run(UV, "build", "--out-dir", tmp_path, CHECKOUT)  # by way of the source distribution
    [wheel] = tmp_path.glob("*.whl")
    tracked = subprocess.check_output(["git", "ls-files", *PACKAGES], cwd=CHECKOUT, text=True)
    assert set(tracked.splitlines()) <= set(ZipFile(wheel).namelist())
    run(UV, "pip", "install", "--quiet", "--python", venv, wheel)
    assert_runs_the_demo(venv, tmp_path)


def test_pip_installs_the_last_commit_which_runs_the_demo(venv, tmp_path):
    run(venv / "bin/pip", "install", "-qq", "--no-compile", f"git+{CHECKOUT.as_uri()}")
    assert_runs_the_demo(venv, tmp_path)
