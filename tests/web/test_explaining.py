"""An item, a comparison and a review's reading show what the API says."""

import random
from decimal import Decimal
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.api.site import ITEM, USER
from tests.web.pages import button, heading, settled


def test_the_numbers_and_the_bars_add_up_to_the_prediction(shared, console):
    page = console(shared, f"#/items/{ITEM}?user={USER}")
    explanation = shared.get(f"items/{ITEM}/explanation", user_id=USER)
    expect(heading(page)).to_have_text(explanation["title"])
    table = page.get_by_role("table")

    *parts, total = map(Decimal, table.locator("td:last-child > b").all_inner_texts())
    assert sum(parts) == total == round(Decimal(explanation["predicted_rating"]), 2)
    weights = table.locator("tbody td:nth-child(3)").all_inner_texts()
    assert sum(int(weight.removesuffix("%")) for weight in weights) == 100

    axis = table.locator("tfoot .waterfall").bounding_box()
    steps = [step.bounding_box() for step in table.locator("tbody .waterfall i").all()]
    starts = [step["x"] for step in steps] + [axis["x"] + axis["width"] * float(total) / 5]
    assert starts[0] == pytest.approx(axis["x"], abs=1)
    for step, (start, next_start) in zip(steps, pairwise(starts), strict=True):
        assert start + step["width"] == pytest.approx(next_start, abs=2)

    for aspect in explanation["aspects"]:
        row = table.get_by_role("row", name=f"{aspect['name']} {aspect['mentions']} mention")
        expect(row.locator(".rating-bar")).to_have_text(f"{aspect['rating']:.1f}")
    quotes = [quote for aspect in explanation["aspects"] for quote in aspect["quotes"]]
    shown = page.locator("blockquote").all_text_contents()
    assert sorted(shown) == sorted("+−"[each["sentiment"] < 0] + each["text"] for each in quotes)
    keywords = shared.get(f"items/{ITEM}/aspects")["keywords"]
    expect(page.locator(".chips a")).to_have_text(keywords)


def test_rounded_parts_keep_their_total_and_stay_near_their_values(shared, console):
    draw = random.Random(0)
    cases = [[draw.uniform(-3, 5) for _ in range(draw.randint(1, 40))] for _ in range(300)]
    results = console(shared).evaluate(
        """async (cases) => {
            const { roundedParts } = await import("/console/ui/format.js");
            return cases.map((parts) => roundedParts(parts, 2));
        }""",
        cases,
    )
    for parts, rounded in zip(cases, results, strict=True):
        assert sum(rounded) == pytest.approx(round(sum(parts), 2))
        assert rounded == pytest.approx(parts, abs=0.01)


def test_an_item_is_found_and_compared_with_its_neighbour(shared, console):
    page = console(shared, f"#/items?user={USER}")
    title = shared.get(f"items/{ITEM}")["title"]
    neighbour = shared.get(f"items/{ITEM}/similar")["items"][0]
    page.get_by_label("Search").fill(title)
    settled(page)
    page.get_by_role("link", name=title, exact=True).click()
    page.get_by_role("link", name=f"Compare with {neighbour['title']}", exact=True).click()
    expect(heading(page)).to_have_text("Compare")
    for column, item in enumerate([ITEM, neighbour["item_id"]]):
        for aspect in shared.get(f"items/{item}/explanation", user_id=USER)["aspects"]:
            name = page.get_by_role("rowheader", name=aspect["name"], exact=True)
            bar = page.get_by_role("row").filter(has=name).locator(".rating-bar").nth(column)
            expect(bar).to_have_text(f"{aspect['rating']:.1f}")


def test_highlights_stay_on_their_words_after_emoji(shared, console):
    text = "😀👩‍👩‍👧 𝒜 The acting was superb.\n\n🎬🎬 The plot is predictable and muddled. 🇯🇵"
    page = console(shared, "#/read")
    page.get_by_label("Review", exact=True).fill(text)
    reading = page.locator(".highlighted")
    expect(reading).to_be_visible()
    analysis = shared.post("analysis", text=text)

    assert reading.text_content() == text
    marked = [word for word in analysis["words"] if word["kind"] != "background"]
    expect(reading.locator("mark")).to_have_text([text[w["start"] : w["end"]] for w in marked])
    assert "superb" in reading.locator("mark.praise").all_text_contents()
    assert "muddled" in reading.locator("mark.complaint").all_text_contents()
    assert "plot" in reading.locator("mark.topic").all_text_contents()
    expect(reading.get_by_role("img", name="complaint: story").first).to_be_visible()
    implied = f"{analysis['predicted_rating']:.1f} out of 5"
    expect(page.get_by_role("img", name=implied)).to_be_visible()


def test_no_spans_can_lose_or_repeat_any_of_the_text(shared, console):
    draw = random.Random(0)

    def spans(length, **fields):
        ends = [sorted(draw.sample(range(length + 1), 2)) for _ in range(draw.randrange(6))]
        return [{"start": start, "end": end, **fields} for start, end in sorted(ends)]

    texts = ["".join(draw.choices("ab 😀\n<é", k=draw.randint(1, 30))) for _ in range(300)]
    cases = [
        {
            "text": text,
            "words": spans(len(text), kind="sentiment", sentiment=1),
            "opinions": spans(len(text), aspect="story", sentiment=-1),
        }
        for text in texts
    ]
    assert texts == console(shared).evaluate(
        """async (cases) => {
            const { highlighted } = await import("/console/pages/read/highlights.js");
            return cases.map((each) => highlighted(each.text, each).textContent);
        }""",
        cases,
    )


def test_a_stored_review_has_an_address(shared, console):
    page = console(shared, "#/read")
    button(page, "Try a stored review").click()
    expect(page.get_by_text("Its author gave it")).to_be_visible()
    text = page.get_by_label("Review", exact=True).input_value()
    page.reload()
    expect(page.locator(".highlighted")).to_have_text(text)
