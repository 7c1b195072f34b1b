import numpy as np
import pytest

from models_core.fold_in import fold_in_item, visitor
from models_core.recommendation import recommend, search_items, similar_items
from models_core.reviews import UNKNOWN, Listing
from models_core.training import train
from tests.ranking.planted import SCALE, SETTINGS, everything, items_of, reviews_of, visit

FINE = "The location was great."
SITES = {  # in each, item 0 is the most reviewed and no worse than another
    "one review": [(0, 0, 4, FINE)],
    "five reviews": [
        (0, 0, 5, FINE),
        (1, 0, 5, "Good."),
        (2, 0, 4, ""),
        (0, 1, 2, "Bad"),
        (1, 2, 3, ""),
    ],
    "one item": [(user, 0, 1 + user % 5, FINE) for user in range(300)],
    "one user": [(0, item, 5 - (item > 0), FINE) for item in range(300)],
    "no text": [(user, item, 4, "") for user in range(150) for item in (0, 1 + user % 9)],
    "anonymous": [(UNKNOWN, item, 4, FINE) for n in range(150) for item in (0, 1 + n % 9)],
    "all disliked": [(user, item, 1, "Bad.") for user in range(150) for item in (0, 1 + user % 9)],
}


@pytest.mark.parametrize("site", SITES)
def test_a_degenerate_site_still_gives_full_and_finite_lists(site):
    reviews = reviews_of(SITES[site])
    model = train(reviews, [], SCALE, SETTINGS)
    assert model.objection() is None
    count = int(reviews.items.max()) + 1
    assert items_of(recommend(model, model.average_user, everything(count), 1)) == [0]

    added = fold_in_item(model, count, reviews_of([(0, count, 5, FINE)]), Listing("Inn"))
    model.put_item(count, added)
    allowed = everything(count + 1)
    given = reviews_of([visit(0, 5, FINE), visit(UNKNOWN, 1, "Awful.")])
    asking = visitor(model, given, aspect_weights={0: 1}, query="great inn")
    for found, length in (
        (recommend(model, model.user(0) or model.average_user, allowed, 999), count + 1),
        (recommend(model, asking, allowed, 999), count + 1),
        (similar_items(model, 0, allowed, 999), count),
        (search_items(model, "inn", allowed, 999), 1),
    ):
        assert len(set(items_of(found))) == length
        assert np.isfinite([(each.score, each.predicted_rating) for each in found]).all()
