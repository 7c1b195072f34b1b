"""The cells' outcomes, side by side. A change is a share of the figure that it is measured from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import get_args

from models_core.evaluation.aspects import OURS
from models_core.evaluation.intervals import Interval, relative_change
from models_core.evaluation.marks import AspectQuality
from models_core.evaluation.outcomes import Outcome
from models_core.evaluation.plan import Cell, Family
from models_core.evaluation.ratings import BANDS, Side

Outcomes = Mapping[Cell, Outcome]

_RATING_BASELINES: tuple[Family, ...] = ("pmf", "biases", "hft")
_COLD_BASELINES: tuple[Family, ...] = ("pmf", "biases")
_COLD_MODELS: tuple[Family, ...] = ("hft", "published", "default")
_DEFAULT = Cell("default")


@dataclass(frozen=True)
class RatingRow:
    """A row of Table 3."""

    model: str
    chosen: bool  # the best size of its family on validation
    validation_mse: float
    mse: float
    changes: dict[str, Interval | None]  # from the chosen size of each baseline family
    tuned: dict[str, float]


@dataclass(frozen=True)
class PerplexityRow:
    """A row of Table 2."""

    model: str
    perplexity: float  # as the paper works it out
    blind_perplexity: float  # with nothing estimated from the test words
    share_of_hft: float


@dataclass(frozen=True)
class ColdStart:
    """A panel of Figure 3. Lists run parallel to the bands, with None where one has no review."""

    side: Side
    baseline: str
    bands: list[str]  # of training reviews
    test_reviews: list[int]
    gains: dict[str, list[float | None]]  # by model: the fall in MSE


@dataclass(frozen=True)
class RankingRow:
    """The quality of a method's first ten items."""

    model: str
    users: int
    ndcg: float
    recall: float
    coverage: float
    ndcg_change: Interval | None  # from the most popular items


@dataclass(frozen=True)
class DepartureRow:
    """What becomes of the default when one departure from the published model is switched off."""

    without: str
    mse_change: Interval | None
    ndcg_change: Interval | None
    item_contrast: float | None
    review_contrast: float | None


@dataclass(frozen=True)
class Summary:
    """A table is empty if the reviews cannot give it, or it was not asked for."""

    ratings: list[RatingRow]
    perplexity: list[PerplexityRow]
    cold_start: list[ColdStart]
    ranking: list[RankingRow]
    item_aspects: dict[str, AspectQuality]
    review_aspects: dict[str, AspectQuality]
    departures: list[DepartureRow]


def summarise(outcomes: Outcomes) -> Summary:
    """Compare the outcomes of all the cells of a plan."""
    whole = {cell: outcome for cell, outcome in outcomes.items() if not cell.without}
    worst_first = sorted(whole, key=lambda cell: -whole[cell].errors.validation_mse)
    chosen = {cell.family: cell for cell in worst_first}
    return Summary(
        _ratings(whole, chosen),
        _perplexity(whole, chosen["hft"]),
        [_cold_start(whole, chosen, *panel) for panel in product(get_args(Side), _COLD_BASELINES)],
        _ranking(whole),
        _by_method(whole, lambda outcome: outcome.item_aspects),
        _by_method(whole, lambda outcome: outcome.review_aspects),
        [_departure(c.without, each, whole[_DEFAULT]) for c, each in outcomes.items() if c.without],
    )


def _ratings(outcomes: Outcomes, chosen: Mapping[Family, Cell]) -> list[RatingRow]:
    baselines = {family: outcomes[chosen[family]].errors.by_block for family in _RATING_BASELINES}
    return [
        RatingRow(
            cell.name,
            cell == chosen[cell.family],
            outcome.errors.validation_mse,
            outcome.errors.by_block.mean,
            {
                family: relative_change(outcome.errors.by_block, baseline)
                for family, baseline in baselines.items()
                if cell != chosen[family]
            },
            outcome.tuned,
        )
        for cell, outcome in outcomes.items()
    ]


def _perplexity(outcomes: Outcomes, hft: Cell) -> list[PerplexityRow]:
    if not (baseline := outcomes[hft].perplexities.get("blind")):
        return []
    return [
        PerplexityRow(
            "unigram" if cell.family == "offset" else cell.name,
            perplexity := found.get("own_switch", found["blind"]),
            found["blind"],
            perplexity / baseline,
        )
        for cell, outcome in outcomes.items()
        if (found := outcome.perplexities)
    ]


def _cold_start(
    outcomes: Outcomes, chosen: Mapping[Family, Cell], side: Side, baseline: Family
) -> ColdStart:
    sums = {family: outcomes[cell].errors.by_band[side] for family, cell in chosen.items()}
    gains = {
        chosen[family].name: [
            1 - ours / theirs if theirs and ours is not None else None
            for ours, theirs in zip(sums[family].means, sums[baseline].means, strict=True)
        ]
        for family in _COLD_MODELS
    }
    return ColdStart(side, chosen[baseline].name, list(BANDS), list(sums[baseline].counts), gains)


def _ranking(outcomes: Outcomes) -> list[RankingRow]:
    popular, ours = outcomes[Cell("offset")].lists, outcomes[_DEFAULT].lists
    if not popular or not ours:
        return []
    return [
        RankingRow(name, sum(each.ndcg.counts), each.ndcg.mean, each.recall, each.coverage, change)
        for name, each, change in (
            ("most popular", popular, None),
            (_DEFAULT.name, ours, relative_change(ours.ndcg, popular.ndcg)),
        )
    ]


def _by_method(
    outcomes: Outcomes, table: Callable[[Outcome], dict[str, AspectQuality]]
) -> dict[str, AspectQuality]:
    return {
        cell.name if method == OURS else method: quality
        for cell, outcome in outcomes.items()
        for method, quality in table(outcome).items()
    }


def _departure(without: str, outcome: Outcome, default: Outcome) -> DepartureRow:
    lists = outcome.lists, default.lists
    return DepartureRow(
        without,
        relative_change(outcome.errors.by_block, default.errors.by_block),
        relative_change(lists[0].ndcg, lists[1].ndcg) if lists[0] and lists[1] else None,
        *(
            table[OURS].contrast if OURS in table else None
            for table in (outcome.item_aspects, outcome.review_aspects)
        ),
    )
