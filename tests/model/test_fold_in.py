from dataclasses import replace

import numpy as np
import pytest

from models_core.bundle import pack
from models_core.explanation import explain, item_aspects, keywords
from models_core.fold_in import fold_in_item, fold_in_user, visitor
from models_core.prediction import predict
from models_core.reviews import UNKNOWN, Listing

NEW = 5_000


def test_folded_in_users_are_rated_within_two_per_cent_of_a_retraining(site):
    reviews = site.reviews
    newcomers, tested = reviews.users % 4 == 0, reviews.numbers % 2 == 0
    unaware, retrained = (
        site.train(site.where(~newcomers)),
        site.train(site.where(~(newcomers & tested))),
    )
    test = site.where(newcomers & tested)

    def error(model):
        return np.mean((predict(model, test.users, test.items) - test.ratings) ** 2)

    before = error(unaware)
    for user in np.unique(test.users):
        unaware.put_user(user, fold_in_user(unaware, site.where((reviews.users == user) & ~tested)))
    assert error(unaware) < 1.02 * error(retrained) < before


def test_a_folded_in_item_is_described_as_training_describes_it(site, model):
    item = np.bincount(site.reviews.items).argmax()
    assert not model.knows_item(NEW)
    reviews = site.where(site.reviews.items == item)
    model.put_item(NEW, fold_in_item(model, NEW, reviews, site.catalogue[item]))
    for folded, trained in zip(item_aspects(model, NEW), item_aspects(model, item), strict=True):
        assert folded.rating == pytest.approx(trained.rating, abs=0.05)
        assert folded[1:] == trained[1:]
    assert keywords(model, NEW)[0] in keywords(model, item)


def test_folding_in_twice_changes_nothing(site, model):
    def fold():
        user = fold_in_user(model, site.where(site.reviews.users == 3))
        item = fold_in_item(model, 3, site.where(site.reviews.items == 3), site.catalogue[3])
        return pack(user), pack(item)

    assert fold() == fold()


@pytest.mark.parametrize("listing", [None, Listing(), Listing("Unheard-of Words", ("Western",))])
def test_an_item_of_which_nothing_is_known_is_like_the_little_known_ones(site, model, listing):
    if listing is not None:
        model.put_item(NEW, fold_in_item(model, NEW, site.where([]), listing))
    rating = explain(model, model.average_user, NEW).predicted_rating
    counts = np.bincount(site.reviews.items)
    little_known = site.where(counts[site.reviews.items] <= np.quantile(counts, 0.25))
    assert rating == pytest.approx(little_known.ratings.mean(), abs=0.3)


def test_an_unknown_item_is_rated_like_a_visitors_other_picks(site, model):
    items = np.arange(len(site.catalogue), dtype=np.int32)
    usual = predict(model, np.full_like(items, UNKNOWN), items)
    found = []
    for picks in np.split(np.argsort(usual).astype(np.int32), 2):
        reviews = replace(site.where(site.reviews.numbers < len(picks)), items=picks)
        user = visitor(model, reviews)._replace(row=model.average_user.row)
        found.append(predict(model, *np.array([[UNKNOWN], [NEW]], np.int32), user)[0])
        assert explain(model, user, NEW).predicted_rating == pytest.approx(found[-1])
    assert found[0] + 0.1 < found[1]


def test_a_replaced_review_is_not_quoted(site, model):
    twice = site.reviews.take(np.zeros(2, np.int64))
    for texts, quoted in ((["", "The acting is superb."], 1), (["The acting is superb.", ""], 0)):
        reviews = replace(twice, ratings=np.full(2, 5, np.float32), texts=texts)
        model.put_item(NEW, fold_in_item(model, NEW, reviews, Listing()))
        acting = item_aspects(model, NEW)[0]
        assert (acting.mentions, len(acting.quotes)) == (quoted, quoted)


def test_a_forgotten_user_or_item_leaves_no_trace(site, model):
    model.put_user(2, None)
    model.put_item(2, None)
    assert model.user(2) is None
    assert not model.knows_item(2)
    assert not any(aspect.quotes or aspect.mentions for aspect in item_aspects(model, 2))
    ratings = predict(model, *np.array([[2, UNKNOWN, 5, 5], [5, 5, 2, UNKNOWN]], np.int32))
    assert (ratings[0], ratings[2]) == (ratings[1], ratings[3])


def test_a_harsh_visitor_gets_lower_predictions(site, model):
    given, pair = site.where(site.reviews.numbers < 3), np.array([[UNKNOWN], [7]], np.int32)
    harsh, kind = (
        predict(model, *pair, visitor(model, replace(given, ratings=np.full(3, stars, np.float32))))
        for stars in (1, 5)
    )
    assert harsh < predict(model, *pair) < kind


@pytest.mark.parametrize("wish", ["weights", "query"])
def test_a_visitor_who_asks_for_an_aspect_has_it_weigh_most(site, model, wish):
    music = [aspect.name for aspect in model.aspects].index("music")
    asked = (
        {"aspect_weights": {music: 1.0}} if wish == "weights" else {"query": "a good soundtrack"}
    )
    found = explain(model, visitor(model, site.where([]), **asked), 4)
    assert found.weights[music] > 0.6
