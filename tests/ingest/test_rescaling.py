import re

import pytest

from app.errors import InvalidError
from app.ingest.options import ImportOptions
from app.ingest.rescaling import settle_scale
from models_core.reviews import Scale
from tests.ingest.files import contents, intake_of


def table(*ratings):
    return "item,rating\n" + "".join(f"i{n},{rating}\n" for n, rating in enumerate(ratings))


def settled(ratings, stored=None, **options):
    tables = intake_of(table(*ratings)).reviews
    return settle_scale(tables, ImportOptions(**options), stored and Scale(*stored))


@pytest.mark.parametrize(
    ("ratings", "scale"),
    [
        ([4, 5], (1, 5)),
        ([1, 1], (1, 5)),
        ([0, 3, 5], (0, 5)),
        ([0.5, 4], (0, 5)),
        ([0, 1], (0, 1)),
        ([-1, 1], (-1, 1)),
        ([2, 7, 9], (1, 10)),
        (["3/10", "4/10"], (1, 10)),
        ([12, 15, 9], (1, 20)),
        ([85, 92, 40], (0, 100)),
        ([4, 5, 50], (1, 5)),
        ([*[4] * 30, 7], (1, 5)),
    ],
)
def test_the_first_import_snaps_to_a_usual_scale(ratings, scale):
    assert settled(ratings)[0] == scale


def test_a_stray_rating_is_rejected_and_does_not_become_the_scale(sqlite_database, load):
    report = load(sqlite_database, table(1, 5, 50, 4))
    [rejection] = report.files[0].rejections
    assert (report.created, report.scale) == (3, (1, 5))
    assert (rejection.line, rejection.cause) == (4, "the rating 50 is outside the scale of 1 to 5")


def test_ratings_on_no_usual_scale_need_it_stated():
    with pytest.raises(InvalidError, match="from 300 to 850 are on no usual scale"):
        settled([300, 850])
    assert settled([300, 850], scale="300:850")[0] == (300, 850)


@pytest.mark.parametrize(
    ("stored", "ratings"), [((1, 5), [2, 8, 9]), ((1, 5), ["4/10"]), ((1, 10), [1, 2, 3, 4, 5] * 2)]
)
def test_a_file_on_another_scale_is_refused_with_a_way_that_works(stored, ratings):
    with pytest.raises(InvalidError, match="but the store on") as refusal:
        settled(ratings, stored)
    [own] = re.findall(r"--scale (\S+) --convert", str(refusal.value))
    assert settled(ratings, stored, scale=own, convert=True)[0] == stored


def test_too_few_low_ratings_to_tell_are_taken_with_a_note():
    _, [rows] = settled([4, 5], (1, 10))
    assert rows.source.notes == ["its few, low ratings are taken to be on 1:10"]


def test_converting_maps_the_ends_onto_each_other(sqlite_database, load):
    load(sqlite_database, table(3))
    report = load(sqlite_database, table(0, 50, 100, 130), scale="0:100", convert=True)
    reviews, _, scale = contents(sqlite_database)
    assert ([review.rating for review in reviews], scale) == ([3, 1, 3, 5], (1, 5))
    assert report.files[0].rejections[0].cause == "the rating 130 is outside the scale of 0 to 100"


def test_widening_keeps_the_ratings(sqlite_database, load):
    load(sqlite_database, table(3))
    load(sqlite_database, table(0, 9), scale="0:10", widen=True)
    reviews, _, scale = contents(sqlite_database)
    assert ([review.rating for review in reviews], scale) == ([3, 0, 9], (0, 10))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *[({"scale": scale}, "MIN:MAX, such as") for scale in ["5", "5:1", "a:b", "0:inf"]],
        ({"convert": True}, "add --scale"),
        ({"scale": "1:5", "convert": True, "widen": True}, "Choose one"),
    ],
)
def test_wrong_flags_are_explained(options, cause):
    with pytest.raises(InvalidError, match=cause):
        settled([4], **options)
