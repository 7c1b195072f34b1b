"""The M-step's objective (Eq. 14), and its derivatives for one review.

    L_um = ½ precision (r - r̂)² - Σ_a N_a log θ_a
           - Σ_s N_s log p(s | r̂) - Σ_a Σ_s N_as log p(s | r_a)

N_a counts aspect-sentiment words as well as aspect words, since both draw an aspect (Eq. 9); the
paper's expansion leaves the first out.
"""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array
from models_core.compiled import hot
from models_core.jmars.parameters import Pair, Parameters, rate_pair
from models_core.lanes import LANES, Lanes, lane, load, prefetch, sigmoid, spread, store, total


class Tallies(NamedTuple):
    """The N terms: what each review's text says. Counts may be fractions."""

    mentions: Float32Array  # (reviews, aspects): N_a
    opinions: Float32Array  # (reviews, aspects): N_as of both sentiments
    praise: Float32Array  # (reviews, aspects): N_as for s = +1
    general_opinions: Float32Array
    general_praise: Float32Array


class Link(NamedTuple):
    """p(s = +1 | r) = σ(c r - b) (Eq. 10), and how much the sentiment terms count."""

    slope: float  # c
    threshold: float  # b
    text_weight: float  # 1 in the published model


class Evidence(NamedTuple):
    """Everything that the M-step fits, by review."""

    users: Int32Array  # rows
    items: Int32Array
    ratings: Float32Array
    precisions: Float32Array  # 2 ε⁻²; zero for a rating that a newer one replaced
    tallies: Tallies
    link: Link


@hot
def chance_of_praise(ratings: Lanes, link: Link) -> Lanes:
    """Eq. 10."""
    return sigmoid(ratings * link.slope - link.threshold)


@hot
def fetch(evidence: Evidence, review: int, pair: Pair) -> None:
    """Start to bring a review into the cache. A row's reviews lie far apart."""
    tallies, last = evidence.tallies, LANES * len(pair.aspect_vectors) - 1
    prefetch(evidence.users, review)
    prefetch(evidence.items, review)
    prefetch(evidence.ratings, review)
    prefetch(evidence.precisions, review)
    for at in (0, last):
        prefetch(tallies.mentions, (review, at))
    if evidence.link.text_weight > 0:
        prefetch(tallies.general_opinions, review)
        prefetch(tallies.general_praise, review)
        for at in (0, last):
            prefetch(tallies.opinions, (review, at))
            prefetch(tallies.praise, (review, at))


@hot
def differentiate(
    parameters: Parameters, evidence: Evidence, review: np.uint64, pair: Pair, slopes: Float32Array
) -> tuple[float, float, float]:
    """Put ∂L/∂r_a in slopes[0] and ∂L/∂θ_u in slopes[1].

    Returns r̂, a bound on ∂²L/∂r², for all the r_a moved together, and the review's mentions.
    """
    tallies, link = evidence.tallies, evidence.link
    slope, weight = np.float32(link.slope), np.float32(link.slope * link.text_weight)
    overall = rate_pair(parameters, evidence.users[review], evidence.items[review], pair)
    of_overall = evidence.precisions[review] * (overall - evidence.ratings[review])
    general, opinions = np.float32(0), spread(0.0)
    if weight > 0:
        general = tallies.general_opinions[review]
        expected = general * lane(chance_of_praise(spread(overall), link), 0)
        of_overall += weight * (expected - tallies.general_praise[review])

    aspects, mentions = LANES * len(pair.aspect_vectors), spread(0.0)
    for at in range(0, aspects, LANES):
        mentions += load(tallies.mentions, (review, at))
    mentioned = total(mentions)
    for at in range(0, aspects, LANES):
        weights, ratings = load(pair.weights, at), load(pair.by_aspect, at)
        of_ratings = weights * of_overall
        if weight > 0:
            both = load(tallies.opinions, (review, at))
            praise = chance_of_praise(ratings, link) * both
            of_ratings += (praise - load(tallies.praise, (review, at))) * weight
            opinions += both
        store(slopes, (0, at), of_ratings)
        of_weights = weights * ((ratings - overall) * of_overall + mentioned)
        store(slopes, (1, at), of_weights - load(tallies.mentions, (review, at)))
    steepest = weight * slope / np.float32(4)  # σ' is at most a quarter
    curvature = evidence.precisions[review] + steepest * (general + total(opinions))
    return overall, curvature, mentioned
