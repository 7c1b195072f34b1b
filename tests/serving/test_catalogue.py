import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from app.serving.catalogue import Catalogue
from app.store.following import Entry

CATEGORIES = st.lists(st.sampled_from("abc"), unique=True)
CHANGES = st.dictionaries(st.integers(1, 8), st.none() | st.tuples(CATEGORIES, st.booleans()))


@given(st.lists(CHANGES, max_size=5), CATEGORIES)
def test_updates_select_what_a_plain_filter_would(rounds, wanted):
    catalogue, plain, history = Catalogue(), {}, []
    for changes in rounds:
        entries = {n: change and Entry(f"i{n}", None, *change) for n, change in changes.items()}
        catalogue, plain = catalogue.updated(entries), plain | entries
        history.append((catalogue, plain))
    for catalogue, plain in history:  # an earlier catalogue is left as it was
        expected = [
            number
            for number, entry in sorted(plain.items())
            if entry and not entry.hidden and (not wanted or set(wanted) & set(entry.categories))
        ]
        assert np.flatnonzero(catalogue.select(wanted)).tolist() == expected
        assert catalogue.numbers == {entry.item_id: n for n, entry in plain.items() if entry}
