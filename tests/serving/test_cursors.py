import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.errors import InvalidError
from app.serving.cursors import read_cursor, write_cursor


@given(st.sets(st.integers(0, 2**63 - 1), min_size=1, max_size=50))
def test_cursor_gives_back_its_numbers_to_its_own_list_only(numbers):
    cursor = write_cursor("mine", list(numbers))
    assert read_cursor("mine", cursor).tolist() == sorted(numbers)
    with pytest.raises(InvalidError):
        read_cursor("another", cursor)


@given(st.text())
def test_anything_else_is_refused(text):
    with pytest.raises(InvalidError):
        read_cursor("mine", text)


@pytest.mark.parametrize(("items", "depth"), [(25_000, 12_500), (200_000, 4_000), (10**6, 3_000)])
def test_lists_can_be_paged_as_deep_as_the_docs_say(items, depth):
    served = np.random.default_rng(0).permutation(items)[:depth].tolist()
    assert len(read_cursor("list", write_cursor("list", served))) == depth


def test_list_that_is_paged_too_deep_says_so():
    served = np.random.default_rng(0).permutation(10**6)[:10_000].tolist()
    with pytest.raises(InvalidError, match="deeper"):
        read_cursor("list", write_cursor("list", served))


def test_short_cursor_may_not_inflate_to_a_long_list():
    with pytest.raises(InvalidError, match="deeper"):
        read_cursor("list", write_cursor("list", [0] * 60_000))
