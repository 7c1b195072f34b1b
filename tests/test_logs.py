import json
import logging

from app.logs import JsonLines, TextLines, log_context


def record(**facts):
    fields = {"name": "app", "levelname": "INFO", "msg": "%d answered", "args": (3,)}
    return logging.makeLogRecord(fields | facts)


def test_a_line_carries_its_own_facts_and_those_of_the_blocks_around_it():
    with log_context(request_id="abc"), log_context(job_id=7):
        line = json.loads(JsonLines().format(record(status=200)))
    assert line.pop("time").endswith("+00:00")
    assert line == {
        "level": "info",
        "logger": "app",
        "message": "3 answered",
        "request_id": "abc",
        "job_id": 7,
        "status": 200,
    }
    assert "request_id" not in JsonLines().format(record())


def test_a_fact_cannot_forge_a_line():
    for formatter in (JsonLines(), TextLines()):
        assert formatter.format(record(path="a\nerror b\u2028c\x1b[2J")).isprintable()
