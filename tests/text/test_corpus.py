import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models_core.text.corpus import read_corpus
from models_core.text.english import WordClass, valence, word_class
from models_core.text.markup import plain_text, quotable


def words(text):
    vocabulary, corpus = read_corpus([text])
    return [vocabulary.words[word] for word in corpus.words]


def clauses(text):
    return [text[start:end] for start, end in read_corpus([text])[1].clause_spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The ROOMS were clean", ["room", "clean"]),
        ("not good", ["not good"]),
        ("It wasn’t very clean or quiet, good view", ["not clean", "not quiet", "good", "view"]),
        ("not only clean", ["clean"]),
        ("<b>gre</b>at&nbsp;caf&eacute;<br/>nice", ["great", "café", "nice"]),
        ("Очень чисто", ["очень", "чисто"]),
        ("東京 ホテル", ["東", "京", "ホテル"]),
        ("two cans, we can", ["two", "cans"]),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Nice staff, tiny room.", ["Nice staff", "tiny room."]),
        ("Clean and quiet!", ["Clean and quiet!"]),
        ("Great view but noisy", ["Great view", "but noisy"]),
        ("Mr. Lee gave 3.5 stars. 👍 Fine.", ["Mr. Lee gave 3.5 stars.", "👍 Fine."]),
    ],
)
def test_clauses(text, expected):
    assert clauses(text) == expected


def test_rare_words_are_pruned_from_a_large_corpus():
    vocabulary, _ = read_corpus(["lovely room"] * 50_000 + ["seldom"] * 5 + ["hapax"] * 4)
    assert set(vocabulary.words) == {"lovely", "room", "seldom"}


def test_word_classes_and_valences():
    assert [word_class(word) for word in ("room", "not clean", "quickly", "xyzzy")] == [
        WordClass.NOUN,
        WordClass.ADJECTIVE,
        WordClass.ADVERB,
        WordClass.OTHER,
    ]
    assert valence("awful") < valence("not good") < 0 < valence("good")


def test_plain_text_drops_markup():
    assert plain_text("a <i>fine</i>\n&amp; fair<br>day") == "a fine & fair day"


def test_a_quoted_clause_drops_its_conjunction():
    assert [quotable(text) for text in ("but <b>noisy</b>", "butter", "And so")] == [
        "noisy",
        "butter",
        "And so",
    ]


pieces = st.sampled_from(["room", "not ", " but ", ". ", ", ", "<b>", "&amp;", "n't", "😀", "\n"])
texts = st.lists(pieces | st.text(max_size=4), max_size=12).map("".join)


@given(st.lists(texts, min_size=1, max_size=4))
def test_spans_are_ordered_within_their_text_and_alike_in_any_batch(batch):
    vocabulary, corpus = read_corpus(batch)
    assert len(vocabulary.numbers) == len(vocabulary.words) + len(vocabulary.function_words)
    for row, text in enumerate(batch):
        alone = vocabulary.encode([text])
        for starts, spans, own in (
            (corpus.text_starts, corpus.clause_spans, alone.clause_spans),
            (corpus.token_starts, corpus.word_spans, alone.word_spans),
        ):
            np.testing.assert_array_equal(spans[starts[row] : starts[row + 1]], own)
            assert all(0 <= start < end <= len(text) for start, end in own)
            assert np.all(np.diff(own[:, 0]) > 0)
