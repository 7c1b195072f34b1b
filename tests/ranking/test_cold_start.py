import numpy as np
import pytest

from models_core.bundle import pack, unpack
from models_core.fold_in import fold_in_item, fold_in_user, visitor
from models_core.model import Item, User
from models_core.recommendation import Reason, recommend, search_items, similar_items
from models_core.reviews import UNKNOWN, Listing
from tests.ranking.planted import (
    CATALOGUE,
    HOTELS,
    UNREVIEWED,
    WITH_TREEHOUSE,
    everything,
    items_of,
    region,
    reviews_of,
    visit,
    well_located,
)

NOTHING = reviews_of([])
NEW = 500  # an item beyond the trained catalogue


def top_for(model, user, limit=10):
    return recommend(model, user, everything(HOTELS, but=user.history.items), limit)


def add(model, listing, rows=(), number=NEW):
    item = fold_in_item(model, number, reviews_of(rows), listing)
    model.put_item(number, unpack(Item, pack(item)))


def test_one_review_is_enough(model):
    user = unpack(User, pack(fold_in_user(model, reviews_of([visit(40, 5)]))))
    assert set(map(region, items_of(top_for(model, user)))) == {1}


def test_a_review_of_an_unknown_item_counts_by_its_text(model):
    def regions(rating):
        user = visitor(model, reviews_of([visit(UNKNOWN, rating, "Camel rides to the oasis.")]))
        return set(map(region, items_of(top_for(model, user))))

    assert regions(5) == {3}
    assert 3 not in regions(1)


@pytest.mark.parametrize(("aspect", "located"), [(0, True), (1, False)])
def test_asking_for_an_aspect_finds_items_that_are_strong_on_it(model, aspect, located):
    found = top_for(model, visitor(model, NOTHING, aspect_weights={aspect: 1}))
    assert set(map(well_located, items_of(found))) == {located}
    assert {each.reasons[0] for each in found} == {Reason("aspect", aspect)}


def test_a_query_may_mix_words_and_aspects(model):
    found = items_of(top_for(model, visitor(model, NOTHING, query="A great location, with snow")))
    assert {(region(hotel), well_located(hotel)) for hotel in found} == {(1, True)}


def test_a_query_finds_a_rare_word(model):
    found = top_for(model, visitor(model, NOTHING, query="treehouse"), limit=2)
    assert sorted(items_of(found)) == list(WITH_TREEHOUSE)
    assert {each.reasons[0].kind for each in found} == {"query"}


def test_a_trained_item_without_reviews_belongs_with_its_category(model):
    assert set(map(region, items_of(similar_items(model, UNREVIEWED, everything(), 10)))) == {0}


@pytest.mark.parametrize(
    ("listing", "rows"),
    [
        (Listing("Zorblax", ("Alpine",)), []),
        (Listing("Glacier Ski Chalet"), []),
        (Listing(), [visit(NEW, 5, "Snow on the summit, and a gondola to the piste.")]),
        (Listing(), [(1, NEW, 5, "")]),  # guest 1 goes to the mountains
    ],
    ids=["category", "title", "text", "reviewer"],
)
def test_a_new_item_finds_its_place(changing, listing, rows):
    add(changing, listing, rows)
    neighbours = items_of(similar_items(changing, NEW, everything(HOTELS), 10))
    assert set(map(region, neighbours)) == {1}
    only_new = np.arange(NEW + 1) == NEW
    scores = [recommend(changing, changing.user(g), only_new, 1)[0].score for g in range(4, 8)]
    assert np.argmax(scores) == 1


def test_folding_a_trained_item_in_again_keeps_its_neighbours(changing):
    add(changing, CATALOGUE[40], [visit(40, 4, "Snow and a chalet.")], number=40)
    assert set(map(region, items_of(similar_items(changing, 40, everything(), 10)))) == {1}


@pytest.mark.parametrize("number", [40, UNREVIEWED, NEW])
def test_an_item_is_read_alike_whatever_was_folded_in_before(changing, number):
    def read():
        return pack(fold_in_item(changing, number, NOTHING, CATALOGUE[UNREVIEWED]).ranking)

    first = read()
    add(changing, CATALOGUE[90], [visit(0, 5, "An oasis.")], number=0)
    changing.put_item(number, None)
    assert read() == first


def test_search_follows_an_items_current_listing_and_reviews(changing):
    def found(query):
        return items_of(search_items(changing, query, everything(NEW + 1), 10))

    add(changing, Listing("Zorblax Lodge"), [visit(NEW, 5, "A treehouse!")])
    assert found("zorblax") == [NEW]
    assert sorted(found("treehouse")) == [*WITH_TREEHOUSE, NEW]
    add(changing, Listing("Quux Lodge"))
    add(changing, CATALOGUE[7], number=7)
    assert (found("zorblax"), found("quux"), found("treehouse")) == ([], [NEW], [67])
    changing.put_item(NEW, None)
    assert found("quux") == []
