import numpy as np
import pytest
from scipy.stats import chi2_contingency

from models_core.aspects.seeds import parse_seeds
from models_core.lrr.segmentation import Bootstrapping, chi_square
from models_core.lrr.vectorising import RatedTexts, vectorise

SEEDS = parse_seeds("<room> room\n<value> value price")
SEEDS_ALONE = Bootstrapping(rounds=0)


def run(texts, settings=SEEDS_ALONE, vocabulary=100, stop_words=(), **columns):
    reviews = RatedTexts(["a"] * len(texts), texts, np.full(len(texts), 3.0), {})
    return vectorise(reviews._replace(**columns), SEEDS, settings, vocabulary, stop_words)


def counted(found):
    """Return the words of each row: an item's aspects, then the next item's."""
    rows = found.items.documents.counts.toarray()
    return [{found.vocabulary[at]: row[at] for at in np.flatnonzero(row)} for row in rows]


@pytest.mark.parametrize(("together", "sign"), [(30, 1), (2, -1)])
def test_chi_square_is_pearsons_with_a_sign(together, sign):
    table = [[together, 40 - together], [100 - together, 360 + together]]
    expected = sign * chi2_contingency(table, correction=False).statistic
    found = chi_square(np.array([[together]]), np.array([40]), np.array([100]), 500)
    assert found.item() == pytest.approx(expected)


def test_a_sentence_goes_to_its_commonest_aspect_a_tie_to_both_and_no_keyword_to_none():
    found = run(["Room price, poor value. Tiny room, fair price. We swam."])
    tied = {"tiny": 1, "room": 1, "fair": 1, "price": 1}
    assert counted(found) == [tied, tied | {"room": 2, "price": 2, "poor": 1, "value": 1}]


def test_keywords_grow_by_topic_and_not_by_tone_or_chance():
    texts = ["The room has a wonderful bed. The price is a bargain, my husband says."] * 40
    texts += ["My husband saw the room."] * 40 + ["The bed sagged."]
    found = run(texts, Bootstrapping())
    room, value = (set(aspect.words) for aspect in found.keywords)
    assert "bed" in room
    assert "bargain" in value
    assert {"husband", "wonderful"}.isdisjoint(room | value)
    assert counted(found)[0]["sagged"] == 1


def test_a_stop_list_removes_neither_seeds_nor_negation():
    found = run(["The hotel is not good value."], stop_words=["hotels", "not", "value"])
    assert counted(found) == [{}, {"not good": 1, "value": 1}]


def test_a_given_vocabulary_keeps_its_numbers_and_may_list_plurals():
    found = run(["The room was not clean, nor the beds."], vocabulary=["!", "clean", "", "beds"])
    assert found.items.documents.counts.toarray().tolist() == [[0, 1, 0, 1], [0, 0, 0, 0]]


def test_items_get_the_means_of_their_ratings_and_of_the_marks_that_were_given():
    found = run(
        ["A room.", "A price.", "A room."],
        items=["b", "a", "b"],
        overall=np.array([5.0, 1.0, 4.0]),
        marks={"Rooms": np.array([2, np.nan, np.nan]), "Sleep": np.ones(3)},
    )
    assert (found.items.ids, found.items.overall.tolist()) == (["a", "b"], [1, 4.5])
    np.testing.assert_equal(found.items.marks, [[np.nan, np.nan], [2, np.nan]])
    assert counted(found) == [{}, {"price": 1}, {"room": 2}, {}]


@pytest.mark.parametrize("text", ["", "Lovely beach."])
def test_reviews_without_any_seed_word_are_refused(text):
    with pytest.raises(ValueError, match="no review holds any of the seed words"):
        run([text])
