"""The paper's grid, across two Celery workers."""

import json

import redis

from tests.production.deployment import COMPOSE


def test_the_grids_cells_are_shared_between_two_workers(site, redis_server):
    def waiting_workers():
        with redis.Redis.from_url(redis_server.url) as server:
            return sum(client["cmd"] == "brpop" for client in server.client_list())

    with site.start("second-training", *COMPOSE["training"]["command"]) as second:
        second.eventually(lambda: waiting_workers() > len(site.workers))
        command = site.start("evaluating", "evaluate", "--grid", "--rounds", "10")
        assert command.wait() == 0, command.log.read_text()
    [written] = (site.folder / "evaluating" / "evaluations").glob("*.json")
    cells = json.loads(written.read_text())["cells"]
    assert len({cell["model"] for cell in cells}) == 15
    assert len({cell["worker"] for cell in cells}) == 2
