"""Vectors (hReviews) and the predictions made from them.

An item takes k + 1 lines: its id, overall rating and k aspect marks; then for each aspect a line,
perhaps empty, of `word:count` pairs.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import Float64Array, starts_of
from models_core.lrr.documents import Documents, HReviews
from models_core.lrr.formats.lines import (
    MOST_WORDS,
    check_aspects,
    read_numbers,
    split_lines,
    write_numbers,
)
from models_core.lrr.model import Prediction
from models_core.reviews import Scale

_NONE = -1.0  # in place of a rating; the package also writes 0
_PAIRS = re.compile(r"(?:\s*+\d++:\d[\d.eE+-]*+)*+\s*+", re.ASCII)


def read_vectors(text: str, scale: Scale, words: int | None = None) -> HReviews:
    """Read hReviews over a vocabulary of the given size, or else just large enough for them."""
    lines = split_lines(text.rstrip())
    aspects = lines[0].strip().count("\t") - 1
    check_aspects(aspects)
    if missing := -len(lines) % (aspects + 1):
        if len(split_lines(text[len(text.rstrip()) :])) <= missing:
            raise ValueError(f"it ends at line {len(lines)}, within an item")
        lines += [""] * missing  # the last item's last aspects are empty
    ids, ratings, pairs = [], [], []
    for index, line in enumerate(lines):
        if index % (aspects + 1):
            pairs.append(_read_pairs(line, index + 1, words or MOST_WORDS))
        else:
            item, _, numbers = line.partition("\t")
            ids.append(item)
            ratings.append(_read_ratings(numbers, index + 1, aspects + 1, scale))
    indices, counts = np.concatenate(pairs).T
    starts = starts_of(np.array([len(part) for part in pairs])).astype(np.int32)
    shape = (len(pairs), words or int(indices.max(initial=0)) + 1)
    matrix = csr_array((counts.copy(), indices.astype(np.int32), starts), shape=shape)
    table = np.array(ratings)
    return HReviews(ids, table[:, 0], table[:, 1:], Documents(matrix, aspects))


def write_vectors(items: HReviews) -> Iterator[str]:
    """Yield the lines of a vectors file."""
    counts = items.documents.counts.sorted_indices()
    spans = pairwise(counts.indptr)
    for heading in _headings(items):
        yield heading
        for _ in range(items.documents.aspects):
            span = slice(*next(spans))
            pairs = np.column_stack([counts.indices[span], counts.data[span]])
            # One format for a whole line takes a third of the time of one for each pair.
            yield " ".join(["%d:%.12g"] * len(pairs)) % tuple(pairs.ravel().tolist())


def write_predictions(items: HReviews, prediction: Prediction) -> Iterator[str]:
    """Yield a line for each item: its given ratings, the predicted ones, and the weights."""
    for heading, ratings, weights in zip(_headings(items), *prediction, strict=True):
        yield "\t\t".join([heading, write_numbers(ratings, ".3f"), write_numbers(weights, ".3f")])


def _headings(items: HReviews) -> Iterator[str]:
    table = np.nan_to_num(np.column_stack([items.overall, items.marks]), nan=_NONE)
    for item, ratings in zip(items.ids, table, strict=True):
        yield " ".join(item.split()) + "\t" + write_numbers(ratings, ".3f")


def _read_ratings(text: str, line: int, count: int, scale: Scale) -> Float64Array:
    ratings = read_numbers(text, line, count)
    outside = (ratings < scale.low) | (ratings > scale.high)
    if wrong := set(ratings[outside].tolist()) - {_NONE, 0.0}:
        raise ValueError(
            f"line {line} holds the rating {max(wrong):g}, "
            f"which is outside the scale {scale.low:g}:{scale.high:g}"
        )
    return np.where(outside, np.nan, ratings)


def _read_pairs(text: str, line: int, words: int) -> Float64Array:
    if not _PAIRS.fullmatch(text):
        raise ValueError(f"line {line} should hold word:count pairs, not {text.strip()[:40]!r}")
    pairs = read_numbers(text.replace(":", " "), line).reshape(-1, 2)
    if (highest := pairs[:, 0].max(initial=0)) >= words:
        raise ValueError(f"line {line} holds word {highest:.0f}, but the last is {words - 1}")
    return pairs
