from contextlib import suppress
from math import exp

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models_core.aspects.seeds import STARTER_SEEDS, parse_seeds
from models_core.lrr.fitting import DEFAULT, MANUAL, fit
from models_core.lrr.formats.model_file import read_model, write_model
from models_core.lrr.formats.vectors import read_vectors, write_predictions, write_vectors
from models_core.lrr.formats.word_lists import read_words, write_keywords
from models_core.lrr.model import STARS
from tests.lrr.planted import plant

# As the package writes them: with trailing tabs and spaces, and Java's exponents.
MODEL = "2\t3\n0.0\t0.0\t\n1.0\t0.0\t\n0.0\t1.0\t\n1.0\t0.4\t0\t-0.4\t\n0.5\t0\t1.0\t0\t\n3.4E-6"
VECTORS = "007\t4.0\t3.5\t-1\n0:3 2:1 \n1:2 \nb\t2\t0\t2\n2:1 \n\n"


def text_of(lines):
    return "".join(f"{line}\n" for line in lines)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_packages_files_give_a_prediction_worked_by_hand(line_end):
    model = read_model(MODEL.replace("\n", line_end))
    items = read_vectors(VECTORS.replace("\n", line_end), STARS)
    prediction = model.predict(items.documents, items.overall)
    np.testing.assert_allclose(prediction.ratings, np.exp([[1.2, 1.5], [0.6, 0.5]]))
    share = (4 - exp(1.2)) / (exp(1.5) - exp(1.2))  # sigma is so small that it fits exactly
    expected = f"007\t4.000\t3.500\t-1.000\t\t3.320\t4.482\t\t{1 - share:.3f}\t{share:.3f}"
    assert next(write_predictions(items, prediction)) == expected


@pytest.mark.parametrize(("method", "lines"), [(MANUAL, 9), (DEFAULT, 17)])
def test_a_saved_model_predicts_exactly_as_before(method, lines):
    items = plant(size=40).items
    model = fit(items.documents, items.overall, method)
    saved = list(write_model(model))
    assert len(saved) == lines  # the manual's model has the package's layout, and no more
    found = read_model(text_of(saved)).predict(items.documents, items.overall)
    np.testing.assert_allclose(found, model.predict(items.documents, items.overall), rtol=1e-12)


@given(st.integers(1, 6), st.sampled_from([0, 0.5, 1]), st.integers(0, 99))
def test_vectors_survive_a_round_trip(size, silence, seed):
    items = plant(size, length=4, silence=silence, seed=seed).items
    items.marks[0, seed % 3] = np.nan
    found = read_vectors(text_of(write_vectors(items)), STARS, items.documents.words)
    assert found.ids == items.ids
    np.testing.assert_allclose(found.overall, items.overall, atol=5e-4)
    np.testing.assert_allclose(found.marks, items.marks, atol=5e-4)
    np.testing.assert_equal(found.documents.counts.toarray(), items.documents.counts.toarray())


def test_word_lists_survive_a_round_trip_and_keep_their_numbers():
    aspects = STARTER_SEEDS["products"]
    assert parse_seeds(text_of(write_keywords(aspects))) == aspects
    assert read_words("!\r\n\r\nnot good\r\na\x85b\r\n") == ["!", "", "not good", "a\x85b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1 should give 1 to 40 aspects"),
        ("a\t3\t3\t3\n0:1", "ends at line 2, within an item"),
        ("a\t3\t3\n0:1\nb\t3\n0:1", "line 3 should hold 2 numbers"),
        ("a\t3,5\t3\n0:1", "line 1 should hold numbers"),
        ("a\t8\t3\n0:1", "rating 8, which is outside the scale 1:5"),
        ("a\tnan\t3\n0:1", "NaN"),
        ("a\t3\t3\n0:-1", "line 2 should hold word:count pairs"),
        ("a\t3\t3\n999999999:1", "holds word 999999999, but the last is 199999"),
    ],
)
def test_bad_vectors_are_refused_with_the_cause(text, message):
    with pytest.raises(ValueError, match=message):
        read_vectors(text, STARS)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\n3.4E-6", "", "ends too soon"),
        ("3.4E-6", "0", "sigma positive"),
        ("1.0\t0.0\t\n", "1.0\t5.0\t\n", "symmetric"),
        ("2\t3", "2\t4", "line 5 should hold 5 numbers"),
        ("2\t3", "2\t999999999", "1 to 200,000 words"),
        ("3.4E-6", "1\ncubic\n0 0 0 0 0 0 0 1 5", "line 8 should name a link"),
        ("3.4E-6", "1\nexp\n2 0 0 0 0 0 0 1 5", "line 9 holds a setting that is out of range"),
    ],
)
def test_bad_models_are_refused_with_the_cause(old, new, message):
    with pytest.raises(ValueError, match=message):
        read_model(MODEL.replace(old, new, 1))


@given(st.integers(0, 60), st.integers(0, 4), st.text("0159-.e:\t\n x", max_size=4), st.booleans())
@pytest.mark.filterwarnings("error")
def test_a_damaged_file_is_refused_or_predicts_finite_numbers(at, cut, inserted, in_model):
    def damaged(text, chosen):
        return text[:at] + inserted + text[at + cut :] if chosen else text

    with suppress(ValueError):
        model = read_model(damaged(MODEL, in_model))
        items = read_vectors(damaged(VECTORS, not in_model), STARS, 3)
        assert np.isfinite(model.predict(items.documents, items.overall)).all()
