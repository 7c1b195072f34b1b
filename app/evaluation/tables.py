"""An evaluation's figures in words and columns, for the terminal and the report alike."""

from collections.abc import Mapping
from typing import NamedTuple

from models_core.evaluation.intervals import Interval
from models_core.evaluation.marks import AspectQuality
from models_core.evaluation.summary import ColdStart, Summary

_BASELINES = {"pmf": "PMF", "biases": "biases", "hft": "HFT"}


class Table(NamedTuple):
    """The first column names each row."""

    title: str
    note: str
    headings: list[str]
    rows: list[list[str]]


def verdict(summary: Summary) -> str:
    """Say whether the default beats something simple."""
    [default] = [row for row in summary.ratings if row.model == "default"]
    rating = _compared(default.changes["biases"])
    sentences = [f"The default's rating error is {rating} that of tuned biases."]
    if summary.ranking:
        ranking = _compared(summary.ranking[-1].ndcg_change)
        sentences.append(f"Its NDCG@10 is {ranking} that of the most popular items.")
    return " ".join(sentences)


def rating_table(summary: Summary) -> Table:
    """Table 3 of the paper."""
    grid = not all(row.chosen for row in summary.ratings)
    return Table(
        "Rating error",
        "Mean squared error of the test ratings, and its change from each baseline in percent, "
        "with a 95% paired bootstrap interval. K counts factors and A aspects."
        + " A star marks the size of each model that is best on validation."
        * grid,
        ["model", "MSE", *(f"from {name}" for name in _BASELINES.values())],
        [
            [
                row.model + " *" * (grid and row.chosen and "K=" in row.model),
                _figure(row.mse, 4),
                *(_interval(row.changes.get(family)) for family in _BASELINES),
            ]
            for row in summary.ratings
        ],
    )


def perplexity_table(summary: Summary) -> Table:
    """Table 2 of the paper."""
    return Table(
        "Perplexity",
        "Of the test reviews' words; lower is better. As in the paper, JMARS estimates each "
        "review's mix of word kinds from the very words that it is scored on. Blind, it may not.",
        ["model", "perplexity", "blind", "share of HFT's"],
        [
            [r.model, f"{r.perplexity:,.0f}", f"{r.blind_perplexity:,.0f}", f"{r.share_of_hft:.2f}"]
            for r in summary.perplexity
        ],
    )


def cold_start_table(panel: ColdStart) -> Table:
    """A panel of the paper's Figure 3."""
    return Table(
        f"Gain over {panel.baseline}, by the {panel.side}'s reviews",
        f"The fall in MSE in percent, by how many training reviews the {panel.side} has.",
        ["reviews", "tested", *panel.gains],
        [
            [band, f"{count:,}", *("" if gain is None else f"{100 * gain:+.1f}" for gain in gains)]
            for band, count, *gains in zip(
                panel.bands, panel.test_reviews, *panel.gains.values(), strict=True
            )
            if count
        ],
    )


def later_tables(summary: Summary) -> list[Table]:
    """Those that follow the JMARS paper's own."""
    return [
        _ranking_table(summary),
        _aspect_table(
            summary.item_aspects,
            "item",
            "Ratings drawn from an item's training reviews, against the mean of its marks. "
            "Only SVR-A has seen marks, and those of other items.",
        ),
        _aspect_table(
            summary.review_aspects,
            "review",
            "Ratings of held-out reviews, against their own marks. The default is given the stars "
            "and the item too; LRR and the SVRs rate from the text alone.",
        ),
        _departure_table(summary),
    ]


def all_tables(summary: Summary) -> list[Table]:
    """Every table that has rows."""
    first = [rating_table(summary), perplexity_table(summary)]
    tables = [*first, *map(cold_start_table, summary.cold_start), *later_tables(summary)]
    return [table for table in tables if table.rows]


def _ranking_table(summary: Summary) -> Table:
    return Table(
        "Ranking",
        "Ten items from the whole catalogue for each user. A hit is a test item that they rated "
        "in the top third of the scale. Coverage is the share of items in anyone's list.",
        ["model", "users", "NDCG@10", "change in %", "recall@10", "coverage"],
        [
            [
                *(row.model, f"{row.users:,}", _figure(row.ndcg, 4), _interval(row.ndcg_change)),
                *(_figure(row.recall, 4), f"{row.coverage:.1%}"),
            ]
            for row in summary.ranking
        ],
    )


def _aspect_table(methods: Mapping[str, AspectQuality], row: str, note: str) -> Table:
    ranked = any(quality.map_at_10 is not None for quality in methods.values())
    size = max((quality.rows for quality in methods.values()), default=0)
    return Table(
        f"Aspect ratings of {size:,} {row}s",
        f"{note} Contrast asks if the strong and weak aspects are the true ones: repeating the "
        "overall rating scores 0.",
        ["method", "MSE", "aspect corr.", f"{row} corr.", "contrast", *["MAP@10"] * ranked],
        [
            [
                name,
                *map(_figure, (each.mse, each.aspect_correlation, each.row_correlation)),
                *map(_figure, (each.contrast, *[each.map_at_10] * ranked)),
            ]
            for name, each in methods.items()
        ],
    )


def _departure_table(summary: Summary) -> Table:
    return Table(
        "The default, without each departure from the paper",
        "Changes are in percent. Contrasts stand beside the default's own, in the tables above.",
        ["without", "MSE", "NDCG@10", "item contrast", "review contrast"],
        [
            [
                *(row.without, _interval(row.mse_change), _interval(row.ndcg_change)),
                *(_figure(row.item_contrast), _figure(row.review_contrast)),
            ]
            for row in summary.departures
        ],
    )


def _figure(value: float | None, places: int = 3) -> str:
    return "" if value is None else f"{value:z.{places}f}"


def _interval(change: Interval | None) -> str:
    if change is None:
        return ""
    return f"{100 * change.value:+.1f} ({100 * change.low:+.1f}, {100 * change.high:+.1f})"


def _compared(change: Interval | None) -> str:
    if change is None or change.low <= 0 <= change.high:
        return "not clearly different from"
    return f"{abs(change.value):.1%} {'above' if change.value > 0 else 'below'}"
