import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from models_core.ranking.links import best, strongest

SCORES = st.lists(st.sampled_from([-np.inf, np.nan, -2.0, 0.0, 0.5, 1.0, 7.0]), max_size=40)


@given(SCORES, st.integers(0, 45))
def test_best_agrees_with_a_stable_sort(scores, count):
    eligible = [place for place, score in enumerate(scores) if score > -np.inf]
    expected = sorted(eligible, key=lambda place: -scores[place])[:count]
    assert best(np.array(scores, np.float32), count).tolist() == expected


def test_strongest_keeps_the_largest_of_each_row():
    links = strongest(csr_array(np.array([[1, 3, 2], [0, 0, 0], [0, 0, 5]], np.float32)), 2)
    rows = [links.row(number).targets.tolist() for number in range(-1, 4)]
    assert rows == [[], [1, 2], [], [2], []]
    assert links.weights.tolist() == [3, 2, 5]
