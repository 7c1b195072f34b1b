import numpy as np

from models_core.ranking.audience import find_neighbours, reviewed_matrix
from models_core.reviews import UNKNOWN


def neighbours_of(pairs, item_count):
    users, items = np.array(pairs, np.int32).T
    return find_neighbours(reviewed_matrix(users, items, item_count), seed=0)


def test_neighbours_are_in_order_of_shared_reviewers():
    links = neighbours_of([(0, 0), (0, 1), (1, 0), (1, 2), (2, 0), (2, 2), (3, 3)], 4)
    assert [links.row(item).targets.tolist() for item in range(4)] == [[2, 1], [0], [0], []]


def test_anonymous_reviews_tie_nothing_together():
    assert not len(neighbours_of([(UNKNOWN, 0), (UNKNOWN, 1)], 2).targets)


def test_a_user_who_reviewed_everything_does_not_link_every_pair():
    links = neighbours_of([(0, item) for item in range(5_000)], 5_000)
    assert 0 < len(links.targets) < 100 * 5_000
