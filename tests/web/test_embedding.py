"""The examples of docs/embedding.md, run as they stand, and the web component on another origin."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.api.site import ITEM, USER
from tests.web.markup import ITEM_ID, TAG

MANUAL = (Path(__file__).parents[2] / "docs/embedding.md").read_text(encoding="utf-8")
FALLBACK = "This shows while it loads"


@pytest.fixture(scope="module")
def examples(shared):
    """The manual's code by language, pointed at the test's service."""
    text = MANUAL.replace("https://jmars.example", shared.url)
    text = text.replace("PUBLIC_KEY", shared.key("public")).replace("READ_KEY", shared.key("read"))
    return dict(re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL))


@pytest.fixture
def shop_page(shop, new_page, request):
    """Open some HTML as a page of the other origin."""

    def open_page(body, head=""):
        url, folder = shop
        (folder / f"{request.node.name}.html").write_text(f"<!doctype html>{head}<body>{body}")
        page = new_page()
        page.goto(f"{url}/{request.node.name}.html")
        return page

    return open_page


def output_of(*command):
    direct = os.environ | {"no_proxy": "127.0.0.1"}
    return subprocess.check_output(command, text=True, env=direct, timeout=60)


def changed(page, attribute, value):
    """Set an attribute, and return the event that follows: its name, and its detail's type."""
    script = """(element, [attribute, value]) => new Promise((resolve) => {
        for (const name of ["jmars-load", "jmars-error"]) {
            document.addEventListener(name, ({ detail }) => resolve([name, detail.type ?? null]));
        }
        element.setAttribute(attribute, value);
    })"""
    return tuple(page.locator("jmars-explanation").evaluate(script, [attribute, value]))


def test_the_component_works_under_the_policy_that_the_manual_asks_for(shared, examples, shop_page):
    policy = "".join(f"; {kind}-src {shared.url}" for kind in ("script", "style", "connect"))
    meta = f"""<meta http-equiv=Content-Security-Policy content="default-src 'none'{policy}">"""
    page = shop_page(examples["html"], head=meta)
    explanation = shared.get(f"items/{ITEM}/explanation")
    expect(page.get_by_text(explanation["summary"])).to_be_visible()
    expect(page.get_by_text(FALLBACK)).to_be_hidden()
    music = next(aspect for aspect in explanation["aspects"] if aspect["id"] == "music")
    row = page.locator("details", has=page.get_by_text("music", exact=True))
    if row.get_attribute("open") is None:
        row.locator("summary").press("Enter")
    expect(row.get_by_text(music["quotes"][0]["text"]).first).to_be_visible()


def test_the_component_follows_its_attributes(shared, examples, shop_page):
    page = shop_page(examples["html"])
    expect(page.locator(".stars")).to_be_visible()
    visitor = {"aspect_weights": {"music": 3}}
    assert changed(page, "visitor", json.dumps(visitor)) == ("jmars-load", None)
    expect(
        page.get_by_text(shared.post(f"items/{ITEM}/explanation", **visitor)["summary"])
    ).to_be_visible()

    assert changed(page, "item-id", ITEM_ID) == ("jmars-load", None)
    expect(page.locator("blockquote").first).to_contain_text(TAG)
    expect(page.locator(".injected")).to_have_count(0)

    assert changed(page, "item-id", "absent") == ("jmars-error", "not-found")
    expect(page.get_by_text(FALLBACK)).to_be_visible()
    assert changed(page, "api-key", "wrong") == ("jmars-error", "unauthorized")
    assert changed(page, "api-key", shared.key("read")) == ("jmars-error", "forbidden")


def test_every_variable_in_the_manual_styles_the_component(examples, shop_page):
    page = shop_page(f"<style>{examples['css']}</style>{examples['html']}")
    expect(page.locator(".stars")).to_be_visible()
    script = """(host, name) => {
        const looks = () => [host, ...host.shadowRoot.querySelectorAll("*")]
            .flatMap((element) => [null, "::before"].map((part) => getComputedStyle(element, part)))
            .map((style) => [style.color, style.background, style.border, style.padding]
                .concat(style.borderRadius))
            .join();
        const before = looks();
        host.style.setProperty(name, "initial");
        return looks() !== before;
    }"""
    for name in re.findall(r"--jmars-\w+", examples["css"]):
        assert page.locator("jmars-explanation").evaluate(script, name), name


def test_the_fetch_example(shared, examples, shop_page):
    page = shop_page(f"<script type=module>{examples['js']}</script>")
    reviews = [{"item_id": "film-002", "rating": 5}]
    items = shared.post("recommendations", reviews=reviews, limit=3)["items"]
    lines = [f"{item['title']}: {item['predicted_rating']:.1f}" for item in items]
    expect(page.locator("p")).to_have_text(lines)


def test_the_python_example(shared, examples):
    items = shared.get(f"users/{USER}/recommendations", limit=3, include="explanation")["items"]
    lines = [f"{item['item_id']} {item['explanation']['summary']}" for item in items]
    assert output_of(sys.executable, "-c", examples["python"]).splitlines() == lines


def test_the_curl_example(shared, examples):
    assert json.loads(output_of("sh", "-c", examples["sh"])) == shared.get(
        f"items/{ITEM}/explanation"
    )
