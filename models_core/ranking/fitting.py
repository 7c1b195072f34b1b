"""Learns the blend on held-out reviews, and then a ranker that knows them too."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from models_core.arrays import BoolArray, Int32Array, Int64Array
from models_core.compiled import in_parallel, meanwhile
from models_core.ranking.blend import Lesson, fit_blend
from models_core.ranking.building import Builder, Visits
from models_core.ranking.history import History, grades_of
from models_core.ranking.links import best
from models_core.ranking.probing import aim
from models_core.ranking.ranker import Ranker
from models_core.ranking.shelf import Merits, Taste
from models_core.ranking.shortlist import shortlist
from models_core.ranking.signals import Probe, signals_of
from models_core.reviews import UNKNOWN

TOP = 10
_DISCOUNTS = 1 / np.log2(np.arange(2, TOP + 2))
_LIKED_GRADE = 2 / 3  # or the site's mean, if that is lower
_MOST_USERS = 2_500
_SHORTLIST = 200  # the blend learns to order what comes near the top, since only that is shown
_NEWCOMER_REVIEWS = 3


class Draft(NamedTuple):
    """The rating model from before it saw the held-out reviews."""

    held_out: BoolArray
    merits: Merits
    taste: Callable[[int, Int64Array | None], Taste]  # of a user, or of only some of their rows


class _Case(NamedTuple):
    """A user, as the draft knows them, and what they liked besides."""

    history: History
    taste: Taste
    seen: Int32Array
    liked: Int32Array

    def listed(self, ranker: Ranker, count: int) -> tuple[Probe, Int32Array]:
        stock = ranker.stock
        probe = aim(stock, ranker.seeker(self.history), self.taste)
        weights = ranker.blend.weights(self.history.brevity)
        allowed = self.allowed(len(stock.shelf.codes))
        return probe, shortlist(probe, stock.sketches, weights, allowed, count)[0]

    def allowed(self, item_count: int) -> BoolArray:
        allowed = np.ones(item_count, np.bool_)
        allowed[self.seen] = False
        return allowed

    def hits(self, items: Int32Array) -> BoolArray:
        return np.asarray((items == self.liked[:, None]).any(axis=0))

    def ndcg(self, ranked: Int32Array) -> float:
        hits = self.hits(ranked[:TOP])
        return float(_DISCOUNTS[: len(hits)] @ hits / _DISCOUNTS[: len(self.liked)].sum())


def fit_ranker(
    builder: Builder, visits: Visits, merits: Merits, draft: Draft, seed: int
) -> tuple[Ranker, dict[str, float]]:
    """Return the ranker, and its NDCG@10 on the held-out reviews if any are liked."""
    rng, known = np.random.default_rng(seed), ~draft.held_out
    grades = grades_of(visits.ratings, builder.scale)
    liked = draft.held_out & (grades >= min(_LIKED_GRADE, grades.mean()) - 1e-6)
    users = np.intersect1d(visits.users[liked], visits.users[known])
    users = rng.permutation(users[users != UNKNOWN])[:_MOST_USERS]
    ranker = builder.build(visits.take(np.flatnonzero(known)), draft.merits, users)
    with meanwhile(partial(builder.build, visits, merits, visits.users)) as built:
        cases = list(_cases(ranker, visits, draft, users, liked, rng))
        final = built()
    blend = fit_blend(in_parallel(partial(_lesson, ranker), cases))
    whole = [case for case in cases if len(case.history.items) == len(case.seen)]
    counts = np.bincount(visits.items[known], minlength=len(merits.ratings))
    figures = _figures(replace(ranker, blend=blend), whole, counts.astype(np.float32))
    return replace(final, blend=blend), figures


def _cases(
    ranker: Ranker,
    visits: Visits,
    draft: Draft,
    users: Int32Array,
    liked: BoolArray,
    rng: np.random.Generator,
) -> Iterator[_Case]:
    """Yield each user as they are, and again with only a newcomer's few reviews."""
    order, starts = visits.by_user()
    for user in users.tolist():
        rows = order[starts[user] : starts[user + 1]]
        known = rows[~draft.held_out[rows]]
        outcome = visits.items[known], visits.items[rows[liked[rows]]]
        if history := ranker.history(user):
            yield _Case(history, draft.taste(user, None), *outcome)
        if len(known) > _NEWCOMER_REVIEWS:
            few = np.sort(rng.choice(known, _NEWCOMER_REVIEWS, replace=False))
            yield _Case(ranker.read_user(*visits.take(few)[1:]), draft.taste(user, few), *outcome)


def _lesson(ranker: Ranker, case: _Case) -> Lesson:
    probe, items = case.listed(ranker, _SHORTLIST)
    # As in NDCG, a hit counts for less with someone who likes many things.
    worth = 1 / _DISCOUNTS[: len(case.liked)].sum() / max(len(case.liked) / TOP, 1) ** 0.5
    gains = case.hits(items) * np.float32(worth)
    return Lesson(case.history.brevity, signals_of(probe, items), gains)


def _figures(ranker: Ranker, cases: list[_Case], counts: np.ndarray) -> dict[str, float]:
    if not cases:
        return {}
    popular = best(counts, TOP + max(len(case.seen) for case in cases))

    def ndcgs(case: _Case) -> tuple[float, float]:
        unseen = popular[case.allowed(len(counts))[popular]]
        return case.ndcg(case.listed(ranker, TOP)[1]), case.ndcg(unseen)

    ours, theirs = np.array(in_parallel(ndcgs, cases)).T
    return {
        "ndcg": float(ours.mean()),
        "popular_ndcg": float(theirs.mean()),
        # One more user, who differs by a half, keeps a handful of cases from seeming certain.
        "ndcg_gap_error": float(np.sqrt(len(cases) * (ours - theirs).var() + 0.25) / len(cases)),
    }
