"""What docker-compose.yml promises. `conftest` runs its migration and its workers."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.processes import eventually, run_jmars
from tests.production.deployment import ADMIN_KEY, COMPOSE


def test_only_the_api_is_published_and_no_secret_is_built_in():
    assert [name for name, service in COMPOSE.items() if "ports" in service] == ["api"]
    for service in COMPOSE.values():
        for name, value in service.get("environment", {}).items():
            assert not re.search(r"://.*:.*@", value)
            assert value.startswith("${") == bool(re.search("KEY|PASSWORD", name))
            assert ":-" not in value


def test_production_does_not_start_without_an_admin_key(site, tmp_path):
    refusal = run_jmars(
        "serve", "--port", 0, data_dir=tmp_path, **site.settings | {"admin_key": ""}
    )
    assert (refusal.returncode, "JMARS_ADMIN_KEY" in refusal.stderr) == (1, True)


def test_the_workers_health_check_passes(site, apis, tmp_path):
    form, program, *arguments = COMPOSE["training"]["healthcheck"]["test"]
    assert (form, program) == ("CMD", "jmars")
    assert run_jmars(*arguments, data_dir=tmp_path, **site.settings).returncode == 0


def test_the_api_service_is_healthy_counts_across_processes_and_stops_in_order(site, api):
    service = site.serve("api", COMPOSE["api"]["command"], access_log=True).ready()
    *_, script = COMPOSE["api"]["healthcheck"]["test"]
    check = [sys.executable, "-c", script.replace("8000", str(service.base_url.port))]
    eventually(lambda: service.process.log.read_text().count("Serving model version") == 2)
    assert subprocess.run(check).returncode == 0

    for _ in range(40):  # each on a new connection, which either process may accept
        service.get("/v1/aspects", headers={"Connection": "close", "X-Request-Id": "traced"})
    counted = 'count{method="GET",route="/v1/aspects",status="200"} 40.0'
    eventually(lambda: counted in service.get("/metrics").text, seconds=10)

    with ThreadPoolExecutor(1) as pool, site.trap("reviews") as sprung:
        in_hand = pool.submit(service.review_as_newcomer)
        sprung()
        service.process.terminate()
        with pytest.raises(subprocess.TimeoutExpired):
            service.process.wait(1.5)
    assert in_hand.result()
    assert service.process.wait() == 0

    log = service.process.log.read_text()
    lines = [json.loads(line) for line in log.splitlines() if not line.startswith("Serving at")]
    assert sum(line.get("request_id") == "traced" for line in lines) == 40
    assert ADMIN_KEY not in log
