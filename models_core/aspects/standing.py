"""How far an aspect's rating stands from the overall rating, in one review and in an item.

Tone on each aspect is regressed on the stars. Its level and slope say how the aspect usually
stands (few fault a hotel's location, even in a bad review), and what is left over is the news about
this review or item. Where reviewers mark aspects, the marks correct all three.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from models_core.arrays import BoolArray, Float32Array, Int32Array
from models_core.aspects.marked_words import learn_word_gaps, word_gaps
from models_core.aspects.passages import Passages
from models_core.aspects.seeds import aspect_id
from models_core.ranking.matrices import Sparse, product

_REVIEW_TRUST = 0.5  # of one review's news, against an item's, which is averaged over many
_PRIOR_MENTIONS = 20.0  # pulls each aspect's level and slope toward those of all aspects
_NEWS_PRIOR_REVIEWS = 20.0  # with this, some of an item's reviews best predict the others
_WORDS_PRIOR_REVIEWS = 4.0
_WELL_REVIEWED = 60.0  # items with fewer mentions teach less about their kind
_KIND_PENALTY = 2.0
_MARK_PRIOR_REVIEWS = 15.0  # marks scatter about four times as far as items' leads do
_PRIOR_MARKS = 30.0
_RATING_PRIOR_REVIEWS = 2.0
_USUAL_PRIOR_REVIEWS = 1.0  # an aspect that nobody mentions stays at the overall rating

LEVEL, SLOPE, OWN_NEWS, ITEM_NEWS = range(4)


class Reviewed(NamedTuple):
    """Reviews as evidence about items."""

    passages: Passages
    ratings: Float32Array  # standardised
    by_item: Sparse  # (items, reviews): 1 where the review counts for the item
    marks: Float32Array  # (reviews, aspects), on their own scale; NaN for none


def mark_columns(
    marks: Mapping[str, Float32Array], ids: Sequence[str], reviews: int
) -> Float32Array:
    """Line reviewers' marks up with the aspects that have their names."""
    columns = np.full((reviews, len(ids)), np.nan, np.float32)
    for name, given in marks.items():
        if aspect_id(name) in ids:
            column = columns[:, ids.index(aspect_id(name))]
            np.copyto(column, given, where=np.isfinite(given))
    return columns


class Calibration(NamedTuple):
    """From tone to standardised ratings."""

    usual_tone: Float32Array  # (LEVEL and SLOPE, aspects)
    gains: Float32Array  # (terms, aspects): the gap is their sum of products with the terms
    kind_weights: Float32Array  # (profile, aspects): from an item's text to the news of its kind
    mark_origins: Float32Array  # of each aspect: the mark that stands for the mean rating
    mark_units: Float32Array  # standard deviations in one mark; 0 where none were seen
    word_weights: Float32Array  # (words, aspects), learned from marks; no rows without them

    def usual_gaps(self, ratings: Float32Array) -> Float32Array:
        """Return how aspects usually stand beside such overall ratings."""
        gaps: Float32Array = self.gains[LEVEL] + self.gains[SLOPE] * ratings[:, None]
        return gaps

    def review_gaps(self, passages: Passages, ratings: Float32Array) -> Float32Array:
        """Return each review's gaps, from its own text and stars."""
        news, weights = self._news(passages, ratings)
        own: Float32Array = self.gains[OWN_NEWS] * _contrast(news, weights, 1.0)
        return self.usual_gaps(ratings) + own + word_gaps(passages.corpus, self.word_weights)

    def item_leads(self, reviews: Reviewed, texts: Float32Array) -> Float32Array:
        """Return how much better each item is on each aspect than its stars would suggest."""
        leads: Float32Array = self.gains[ITEM_NEWS] * self._item_news(reviews, texts)
        if len(self.word_weights):
            sums = reviews.by_item @ word_gaps(reviews.passages.corpus, self.word_weights)
            leads += sums / (reviews.by_item.sum(axis=1)[:, None] + _WORDS_PRIOR_REVIEWS)
        gaps, marked = self._mark_gaps(reviews)
        if not marked.any():
            return leads
        misses = (gaps - self.usual_gaps(reviews.ratings)) * marked
        counts = reviews.by_item @ marked.astype(np.float32)
        sums = reviews.by_item @ misses - counts * leads
        return leads + _contrast(sums, counts, _MARK_PRIOR_REVIEWS)

    def item_offsets(self, reviews: Reviewed, leads: Float32Array) -> Float32Array:
        """Return each item's term for Eq. 2, centred so that it leaves the overall rating alone."""
        counts: Float32Array = reviews.by_item.sum(axis=1)
        means = reviews.by_item @ reviews.ratings / (counts + _RATING_PRIOR_REVIEWS)
        marked = np.isfinite(reviews.marks)
        evidence = reviews.by_item @ np.maximum(_mean_tones(reviews.passages)[1], marked)
        trust = evidence / (evidence + _USUAL_PRIOR_REVIEWS)
        gaps = self.usual_gaps(means) * trust + leads
        weights = reviews.by_item @ reviews.passages.attention + 1
        # Only the aspects that have evidence make way for one another.
        excess = np.vecdot(weights, gaps) / (np.vecdot(weights, trust) + 1e-6)
        return np.asarray(gaps - trust * excess[:, None], np.float32)

    def _news(self, passages: Passages, ratings: Float32Array) -> tuple[Float32Array, Float32Array]:
        """Return the tone that the stars do not explain, times its weight, and the weight."""
        tones, weights = _mean_tones(passages)
        usual = self.usual_tone[LEVEL] + self.usual_tone[SLOPE] * ratings[:, None]
        return (tones - usual) * weights, weights

    def _item_news(self, reviews: Reviewed, texts: Float32Array) -> Float32Array:
        """Shrink an item's news toward that of items described alike, once it has any."""
        sums, weights = self._news_by_item(reviews)
        trust = weights / (weights + 1) * _NEWS_PRIOR_REVIEWS / (weights + _NEWS_PRIOR_REVIEWS)
        of_kind: Float32Array = trust * (texts @ self.kind_weights)
        return _contrast(sums, weights, _NEWS_PRIOR_REVIEWS) + of_kind

    def _news_by_item(self, reviews: Reviewed) -> tuple[Float32Array, Float32Array]:
        news, weights = self._news(reviews.passages, reviews.ratings)
        return product(reviews.by_item, news), product(reviews.by_item, weights)

    def _mark_gaps(self, reviews: Reviewed) -> tuple[Float32Array, BoolArray]:
        gaps = (reviews.marks - self.mark_origins) * self.mark_units - reviews.ratings[:, None]
        return np.nan_to_num(gaps), np.isfinite(gaps) & (self.mark_units > 0)


def calibrate(reviews: Reviewed, items: Int32Array, texts: Float32Array) -> Calibration:
    """Learn from the reviews that count for some item. `items` are their rows of `texts`."""
    counted = reviews.by_item.sum(axis=0)[:, None].astype(np.float32)
    tones, weights = _mean_tones(reviews.passages)
    terms = np.column_stack([np.ones_like(reviews.ratings), reviews.ratings])
    aspects, weights = tones.shape[1], weights * counted
    pooled_tones = (tones * weights).sum(axis=1) / (weights.sum(axis=1) + 1e-9)
    common = _ridge(terms, pooled_tones, weights.sum(axis=1), np.zeros(2), 1.0)
    usual = np.column_stack(
        [_ridge(terms, tones[:, a], weights[:, a], common, _PRIOR_MENTIONS) for a in range(aspects)]
    )
    # What a difference in tone is worth in stars: little, where tone says little about them.
    of_tone = np.column_stack([np.ones_like(pooled_tones), pooled_tones])
    unit = max(_ridge(of_tone, reviews.ratings, weights.sum(axis=1), np.arange(2), 1.0)[SLOPE], 0)
    news = np.outer([_REVIEW_TRUST, 1], np.ones(aspects))
    gains = (unit * np.vstack([usual - common[:, None], news])).astype(np.float32)
    marked = np.isfinite(reviews.marks) & (counted > 0)
    no_words = np.zeros((0, aspects), np.float32)
    kinds = np.zeros((texts.shape[1], aspects), np.float32)
    calibration = Calibration(usual, gains, kinds, *_mark_scales(reviews, marked), no_words)
    sums, evidence = calibration._news_by_item(reviews)
    own, trust = _contrast(sums, evidence, 0.01), evidence / (evidence + _WELL_REVIEWED)
    for a in range(aspects):
        kinds[:, a] = _ridge(texts, own[:, a], trust[:, a], kinds[:, a], _KIND_PENALTY)
    if not marked.any():
        return calibration
    return _with_marks(calibration, reviews, calibration._item_news(reviews, texts)[items], marked)


def _with_marks(
    calibration: Calibration, reviews: Reviewed, item_news: Float32Array, marked: BoolArray
) -> Calibration:
    gaps, _ = calibration._mark_gaps(reviews)
    own_news = _contrast(*calibration._news(reviews.passages, reviews.ratings), 1.0)
    for a in np.flatnonzero(marked.any(axis=0)):
        terms = np.column_stack(
            [np.ones(len(gaps)), reviews.ratings, own_news[:, a], item_news[:, a]]
        )
        gains = calibration.gains[:, a]
        gains[:] = _ridge(
            terms, gaps[:, a], marked[:, a], gains, _PRIOR_MARKS * np.mean(terms**2, 0) + 1e-6
        )
        gaps[:, a] -= terms @ gains
    word_weights = learn_word_gaps(reviews.passages.corpus, gaps, marked)
    return calibration._replace(word_weights=word_weights)


def _mark_scales(reviews: Reviewed, marked: BoolArray) -> tuple[Float32Array, Float32Array]:
    """Match marks' mean and spread to the ratings'. Those with one top mark share a scale."""
    origins, units = np.zeros((2, marked.shape[1]), np.float32)
    tops = np.where(marked, reviews.marks, -np.inf).max(axis=0, initial=-np.inf)
    for top in np.unique(tops[np.isfinite(tops)]):
        rows, aspects = np.nonzero(marked & (tops == top))
        marks, ratings = reviews.marks[rows, aspects].astype(np.float64), reviews.ratings[rows]
        if marks.std() > 0 and ratings.std() > 0:
            units[tops == top] = unit = ratings.std() / marks.std()
            origins[tops == top] = marks.mean() - ratings.mean() / unit
    marked &= units > 0
    return origins, units


def _mean_tones(passages: Passages) -> tuple[Float32Array, Float32Array]:
    """Return the mean tone on each aspect, and a weight that levels off in a long review."""
    mentions = passages.mentions
    tones = np.asarray(passages.warmth / np.maximum(mentions, 1e-6), np.float32)
    return tones, mentions / (mentions + np.float32(1))


def _contrast(sums: Float32Array, weights: Float32Array, prior: float) -> Float32Array:
    """Return each aspect's mean against its row's mean, shrunk by its lack of evidence."""
    means = sums.sum(axis=1, keepdims=True) / (weights.sum(axis=1, keepdims=True) + prior)
    return np.asarray((sums - weights * means) / (weights + prior), np.float32)


def _ridge(
    terms: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    prior: np.ndarray,
    penalty: float | np.ndarray,
) -> Float32Array:
    weighted = terms.T * weights.astype(np.float64)
    normal = weighted @ terms + np.diag(np.broadcast_to(penalty, len(prior)))
    return np.linalg.solve(normal, weighted @ targets + penalty * prior).astype(np.float32)
