import re
from pathlib import Path

import pytest

from app.errors import InvalidError
from app.settings import Settings, load_settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("JMARS_REDIS_URL", "hunter2@cache:6379"),
        ("JMARS_KEEP_MODELS", "0"),
        ("JMARS_RETRAIN_EVERY_HOURS", "nan"),
        ("JMARS_LOG_FORMAT", "hunter2"),
    ],
)
def test_a_wrong_setting_is_named_but_not_shown(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InvalidError, match=name) as refusal:
        load_settings()
    assert "hunter2" not in str(refusal.value)


def test_an_empty_variable_is_unset_and_a_tilde_is_home(monkeypatch):
    monkeypatch.setenv("JMARS_DATABASE_URL", "")
    monkeypatch.setenv("JMARS_DATA_DIR", "~/reviews")
    settings = load_settings()
    assert (settings.embedded, settings.data_dir) == (True, Path.home() / "reviews")


def test_secrets_stay_out_of_a_printed_settings_object():
    urls = {"database_url": "postgresql://a:hunter2@b/c", "redis_url": "redis://:hunter2@b"}
    assert "hunter2" not in repr(Settings(admin_key="hunter2", **urls))


def test_the_reference_lists_every_setting_and_no_other():
    reference = (Path(__file__).parents[1] / "docs/settings.md").read_text()
    listed = set(re.findall(r"^\| `JMARS_(\w+)`", reference, re.MULTILINE))
    assert listed == {name.upper() for name in Settings.model_fields}
