"""Users' words stay text, with or without the Content-Security-Policy."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import Error, expect

from tests.api.site import ITEM, segment
from tests.web.markup import CONTRADICTION, ITEM_ID, TAG, USER_ID, markup
from tests.web.pages import button, go, settled


def expect_as_text(page, *texts):
    for text in texts:
        expect(page.locator("main")).to_contain_text(text)
    expect(page.locator(".injected, main script")).to_have_count(0)


def test_markup_in_every_field_stays_text_without_the_policy(site, console):
    title, aspect = markup("title"), markup("aspect")
    site.put("admin/aspects", aspects=[{"id": "acting", "name": aspect}, {"name": markup("new")}])
    site.settle()
    page = console(site, bypass_csp=True)
    person = urlencode({"user": USER_ID, "rated": f"5:{ITEM_ID}", "wants": markup("wish")})
    for address, texts in {
        f"#/?{person}": [USER_ID, title, aspect],
        "#/items?query=injected": [title, markup("category")],
        f"#/items/{segment(ITEM_ID)}?{person}": [title, USER_ID, aspect, TAG],
        f"#/compare?{urlencode({'item': [ITEM, ITEM_ID]}, doseq=True)}": [title, aspect, TAG],
        f"#/read?review={segment(CONTRADICTION.review_id)}": [markup("text"), aspect],
        "#/aspects": [aspect, markup("new")],
        "#/admin/anomalies": [ITEM_ID, USER_ID, markup("headline"), markup("text")],
    }.items():
        go(page, address)
        expect_as_text(page, *texts)

    page.get_by_role("link", name=ITEM_ID).click()
    expect(page).to_have_title(f"{title} · jmars")

    go(page, "#/")
    for label, texts in {
        "Pick a user": [USER_ID],
        "Rate a few": [title, markup("category")],
    }.items():
        page.get_by_role("combobox", name=label).fill("injected")
        expect_as_text(page, *texts)

    go(page, "#/admin/import")
    content = f"item_id,rating,{TAG}\na,5,x\nb,{TAG},x".encode()
    file = {"name": f"{TAG}.csv", "mimeType": "text/csv", "buffer": content}
    page.get_by_label("File", exact=True).set_input_files(file)
    expect(button(page, "Import")).to_be_visible()
    expect(page.get_by_role("row", name="line 3")).to_contain_text(TAG)
    expect_as_text(page, f"{TAG}.csv", f"Not stored: {TAG}")


def test_the_policy_would_stop_a_page_that_parsed_markup(shared, browser):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(shared.url)
        settled(page)
        with pytest.raises(Error, match="TrustedHTML"):
            page.evaluate("html => { document.body.innerHTML = html }", TAG)
