"""The clearest short sentences for and against each aspect of each item."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import BoolArray, Float32Array, Int32Array, Int64Array, ranks_within
from models_core.aspects.passages import ABOUT, Passages
from models_core.observations import Observations
from models_core.reviews import Reviews

SHOWN = 3  # quotes for an aspect
_BEST_LENGTH, _SHORTEST, _LONGEST = 70, 12, 220  # characters
_CLEAR_TONE = 0.45
_MIDDLING = 0.4  # a rating this near an even verdict agrees with either side
_FRAGMENT = 0.55  # a clause on its own reads less well than a whole sentence
_AGAINST_THE_STARS = 0.25  # per standard deviation: praise in a bad review is often irony


class Quote(NamedTuple):
    """A span of one revision of a review."""

    review: int
    revision: int
    start: int
    end: int
    sentiment: float  # from -1 to 1


class Quotes(NamedTuple):
    """Candidates, by item, aspect and side, the best first."""

    keys: Int64Array  # ((item row × aspects) + aspect) × 2, plus one for praise
    reviews: Int64Array
    places: Int32Array  # (quotes, 3): revision, start and end
    tones: Float32Array

    def choose(self, cell: int, praise_share: float, standing: float) -> list[Quote]:
        """Mix the two sides as reviewers do, led by the side that the rating shown is on.

        `standing` is how far that rating lies above an even verdict, in standard deviations.
        """
        favourable = standing >= 0 if abs(standing) > _MIDDLING else praise_share >= 0.5
        first, middle, last = self.keys.searchsorted(
            [2 * cell, 2 * cell + 1, 2 * cell + 2]
        ).tolist()
        leading, opposing = range(first, middle), range(middle, last)
        if favourable:
            leading, opposing = opposing, leading
        dissent = round(SHOWN * (1 - praise_share if favourable else praise_share))
        dissent = min(dissent, SHOWN // 2, len(leading))  # it never outnumbers agreement
        kept = opposing[:dissent]
        taken = {self.reviews[row] for row in kept}
        agreeing = [row for row in leading if self.reviews[row] not in taken]
        if leading and not agreeing:
            agreeing, kept = list(leading), kept[:0]
        rows = [*agreeing[: SHOWN - len(kept)], *kept]
        return list(map(self._quote, rows))

    def _quote(self, row: int) -> Quote:
        revision, start, end = self.places[row].tolist()
        return Quote(int(self.reviews[row]), revision, start, end, float(self.tones[row]))


def find_quotes(passages: Passages, reviews: Reviews, seen: Observations) -> Quotes:
    """Keep the best few from different reviews, leaving out those that a newer one replaced."""
    corpus, tones, items, ratings = passages.corpus, passages.tones, seen.items, seen.ratings
    aspects = passages.memberships.argmax(axis=1)
    about = np.take_along_axis(passages.memberships, aspects[:, None], axis=1)[:, 0]
    spans, whole = _spans(passages, aspects)
    lengths = spans[:, 1] - spans[:, 0]
    clauses = np.flatnonzero(
        seen.fitted[corpus.clause_texts]
        & (about >= ABOUT)
        & (abs(tones) >= _CLEAR_TONE)
        & (lengths >= _SHORTEST)
        & (lengths <= _LONGEST)
    )
    texts, tones = corpus.clause_texts[clauses], tones[clauses]
    scores = about[clauses] * abs(tones) * np.where(whole[clauses], 1, _FRAGMENT)
    scores /= 1 + np.log(lengths[clauses] / _BEST_LENGTH) ** 2
    scores /= 1 + _AGAINST_THE_STARS * np.maximum(-np.sign(tones) * ratings[texts], 0)
    cells = items[texts].astype(np.int64) * passages.memberships.shape[1] + aspects[clauses]
    keys = 2 * cells + (tones > 0)

    order = np.argsort((keys << 20) - (scores * (1 << 19)).astype(np.int64), kind="stable")
    order = order[ranks_within(keys[order]) < 4 * SHOWN]
    _, firsts = np.unique(keys[order] * (len(items) + 1) + texts[order], return_index=True)
    order = order[np.sort(firsts)]
    order = order[ranks_within(keys[order]) < SHOWN]
    places = np.column_stack([reviews.revisions[texts[order]], spans[clauses[order]]])
    return Quotes(keys[order], reviews.numbers[texts[order]], places, tones[order])


def _spans(passages: Passages, aspects: Int64Array) -> tuple[Int32Array, BoolArray]:
    """Widen each clause to its sentence, if that is short and says one thing about one aspect."""
    corpus, tones = passages.corpus, passages.tones
    firsts, sentences = np.flatnonzero(corpus.opens_sentence), corpus.sentences
    lasts = np.append(firsts, len(tones))[1:] - 1
    wide = np.column_stack([corpus.clause_spans[firsts, 0], corpus.clause_spans[lasts, 1]])[
        sentences
    ]

    def bounds(values: Float32Array) -> list[Float32Array]:
        return [bound.reduceat(values, firsts)[sentences] for bound in (np.fmin, np.fmax)]

    coldest, warmest = bounds(tones)
    opposed = np.where(tones > 0, -coldest, warmest) >= _CLEAR_TONE
    other = passages.memberships.shape[1] - 1
    lowest, highest = bounds(np.where(aspects < other, aspects.astype(np.float32), np.nan))
    whole = ~opposed & ~(lowest < highest) & (wide[:, 1] - wide[:, 0] <= _LONGEST)
    return np.where(whole[:, None], wide, corpus.clause_spans), whole
