"""What one review says, and what someone's reviews say of them."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float64Array, Int64Array
from models_core.aspects.passages import ABOUT, Passages
from models_core.breakdown import break_down, shown_sums
from models_core.jmars.language import ASPECT, ASPECT_SENTIMENT, KIND_NAMES, SENTIMENT, KindName
from models_core.jmars.parameters import BIAS
from models_core.lrr.reviews import rate_review
from models_core.model import Model, User
from models_core.reader import heed_attention, review_weights
from models_core.reviews import UNKNOWN, Reviews

_TEXT_SHARE = 0.25  # of a review's overall rating, when its stars are given too
_ITEM_SHARE = 0.1  # the same for its item's usual rating: stars are a noisy reading too
_LRR_SHARE = 0.5  # of LRR's differences between aspects
_OPINIONATED = 0.3  # the polarity, either way, from which a clause holds an opinion
_VERDICT = 0.5
_TELLING = 0.8  # log odds that a word must lend its clause's side, to be shown as taking it
_PROFILED_REVIEWS = 200


class Opinion(NamedTuple):
    """Praise or a complaint. Offsets count code points."""

    start: int
    end: int
    aspect: int  # an index into the shown aspects
    sentiment: float  # from -1 to 1


class Word(NamedTuple):
    """A word that the model knows, and the language model that it likeliest came from."""

    start: int
    end: int
    kind: KindName
    aspect: int | None
    sentiment: float | None  # its clause's, if the word itself leans that way


class Analysis(NamedTuple):
    """Arrays run parallel to the shown aspects, and add up as an explanation does."""

    predicted_rating: float
    weights: Float64Array
    ratings: Float64Array
    mentions: Int64Array  # clauses
    opinions: list[Opinion]
    words: list[Word]


class Profile(NamedTuple):
    """What a user cares about, and how harshly they rate."""

    weights: Float64Array
    average_weights: Float64Array
    rating_offset: float  # from the average user's rating of the same item
    reviews: int


def analyse(model: Model, text: str, rating: float | None = None, item: int = UNKNOWN) -> Analysis:
    """Read a review. Its stars and its item, if known, sharpen the aspect ratings."""
    reader, standard = model.reader, model.standard
    passages = reader.read([text])
    implied = passages.implied_ratings
    stars = implied if rating is None else np.full_like(implied, standard.of(rating))
    spoken = passages.strength.sum()
    overall = stars + _TEXT_SHARE * spoken / (spoken + 1) * (implied - stars)

    if model.knows_item(item):
        usual = model.predictor.rate(model.average_user.row, np.array([item], np.int32)).overall
        overall += _ITEM_SHARE * (usual - overall)

    lrr = rate_review(reader.lrr, passages.corpus.words, passages.aspects_of_words, rating)
    digests, row = model.digest_of(item)
    gaps = reader.calibration.review_gaps(passages, stars)[0] + digests.leads[row]
    gaps += _LRR_SHARE * lrr.ratings[0] / standard.deviation
    weights = heed_attention(lrr.weights, passages.attention, reader.usual_weights)
    return Analysis(
        *break_down(model, overall[0], weights[0], gaps),
        mentions=shown_sums(model, passages.clear_mentions[0]).astype(np.int64),
        opinions=_opinions(model, passages),
        words=_words(model, passages),
    )


def profile(model: Model, user: User, reviews: Reviews) -> Profile:
    """Average the weights that LRR finds in the user's newest reviews, and in an average one."""
    newest = np.arange(len(reviews))[-_PROFILED_REVIEWS:]
    passages = model.reader.read(reviews.take(newest).texts)
    lrr, average = model.reader.lrr, model.reader.usual_weights
    weights = review_weights(lrr, passages, newest - newest[:1], reviews.ratings[newest], average)
    offset = user.row.factors[BIAS] - model.average_user.row.factors[BIAS]
    return Profile(
        shown_sums(model, (weights.sum(axis=0) + average) / (len(weights) + 1)),
        shown_sums(model, average),
        float(offset * model.standard.deviation),
        len(reviews),
    )


def _opinions(model: Model, passages: Passages) -> list[Opinion]:
    tones, memberships = passages.polarities, passages.memberships
    about = (memberships >= ABOUT) & (abs(tones) >= _OPINIONATED)[:, None]
    # Narration lands in `other`, so there only a clause that also moves the stars is an opinion.
    about[:, model.shown_as == len(model.aspects) - 1] &= abs(passages.tones[:, None]) >= _VERDICT
    clauses, aspects = np.nonzero(about)
    spans, shown = passages.corpus.clause_spans[clauses].tolist(), model.shown_as[aspects].tolist()
    found = zip(spans, shown, tones[clauses].tolist(), strict=True)
    return list(dict.fromkeys(Opinion(start, end, *rest) for (start, end), *rest in found))


def _words(model: Model, passages: Passages) -> list[Word]:
    corpus, aspects = passages.corpus, passages.aspects_of_words
    tones = passages.polarities.repeat(np.diff(corpus.clause_starts))
    kinds = model.reader.word_kinds[corpus.words, (tones > 0).astype(np.intp), aspects]
    leanings = model.reader.polarity.lexicon.weights[corpus.words] * np.sign(tones)
    felt = np.isin(kinds, (SENTIMENT, ASPECT_SENTIMENT)) & (leanings >= _TELLING)
    columns = (corpus.word_spans, kinds, model.shown_as[aspects], tones * felt)
    return [
        Word(
            start,
            end,
            KIND_NAMES[kind],
            aspect if kind in (ASPECT, ASPECT_SENTIMENT) else None,
            tone or None,
        )
        for (start, end), kind, aspect, tone in zip(*(c.tolist() for c in columns), strict=True)
    ]
