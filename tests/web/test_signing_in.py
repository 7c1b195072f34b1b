"""Keys, addresses, and what shows when a page cannot."""

from playwright.sync_api import expect

from tests.api.site import ADMIN_KEY
from tests.web.pages import button, go, heading, settled


def test_the_link_signs_in_and_its_key_is_in_no_url(shared, new_page):
    page, requested = new_page(), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{shared.url}/#key={ADMIN_KEY}")
    settled(page)
    assert page.url == f"{shared.url}/#/"
    assert all(url.startswith(shared.url) and ADMIN_KEY not in url for url in requested)
    page.reload()
    expect(heading(page)).to_have_text("For you")
    assert page.evaluate("localStorage.length") == 0

    button(page, "Sign out").click()
    page.reload()
    expect(heading(page)).to_have_text("Sign in")


def test_a_wrong_key_is_explained_and_the_right_one_leads_to_the_address(shared, new_page):
    page = new_page()
    page.goto(f"{shared.url}/#/aspects")
    for key, cause in (("wrong", "unknown, or has been revoked"), ("東京", "ASCII")):
        page.get_by_label("API key").fill(key)
        button(page, "Sign in").click()
        expect(page.get_by_role("alert")).to_contain_text(cause)
    page.get_by_label("API key").fill(f" {ADMIN_KEY} ")
    page.get_by_label("Stay signed in").check()
    button(page, "Sign in").click()
    expect(heading(page)).to_have_text("Aspects")

    other_tab = page.context.new_page()
    other_tab.goto(shared.url)
    expect(heading(other_tab)).to_have_text("For you")


def test_a_public_key_is_offered_only_what_it_may_do(shared, console):
    page, refusals = console(shared, key=shared.key("public")), []
    page.on("response", lambda reply: reply.status == 403 and refusals.append(reply.url))
    for address in ("#/items/film-001", "#/read", "#/aspects", "#/"):
        go(page, address)
        expect(page.get_by_role("link", name="Admin")).to_have_count(0)
        for absent in ("Pick a user", "Try a stored review", "Train a model", "Add an aspect"):
            expect(page.get_by_text(absent)).to_have_count(0)
    go(page, "#/admin/models")
    expect(page.get_by_text("needs the admin scope")).to_be_visible()
    assert not refusals


def test_a_bad_address_says_what_is_wrong(shared, console):
    page = console(shared)
    for address, expected in {
        "#/nowhere": "No such page",
        "#/items/%E0%A4": "No such page",
        "#/items/absent": "Not found",
        "#/read?review=absent": "Not found",
        "#/?rated=99:film-001": "outside the scale",
        "#/?user=nobody": "the model does not know nobody",
        "#/?cares=3:gone&rated=nonsense": "Ranked for the average user",
        "#/items?query=zzzzqqq": "Nothing matches",
    }.items():
        go(page, address)
        expect(page.locator("main")).to_contain_text(expected)


def test_a_rate_limit_is_waited_out_and_a_proxys_error_is_named(shared, console):
    page = console(shared)
    settled(page)
    page.route(
        "**/v1/aspects", lambda r: r.fulfill(status=429, headers={"Retry-After": "0"}), times=2
    )
    go(page, "#/aspects")
    expect(page.get_by_role("heading", name="acting")).to_be_visible()
    page.route("**/v1/aspects", lambda r: r.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    go(page, "#/")
    expect(page.get_by_role("alert")).to_contain_text("answered with status 502")


def test_a_lost_connection_can_be_retried(shared, console):
    page = console(shared)
    settled(page)
    page.context.set_offline(True)
    page.get_by_role("link", name="Aspects").click()
    expect(heading(page)).to_have_text("No connection")
    page.context.set_offline(False)
    button(page, "Try again").click()
    expect(heading(page)).to_have_text("Aspects")
