"""Finding things on a page as a user would."""

from playwright.sync_api import expect

from tests.api.site import ITEM, USER

HEADINGS = {
    f"#/?user={USER}&rated=5:{ITEM}": "For you",
    "#/items": "Items",
    f"#/compare?item={ITEM}&item=film-002": "Compare",
    "#/read": "Read a review",
    "#/aspects": "Aspects",
    "#/admin/models": "Models",
    "#/admin/import": "Import",
    "#/admin/anomalies": "Contradictory reviews",
}


def heading(page):
    return page.get_by_role("heading", level=1)


def button(within, name):
    return within.get_by_role("button", name=name)


def settled(page):
    """Wait until nothing is loading."""
    expect(heading(page)).to_be_visible()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def go(page, address):
    """Go to an address in the console, and wait for its page to take the last one's place."""
    settled(page)
    last = heading(page).element_handle()
    page.evaluate("address => location.assign(address)", address)
    last.wait_for_element_state("hidden")
    settled(page)


def expect_cards(page, site, **person):
    """Expect the list that the API gives this person."""
    items = site.post("recommendations", limit=12, **person)["items"]
    expect(page.locator(".card h2")).to_have_text([item["title"] for item in items])
    settled(page)
    return items
