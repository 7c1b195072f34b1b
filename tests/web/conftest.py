"""One browser and one trained store. A test that changes the store takes a copy."""

import shutil
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from app.ingest.writing import post_reviews, put_items
from app.sample.catalogue import generate
from app.settings import Settings
from tests.api.site import ADMIN_KEY, serving
from tests.web import markup
from tests.web.service import listening_site

PATIENCE_MS = 30_000  # only a failing test waits it out


@pytest.fixture(scope="package")
def browser():
    # Not for the whole session: Playwright holds the thread's event loop while it is open.
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no `chromium` is on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def new_page(browser):
    """Open pages with the given options. An uncaught error or a dialog in one fails the test."""
    faults = []

    def open_page(**options):
        page = contexts.enter_context(browser.new_context(**options)).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("dialog", answer)
        return page

    def answer(dialog):
        if dialog.type != "confirm":
            faults.append(f"{dialog.type}: {dialog.message}")
        dialog.accept()

    with ExitStack() as contexts:
        yield open_page
    assert not faults


@pytest.fixture
def console(new_page):
    """Open a site's console by the link that `jmars demo` prints, and go to an address."""

    def open_console(site, address="#/", key=ADMIN_KEY, **options):
        page = new_page(**options)
        page.goto(f"{site.url}/#key={key}")
        page.wait_for_url(f"{site.url}/#/")
        page.goto(f"{site.url}/{address}")
        return page

    return open_console


@pytest.fixture(scope="package")
def shop(tmp_path_factory):
    """Another origin: its URL, and the folder that it serves."""
    folder = tmp_path_factory.mktemp("shop")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", folder
        server.shutdown()


@pytest.fixture(scope="package")
def trained(browser, tmp_path_factory):
    """The folder of a store with one model. With no browser, it is not worth training."""
    sample, folder = generate(reviews=1200), tmp_path_factory.mktemp("trained")
    with serving(Settings(data_dir=folder)) as site:
        put_items(site.database, [*sample.items, markup.ITEM])
        post_reviews(site.database, [*sample.reviews, *markup.REVIEWS])
        site.put("admin/aspects", starter_set="films")
        site.post("admin/trainings")
        site.work()
        assert site.get("model")["model_version"] == 1, site.get("admin/jobs")
    return folder


@pytest.fixture(scope="package")
def shared(trained, shop, tmp_path_factory):
    folder = shutil.copytree(trained, tmp_path_factory.mktemp("shared") / "data")
    with listening_site(Settings(data_dir=folder, cors_origins=shop[0])) as site:
        yield site


@pytest.fixture
def site(trained, shop, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "data")
    with listening_site(Settings(data_dir=folder, cors_origins=shop[0])) as site:
        yield site


@pytest.fixture
def empty(tmp_path):
    with listening_site(Settings(data_dir=tmp_path / "data")) as site:
        yield site
