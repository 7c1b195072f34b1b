import subprocess
import sys

import pytest

HEAVY = {"celery", "fastapi", "numba", "numpy", "polars", "pydantic", "scipy", "sqlalchemy"}


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "app.cli", "--help"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in shown.stderr.splitlines()}
    assert "typer" in imported
    assert imported & HEAVY == set()


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["train"], {}, "no reviews"),
        (["train", "--aspects", "missing.tsv"], {}, "no file missing.tsv"),
        (["models", "rollback"], {}, "no earlier version"),
        (["jobs", "cancel", 10**30], {}, "no job"),
        (["worker"], {"keep_models": "many"}, "JMARS_KEEP_MODELS"),
        (["keys"], {"data_dir": __file__}, "File exists"),
    ],
)
def test_a_mistake_is_one_line_and_no_traceback(jmars, arguments, settings, cause):
    refusal = jmars(*arguments, **settings)
    [line] = refusal.stderr.splitlines()
    assert (refusal.returncode, line.startswith("Error: "), cause in line) == (1, True, True)


def test_the_cause_of_a_refused_connection_is_shown_without_the_password(jmars, postgres_url):
    refusal = jmars("migrate", database_url=f"{postgres_url}_missing?password=hunter2")
    assert "does not exist" in refusal.stderr or "authentication" in refusal.stderr
    assert "hunter2" not in refusal.stderr


def test_a_key_is_printed_alone_once_then_listed_and_revoked(jmars):
    secret = jmars("keys", "create", "[bold]shop", "--scope", "read").stdout.strip()
    assert secret.startswith("jmars_read_")
    assert jmars("keys", "revoke", 1).returncode == 0
    _, row = jmars("keys").stdout.splitlines()
    assert row.split()[:3] == ["1", "[bold]shop", "read"]
    assert row.count(":") == 2  # the times of its creation and of its revocation
