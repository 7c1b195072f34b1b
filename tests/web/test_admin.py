"""Running the service: from an empty store to a model, and on through its versions."""

import re

from playwright.sync_api import expect

from app.sample.catalogue import generate
from app.store.leases import claim, renew
from tests.web.pages import button, go, heading, settled


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("File", exact=True).set_input_files(file)


def expect_queued(page):
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()


def test_from_an_empty_store_to_recommendations(empty, console):
    rows = [f'{r.item_id},{r.user_id},{r.rating},"{r.text}",x' for r in generate(150).reviews]
    page = console(empty)
    expect(heading(page)).to_have_text("No reviews yet")
    page.get_by_role("link", name="Import reviews").click()

    lines = ["film,author,verdict,review,shoe size", *rows, "film-001,ann,splendid,Fine.,x"]
    upload(page, "reviews.csv", "\n".join(lines))
    expect(page.get_by_role("alert")).to_contain_text("looks like the rating")
    page.get_by_label("rating", exact=True).fill("verdict")  # the refusal has opened its group
    page.keyboard.press("Tab")
    expect(page.get_by_role("row", name="verdict rating")).to_be_visible()
    expect(page.get_by_role("row", name="line 152")).to_contain_text("splendid")
    expect(page.get_by_text("Not stored: shoe size.")).to_be_visible()
    assert empty.get("admin/store")["reviews"] == 0

    button(page, "Import").click()
    expect_queued(page)
    empty.work()
    expect(page.get_by_text("The file is stored.")).to_be_visible()
    expect(page.locator(".page-header dd").first).to_have_text("150")

    go(page, "#/")
    expect(heading(page)).to_have_text("No model yet")
    page.get_by_role("link", name="Train a model").click()
    button(page, "Train a model").click()
    expect_queued(page)
    empty.work()
    expect(page.get_by_text("made version 1, and activated it")).to_be_visible()
    expect(page.get_by_text("Model 1 · admin key")).to_be_visible()
    go(page, "#/")
    expect(page.locator(".card").first).to_be_visible()


def test_every_import_option_is_one_that_the_api_takes(empty, console):
    page = console(empty, "#/admin/import")
    settled(page)
    route = empty.get("/openapi.json")["paths"]["/v1/admin/imports"]["post"]
    offered = {
        each.get_attribute("name").split(":")[0] for each in page.locator("form [name]").all()
    }
    assert offered == {parameter["name"] for parameter in route["parameters"]} - {"name", "dry_run"}

    upload(page, "dates.csv", "item_id,rating,date\na,4,01/02/2024\nb,2,03/04/2024")
    expect(page.get_by_role("alert")).to_contain_text("--date-order")
    for order in ("day first", "month first"):
        with page.expect_response(re.compile(order.replace(" ", "-"))) as reply:
            page.get_by_label("Dates").select_option(label=order)
        assert reply.value.ok


def test_a_corrected_file_is_previewed_afresh(empty, console, tmp_path):
    page, file = console(empty, "#/admin/import"), tmp_path / "reviews.csv"
    for rating, counts in (("oops", ["1", "0", "0", "1"]), ("5", ["2", "0", "0", "0"])):
        file.write_text(f"item_id,rating\na,4\nb,{rating}\n")
        with page.expect_file_chooser() as chooser:
            page.get_by_label("File", exact=True).click()
        chooser.value.set_files(file)
        expect(page.locator(".tallies dl").first.locator("dd")).to_have_text(counts)


def test_a_training_shows_its_progress_across_a_reload_and_can_be_cancelled(site, console):
    page = console(site, "#/admin/models")
    button(page, "Train a model").click()
    expect_queued(page)
    job_id = site.get("admin/jobs")["jobs"][0]["job_id"]
    with site.database.write() as connection:
        claim(connection, job_id, "the test", 600)
        renew(connection, job_id, 600, phase="fitting ratings", progress=0.4, losses=[3, 1, 2])
    expect(page.get_by_text("fitting ratings")).to_be_visible()

    page.reload()
    expect(page.get_by_role("progressbar")).to_have_js_property("value", 0.4)
    dots = page.get_by_role("img", name="Loss curve").locator("circle")
    expect(dots).to_have_count(3)
    highest, lowest, middle = (dot.bounding_box()["y"] for dot in dots.all())
    assert highest < middle < lowest
    button(page, "Cancel").click()
    expect(page.get_by_role("alert")).to_contain_text("was cancelled")
    assert site.get(f"admin/jobs/{job_id}")["status"] == "cancelled"


def test_aspects_are_edited_then_retrained_then_rolled_back(site, console):
    page = console(site, "#/aspects")
    music = next(each for each in site.get("aspects")["aspects"] if each["id"] == "music")
    words = page.get_by_role("listitem").filter(has=button(page, "Edit music")).locator(".chips li")
    expect(words).to_have_text(
        music["topic_words"] + music["praise_words"] + music["complaint_words"]
    )

    button(page, "Edit music").click()
    page.get_by_label("Name").fill("story")
    button(page, "Save").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("Two aspects")
    page.get_by_label("Name").fill("sound")
    page.get_by_label("Seed words").fill("score, theme song,")
    button(page, "Save").click()
    button(page, "Edit humour").click()
    page.get_by_label("Hide it").check()
    button(page, "Save").click()
    expect(page.get_by_text("Hidden: it counts")).to_be_visible()
    button(page, "Add an aspect").click()
    page.get_by_label("Name").fill("family")
    button(page, "Save").click()
    expect(page.get_by_text("Not learned yet")).to_be_visible()
    settings = {each["name"]: each for each in site.get("admin/aspects")["aspects"]}
    assert settings["sound"]["seeds"] == ["score", "theme song"]
    assert settings["humour"]["hidden"]

    button(page, "Train a model").click()
    expect_queued(page)
    site.work()
    expect(page.get_by_text("made version 2")).to_be_visible()
    expect(page.get_by_text("Not learned yet")).to_have_count(0)

    go(page, "#/admin/models")
    figures = site.get("admin/models")["models"][0]["figures"]
    names = ("mse", "biases_mse", "ndcg", "popular_ndcg")
    newest = page.locator(".versions li").first
    expect(newest.locator("b")).to_have_text([f"{figures[name]:.3f}" for name in names])
    button(page, "Roll back: version 1").click()
    expect(page.get_by_text("Model 1 · admin key")).to_be_visible()
    button(page, "Lift the pin").click()
    expect(page.get_by_text("pinned", exact=True)).to_have_count(0)
    assert not any(model["pinned"] for model in site.get("admin/models")["models"])


def test_a_starter_set_seeds_the_first_training(empty, console):
    page = console(empty, "#/aspects")
    page.get_by_label("Starter set").select_option("hotels")
    button(page, "Replace").click()
    expect(button(page, "Edit location")).to_be_visible()
    button(page, "Train a model").click()
    expect(page.get_by_role("alert")).to_contain_text("no reviews to learn from")
