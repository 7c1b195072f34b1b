"""Whether a clause praises or complains, learned with no labelled clause.

Impact on the stars is not polarity: "the room was clean" is praise, though it is what three-star
reviews say. A clause's context tells them apart. It tends to agree with the stars and with its
neighbours, but to differ across a "but" (Hatzivassiloglou and McKeown, 1997). The clauses that are
plain from their words show how far each of these holds, and then the context teaches every word.
"""

from typing import NamedTuple

import numpy as np

from models_core.arrays import BoolArray, Float32Array, Float64Array, Int64Array, ranges, sigmoid
from models_core.aspects.lexicon import (
    VARIANCE,
    WEIGHT,
    Beliefs,
    Lexicon,
    first_beliefs,
    list_features,
)
from models_core.compiled import kernel
from models_core.text.corpus import Corpus, Vocabulary
from models_core.text.english import CONCESSIONS, CONTRAST, RESERVATIONS, read_form

_VALENCE_WEIGHT = 4.0  # in log odds
_WORD_VARIANCE, _PAIR_VARIANCE = 1.0, 0.5
_CONTEXT_WORTH = 0.3  # of a true label
_RESERVATION = 3.0  # in log odds
_SPAN = np.int64(1 << 20)  # beyond any word's number
_PLAIN = 0.45  # the first guess beyond which a clause is taken to be plain
_MOST_PLAIN, _MOST_TAUGHT = 100_000, 4_000_000  # clauses: more would change little
_UNLINKED, _SAME_SENTENCE, _NEXT_SENTENCE, _CONTRASTED = range(-1, 3)


class Polarity(NamedTuple):
    """From words to the log odds of praise."""

    lexicon: Lexicon
    intercept: float

    def of_clauses(self, corpus: Corpus) -> Float32Array:
        """Return the chance that each clause is praise, less the chance that it is a complaint."""
        return np.tanh((self.lexicon.sums(corpus) + self.intercept) / 2)


def learn_polarity(
    vocabulary: Vocabulary,
    corpus: Corpus,
    ratings: Float32Array,
    impacts: Float32Array,
    taught: BoolArray,
    rng: np.random.Generator,
) -> Polarity:
    """Learn from the texts that are `taught`. `ratings` are standardised."""
    beliefs = first_beliefs(vocabulary, corpus, _VALENCE_WEIGHT, _PAIR_VARIANCE)
    beliefs.table[: beliefs.words, VARIANCE] = _WORD_VARIANCE
    guesses = np.tanh(np.arctanh(0.999 * impacts) / 2 + beliefs.lexicon().sums(corpus) / 4)
    texts, links = corpus.clause_texts, np.append(_links(vocabulary, corpus), _UNLINKED)
    guesses = np.append(guesses, np.float32(0))

    def context(clauses: Int64Array) -> Float32Array:
        stars = ratings[texts[clauses]]
        columns = [np.ones_like(stars), stars, stars**2]
        for link in (_SAME_SENTENCE, _NEXT_SENTENCE, _CONTRASTED):
            columns.append(guesses[clauses - 1] * (links[clauses] == link))
            columns.append(guesses[clauses + 1] * (links[clauses + 1] == link))
        return np.stack(columns)

    in_order = rng.permutation(len(ratings))
    in_order = in_order[taught[in_order]]
    lengths = np.diff(corpus.text_starts)[in_order]
    clauses = ranges(corpus.text_starts[in_order], lengths)[:_MOST_TAUGHT]
    plain = clauses[abs(guesses[clauses]) > _PLAIN][:_MOST_PLAIN]
    praised = guesses[plain] > 0
    usual_odds = float(np.log((praised.sum() + 1) / (np.sum(~praised) + 1)))
    evidence = _logistic_regression(context(plain), praised) @ context(clauses) - usual_odds
    evidence -= _RESERVATION * _has_reservation(vocabulary, corpus)[clauses]
    features = np.empty(2 * int(np.diff(corpus.wording_starts).max(initial=0)), np.int64)
    _learn(beliefs, usual_odds / 2, corpus, clauses, evidence.astype(np.float32), features)
    return Polarity(beliefs.lexicon(), usual_odds / 2)


def _links(vocabulary: Vocabulary, corpus: Corpus) -> Int64Array:
    """Say how each clause is joined to the one before."""
    known = vocabulary.function_words
    firsts = np.append(corpus.wording, 0)[corpus.wording_starts[:-1]] - len(vocabulary)
    contrasts = np.isin(firsts, [at for at, w in enumerate(known) if read_form(w).role == CONTRAST])
    # "Although A, B" sets A against what follows it, not what went before.
    concedes = np.isin(firsts, [at for at, word in enumerate(known) if word in CONCESSIONS])
    concedes &= corpus.opens_sentence
    contrasted = (contrasts & ~concedes) | (np.roll(concedes, 1) & ~corpus.opens_sentence)
    links = np.where(corpus.opens_sentence, _NEXT_SENTENCE, _SAME_SENTENCE)
    links[contrasted] = _CONTRASTED
    links[corpus.text_starts[corpus.text_starts < len(links)]] = _UNLINKED
    return links


def _has_reservation(vocabulary: Vocabulary, corpus: Corpus) -> BoolArray:
    """Find happy reviewers' mild complaints, whose context makes them look like praise."""
    wording, number = corpus.wording, vocabulary.numbers.get
    pairs = np.array([[number(word, -1) for word in p.split()] for p in RESERVATIONS.split(",")])
    seconds = np.flatnonzero(np.isin(wording[1:-1], pairs[:, 1], kind="table")) + 1
    found = np.isin(wording[seconds - 1] * _SPAN + wording[seconds], pairs @ [_SPAN, 1])
    seconds = seconds[found & (wording[seconds + 1] != number("of"))]  # "a bit of" is an amount
    reserved = np.zeros(len(corpus.clause_spans), np.bool_)
    reserved[np.searchsorted(corpus.wording_starts, seconds, side="right") - 1] = True
    return reserved


def _logistic_regression(columns: Float32Array, labels: BoolArray) -> Float64Array:
    """Take Newton steps, under a unit Gaussian prior."""
    weights = np.zeros(len(columns))
    for _ in range(6):
        chances = sigmoid(weights @ columns)
        curvature = (columns * (chances * (1 - chances))) @ columns.T + np.eye(len(weights))
        weights += np.linalg.solve(curvature, columns @ (labels - chances) - weights)
    return weights


@kernel
def _learn(
    beliefs: Beliefs,
    intercept: float,
    corpus: Corpus,
    clauses: Int64Array,
    evidence: Float32Array,
    features: Int64Array,
) -> None:
    """Move each clause's own belief toward its belief given the context's log likelihood ratio."""
    table = beliefs.table
    for index, clause in enumerate(clauses):
        used, odds, doubt = list_features(beliefs, corpus, clause, features, 0), intercept, 0.0
        for at in range(used):
            odds += table[features[at], WEIGHT]
            doubt += table[features[at], VARIANCE]
        own, informed = 1 / (1 + np.exp(-odds)), 1 / (1 + np.exp(-odds - evidence[index]))
        curvature = _CONTEXT_WORTH * max(own * (1 - own), 0.05)
        step = 1 / (1 + curvature * doubt)
        for at in range(used):
            variance = table[features[at], VARIANCE]
            table[features[at], WEIGHT] += variance * step * (informed - own)
            table[features[at], VARIANCE] -= variance * variance * step * curvature
