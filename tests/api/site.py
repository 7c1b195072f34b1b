"""A service in the test's own process, whose jobs run when the test says so."""

from contextlib import closing, contextmanager
from urllib.parse import quote

from fastapi.testclient import TestClient

from app.api.application import create_app
from app.store.database import open_database
from app.store.keys import create_key
from app.store.leases import due_job
from tests.processes import eventually
from worker.running import run_job

ADMIN_KEY = "the-tests-own-admin-key-0123456789"
USER, ITEM = "viewer-001", "film-001"


def segment(an_id):
    return quote(an_id, safe="")


class Site:
    """`get`, `post`, `put` and `delete` take a path under /v1, and expect success."""

    def __init__(self, http, database):
        self.http = http
        self.database = database
        self.replica = http.app_state["service"].replica

    def send(self, method, path, json=None, key=ADMIN_KEY, headers=(), **options):
        headers = dict(headers) | ({"Authorization": f"Bearer {key}"} if key else {})
        url = path if path.startswith("/") else f"/v1/{path}"
        return self.http.request(method, url, json=json, headers=headers, **options)

    def answer(self, method, path, json=None, **options):
        reply = self.send(method, path, json, **options)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def get(self, path, key=ADMIN_KEY, **params):
        return self.answer("GET", path, key=key, params=params)

    def post(self, path, key=ADMIN_KEY, **body):
        return self.answer("POST", path, body, key=key)

    def put(self, path, **body):
        return self.answer("PUT", path, body)

    def delete(self, path):
        return self.answer("DELETE", path)

    def problem(self, status, method, path, json=None, **options):
        """Expect a refusal, and return its problem document."""
        reply = self.send(method, path, json, **options)
        assert reply.status_code == status, reply.text
        assert reply.headers["content-type"] == "application/problem+json"
        assert ("retry-after" in reply.headers) == (status in (429, 503))
        document = reply.json()
        assert document["status"] == status
        assert document["detail"]
        return document

    def pages(self, path, field, **params):
        """Yield a list's pages, asking for each only when it is wanted."""
        page = self.get(path, **params)
        yield page[field]
        while page["next_cursor"]:
            page = self.get(path, cursor=page["next_cursor"], **params)
            yield page[field]

    def all(self, path, field, **params):
        return [row for page in self.pages(path, field, **params) for row in page]

    def recommended(self, user=USER, **params):
        answer = self.get(f"users/{segment(user)}/recommendations", **{"limit": 1000} | params)
        return [item["item_id"] for item in answer["items"]]

    def predicted(self, user, item):
        [prediction] = self.post("predictions", pairs=[{"user_id": user, "item_id": item}])[
            "predictions"
        ]
        return prediction

    def quotes(self, item=ITEM):
        aspects = self.get(f"items/{segment(item)}/aspects")["aspects"]
        return [quote["text"] for aspect in aspects for quote in aspect["quotes"]]

    def review(self, **review):
        [outcome] = self.post("reviews", reviews=[review])["reviews"]
        assert outcome["status"] != "rejected", outcome
        return outcome["review_id"]

    def key(self, scope):
        with self.database.write() as connection:
            _, secret = create_key(connection, f"a {scope} key", scope)
        self.replica.catch_up()
        return secret

    def work(self, queues=("training", "fold_in")):
        """Run every job that is due, and take in what they did."""
        for queue in queues:
            while job_id := self._due(queue):
                run_job(self.database, job_id)
        self.settle()

    def settle(self):
        self.replica.catch_up()
        eventually(lambda: (view := self.replica.view).loaded_version == view.active_version)

    def _due(self, queue):
        with self.database.read() as connection:
            return due_job(connection, queue)


@contextmanager
def serving(settings, **changes):
    settings = settings.model_copy(update={"admin_key": ADMIN_KEY} | changes)
    with closing(open_database(settings)) as database, TestClient(create_app(settings)) as http:
        site = Site(http, database)
        site.settle()
        yield site
