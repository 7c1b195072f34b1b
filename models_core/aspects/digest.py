"""What each item's reviews say, boiled down to what its explanations need."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import BoolArray, Float32Array, Int32Array, ranks_within
from models_core.aspects.quotes import Quotes
from models_core.aspects.standing import Reviewed
from models_core.jmars.language import FrozenLanguage
from models_core.text.corpus import Corpus

KEYWORDS = 10
NO_WORD = -1


class Digests(NamedTuple):
    """A row for each item. Row 0 is an item with no reviews."""

    mentions: Int32Array  # (items, aspects): how many reviews are about it
    praise_shares: Float32Array  # (items, aspects): of the opinions on it
    leads: Float32Array  # (items, aspects): how much better it is than its stars suggest
    keywords: Int32Array  # (items, KEYWORDS), padded with NO_WORD
    quotes: Quotes


def digest(reviews: Reviewed, leads: Float32Array, keywords: Int32Array, quotes: Quotes) -> Digests:
    """Count mentions and opinions by item."""
    passages, by_item = reviews.passages, reviews.by_item
    mentions = by_item @ (passages.clear_mentions > 0).astype(np.float32)
    balance = by_item @ passages.warmth / (by_item @ passages.strength + np.float32(1e-3))
    return Digests(mentions.astype(np.int32), (1 + balance) / 2, leads, keywords, quotes)


def find_keywords(
    corpus: Corpus, items: Int32Array, specific: BoolArray, language: FrozenLanguage, rows: int
) -> Int32Array:
    """Return the words that each item's own model drew most, for how common they are (section 6.4).

    `items` is the row of each text, and `specific` marks the words drawn from an item's model.
    """
    size = len(language.smoothed)
    owners = items.repeat(np.diff(corpus.token_starts))[specific].astype(np.int64)
    cells, counts = np.unique(owners * size + corpus.words[specific], return_counts=True)
    owners, words = np.divmod(cells[counts > 1], max(size, 1))
    counts = counts[counts > 1]
    anywhere = language.smoothed[words].sum(axis=1) + language.item_words[words]
    order = np.lexsort((-counts * np.sqrt(counts / (anywhere + counts)), owners))
    places = ranks_within(owners[order])
    kept = order[places < KEYWORDS]
    keywords = np.full((rows, KEYWORDS), NO_WORD, np.int32)
    keywords[owners[kept], places[places < KEYWORDS]] = words[kept]
    return keywords
