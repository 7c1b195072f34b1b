"""Every page at phone width, in light and dark, and to a screen reader."""

import re

import pytest
from playwright.sync_api import expect

from tests.api.site import ITEM, segment
from tests.web.markup import CONTRADICTION, ITEM_ID
from tests.web.pages import HEADINGS, go, heading

ADDRESSES = [
    *HEADINGS,
    f"#/items/{ITEM}",
    f"#/items/{segment(ITEM_ID)}",  # its title is long and unbroken
    f"#/read?review={segment(CONTRADICTION.review_id)}",
]
UNNAMED_CONTROL = re.compile(r"- (button|link|textbox|searchbox|combobox|slider|radio|img)(?! \")")
READABLE = 4.5  # WCAG's contrast for text


def test_every_page_fits_a_small_phone_and_names_its_controls(shared, console):
    page = console(shared, viewport={"width": 320, "height": 640})
    for address in ADDRESSES:
        go(page, address)
        if address in HEADINGS:
            expect(heading(page)).to_have_text(HEADINGS[address])
        expect(page.get_by_role("alert")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, address
        assert not UNNAMED_CONTROL.search(page.locator("body").aria_snapshot()), address


def luminance(colour):
    shares = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_text_colour_is_readable_on_every_background(shared, console, scheme):
    page = console(shared, color_scheme=scheme)

    def lightness(name):
        script = """name => {
            document.body.style.color = `var(--${name})`;
            return getComputedStyle(document.body).color;
        }"""
        return luminance(page.evaluate(script, name))

    assert (lightness("page") < lightness("text")) == (scheme == "dark")
    for ground in ("page", "surface", "sunken"):
        for ink in ("text", "muted", "accent", "good", "bad", "particular"):
            darker, lighter = sorted([lightness(ground), lightness(ink)])
            assert (lighter + 0.05) / (darker + 0.05) >= READABLE, (ink, ground)
