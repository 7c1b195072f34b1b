"""One line for each event on standard error: as text for people, or as JSON for collectors.

Pass facts as `extra={...}`. Keys, users' ids and the text of reviews are never logged.
"""

import json
import logging
from collections.abc import Mapping
from contextvars import ContextVar
from datetime import UTC, datetime

from app.settings import Settings

_context: ContextVar[Mapping[str, object]] = ContextVar("log_context")
_NOT_FACTS = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message", "data"}
_CHATTY = ("alembic", "celery", "kombu", "numba")


def configure_logging(settings: Settings) -> None:
    """Send every logger of this process to standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines() if settings.log_format == "json" else TextLines())
    logging.basicConfig(level=settings.log_level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)
    for library in _CHATTY:
        logging.getLogger(library).setLevel(max(logging.WARNING, logging.root.level))


class log_context:  # noqa: N801 - used like a function; a generator would take longer on each request
    """Add facts, such as a request's or a job's id, to every line logged inside the block."""

    def __init__(self, **facts: object) -> None:
        self._facts = facts

    def __enter__(self) -> None:
        self._token = _context.set({**_context.get({}), **self._facts})

    def __exit__(self, *_: object) -> None:
        _context.reset(self._token)


class JsonLines(logging.Formatter):
    """An object with `time`, `level`, `logger` and `message`, and a field for each fact."""

    def format(self, record: logging.LogRecord) -> str:
        line = _heading(record) | _facts(record)
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)


class TextLines(logging.Formatter):
    """The same, with facts as `name=value`. Values are quoted, so none can forge a line."""

    def format(self, record: logging.LogRecord) -> str:
        facts = (f"{name}={json.dumps(fact, default=str)}" for name, fact in _facts(record).items())
        line = " ".join([*map(str, _heading(record).values()), *facts])
        return f"{line}\n{self.formatException(record.exc_info)}" if record.exc_info else line


def _heading(record: logging.LogRecord) -> dict[str, object]:
    return {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": record.getMessage(),
    }


def _facts(record: logging.LogRecord) -> dict[str, object]:
    extra = {name: value for name, value in vars(record).items() if name not in _NOT_FACTS}
    return {**_context.get({}), **extra}
