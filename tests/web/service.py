"""The service on a real port, in the test's own process, whose jobs run when the test says so."""

from contextlib import closing, contextmanager
from threading import Thread

import httpx
import uvicorn

from app.api.application import create_app
from app.api.server import address, listening
from app.store.database import open_database
from tests.api.site import ADMIN_KEY, Site
from tests.processes import eventually


class ListeningSite(Site):
    """A site that a browser can reach at `url`."""

    def __init__(self, http, database, server):
        http.app_state = server.lifespan.state
        super().__init__(http, database)
        self.url = str(http.base_url)


@contextmanager
def listening_site(settings):
    settings = settings.model_copy(update={"admin_key": ADMIN_KEY})
    server = uvicorn.Server(uvicorn.Config(create_app(settings), log_config=None, ws="none"))
    with (
        closing(open_database(settings)) as database,
        listening("127.0.0.1", 0) as listener,
        httpx.Client(base_url=address(listener), timeout=60, trust_env=False) as http,
    ):
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            eventually(lambda: server.started or not thread.is_alive())
            site = ListeningSite(http, database, server)
            site.settle()
            yield site
        finally:
            server.should_exit = True
            thread.join()
