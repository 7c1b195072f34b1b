import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_core.ranking.labels import read_labels
from models_core.recommendation import search_items
from tests.ranking.planted import UNREVIEWED, WITH_TREEHOUSE, everything, items_of, region


def found(model, query, limit=200, but=()):
    return items_of(search_items(model, query, everything(but=but), limit))


def test_a_title_is_found_whatever_its_case_and_accents(model):
    assert found(model, "HOTEL no17")[0] == 17
    assert found(model, "newest") == [UNREVIEWED]


def test_items_are_found_by_what_reviewers_say(model):
    assert sorted(found(model, "treehouse")) == list(WITH_TREEHOUSE)
    assert found(model, "treehouse", but=[7]) == [67]
    assert set(map(region, found(model, "camel"))) == {3}


def test_matching_more_words_ranks_higher(model):
    assert found(model, "treehouse museum", limit=1) == [67]


@pytest.mark.parametrize("query", ["", "  ", "?!", "xyzzy", "the xyzzy"])
def test_what_matches_nothing_finds_nothing(model, query):
    assert found(model, query) == []


@settings(max_examples=50)
@given(st.text(max_size=30))
def test_any_query_gives_distinct_items(model, query):
    items = found(model, query)
    assert len(set(items)) == len(items)


def test_labels_keep_numbers_and_drop_function_words_unless_nothing_else_is_left():
    labellings = read_labels(["The Birds (1963)", "It", "", "東京"])
    assert labellings == [("bird", "1963"), ("it",), (), ("東", "京")]
