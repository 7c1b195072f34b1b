"""The list follows the controls, and is always the one that the API gives."""

from playwright.sync_api import expect

from tests.api.site import USER
from tests.web.pages import button, expect_cards, heading, settled


def test_a_visitor_rates_slides_and_types_and_the_address_keeps_it_all(shared, console):
    page = console(shared)
    first = expect_cards(page, shared)[0]

    button(page, f"Loved it: {first['title']}").click()
    visitor = {"reviews": [{"item_id": first["item_id"], "rating": 5}]}
    expect_cards(page, shared, **visitor)
    page.get_by_role("group", name=first["title"]).get_by_label("2").check()
    visitor["reviews"][0]["rating"] = 2
    page.get_by_role("slider", name="music").fill("4")
    page.get_by_label("What are you looking for?").fill("funny & quick")
    visitor |= {"aspect_weights": {"music": 4}, "query": "funny & quick"}
    expect_cards(page, shared, **visitor)

    page.reload()
    best = expect_cards(page, shared, **visitor)[0]
    expect(page.get_by_role("slider", name="music")).to_have_value("4")
    card = page.locator(".card").first
    expect(card.locator(".reasons li")).to_have_text([each["text"] for each in best["reasons"]])
    predicted = f"{best['predicted_rating']:.1f} out of 5"
    expect(card.get_by_role("img", name=predicted)).to_be_visible()

    card.get_by_role("link").click()
    expect(heading(page)).to_have_text(best["title"])
    expect(page.locator(".verdict").get_by_role("img", name=predicted)).to_be_visible()
    page.go_back()
    button(page, "Remove").click()
    expect_cards(page, shared, **visitor | {"reviews": []})


def test_a_user_is_picked_and_an_item_opened_by_keyboard_alone(shared, console):
    page = console(shared)
    settled(page)
    keyboard = page.keyboard
    button(page, "Skip to the page").press("Enter")
    keyboard.press("Tab")
    keyboard.type(USER)
    expect(page.get_by_role("option")).to_have_count(1)
    settled(page)
    keyboard.press("ArrowDown")
    expect(page.get_by_role("option", selected=True)).to_contain_text(USER)
    keyboard.press("Enter")
    best = expect_cards(page, shared, user_id=USER)[0]
    expect(button(page, "Be a visitor")).to_be_focused()
    reviews = shared.get(f"users/{USER}/profile")["reviews"]
    expect(page.locator(".user")).to_contain_text(f"{reviews} reviews")

    for _ in range(page.locator(".controls input").count() + 1):
        keyboard.press("Tab")
    keyboard.press("Enter")
    expect(heading(page)).to_have_text(best["title"])
    expect(heading(page)).to_be_focused()
    expect(page.get_by_text(f"Predicted for {USER}")).to_be_visible()


def test_the_list_grows_to_its_end(shared, console):
    page = console(shared)
    titles = [item["title"] for item in shared.post("recommendations", limit=1000)["items"]]
    for shown in range(12, len(titles), 12):
        expect(page.locator(".card")).to_have_count(shown)
        button(page, "Show more").click()
    expect(page.locator(".card h2")).to_have_text(titles)
    expect(button(page, "Show more")).to_be_hidden()


def test_a_slow_answer_never_replaces_a_newer_one(shared, console):
    page, held = console(shared), []
    settled(page)
    page.route("**/v1/recommendations", lambda route: held.append(route), times=1)
    with page.expect_request("**/v1/recommendations"):
        page.get_by_role("slider", name="music").fill("5")
    with page.expect_event("requestfailed"):
        page.get_by_role("slider", name="music").fill("0")
    expect_cards(page, shared)
    assert held
