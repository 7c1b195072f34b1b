"""Whole evaluations, from reviews to the report."""

import json
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

from app.evaluation.report import report_html
from app.evaluation.result import Evaluation, Sizes
from app.evaluation.tables import all_tables, verdict
from app.store.evaluations import EvaluationRequest
from models_core.evaluation.intervals import Interval
from models_core.evaluation.outcomes import run_cell
from models_core.evaluation.plan import Cell, plan
from models_core.evaluation.summary import RatingRow, summarise
from models_core.reviews import UNKNOWN
from tests.evaluation.made import experiment_on, marked_sample, without_marks


def evaluate(experiment, *more):
    cells = [*plan(grid=False, departures=False, marks=bool(experiment.split.test.marks)), *more]
    return Evaluation(
        request=EvaluationRequest(),
        reviews=Sizes(**{name: len(part) for name, part in experiment.split._asdict().items()}),
        tables=summarise({cell: run_cell(cell, experiment) for cell in cells}),
        cells=[],
    )


@pytest.fixture(scope="module")
def experiment():
    return experiment_on(marked_sample(2_400), rounds=20)


@pytest.fixture(scope="module")
def evaluation(experiment):
    return evaluate(experiment, Cell("pmf", 5), Cell("default", without="offsets"))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.texts.append(data)


def test_the_grid_is_the_papers():
    published = [
        cell[1:3] for cell in plan(grid=True, departures=False, marks=False) if cell.aspects
    ]
    assert published == [(5, 5), (5, 10), (5, 20), (10, 5), (10, 10), (10, 20)]


def test_the_offsets_error_is_the_test_ratings_spread_around_the_training_mean(
    experiment, evaluation
):
    training, _, test = experiment.split
    spread = np.mean((test.ratings - training.ratings.mean()) ** 2)
    assert evaluation.tables.ratings[0].mse == pytest.approx(spread, rel=1e-5)


def test_a_familys_size_is_chosen_on_validation_and_changes_are_measured_from_it(evaluation):
    rows = {row.model: row for row in evaluation.tables.ratings}
    best, other = sorted((rows["PMF K=5"], rows["PMF K=10"]), key=lambda row: not row.chosen)
    assert (best.chosen, other.chosen) == (True, False)
    assert best.validation_mse <= other.validation_mse
    default = rows["default"]
    assert default.changes["pmf"].value == pytest.approx(default.mse / best.mse - 1)


def test_a_bands_gain_is_the_fall_in_its_error(experiment, evaluation):
    ours, theirs = (
        run_cell(c, experiment).errors.by_band["item"] for c in (Cell("hft", 10), Cell("biases"))
    )
    [panel] = [
        p for p in evaluation.tables.cold_start if (p.side, p.baseline) == ("item", "tuned biases")
    ]
    assert sum(panel.test_reviews) == 240
    assert panel.gains["HFT K=10"][6] == pytest.approx(1 - ours.totals[6] / theirs.totals[6])


def test_what_was_planted_in_the_sample_shows(evaluation):
    tables = evaluation.tables
    unigram, hft, published = tables.perplexity
    assert published.perplexity < published.blind_perplexity < unigram.perplexity
    assert hft.perplexity < unigram.perplexity
    assert tables.ranking[1].ndcg > tables.ranking[0].ndcg

    contrasts = {method: quality.contrast for method, quality in tables.item_aspects.items()}
    assert contrasts.pop("every aspect = overall") == pytest.approx(0, abs=1e-6)
    assert list(contrasts) == ["default", "LRR", "SVR-O", "SVR-A"]
    assert min(contrasts.values()) > 0.3
    [departure] = tables.departures
    assert departure.item_contrast < contrasts["default"] - 0.3
    assert (
        tables.review_aspects["default, taught by marks"].mse < tables.review_aspects["default"].mse
    )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (Interval(-0.05, -0.08, -0.01), "5.0% below"),
        (Interval(0.05, 0.01, 0.08), "5.0% above"),
        (Interval(-0.05, -0.11, 0.01), "not clearly different from"),
    ],
)
def test_the_verdict_claims_only_what_the_interval_shows(evaluation, change, words):
    default = RatingRow("default", True, 1, 1, {"biases": change}, {})
    tables = replace(evaluation.tables, ratings=[default], ranking=[])
    assert verdict(tables) == f"The default's rating error is {words} that of tuned biases."


def test_the_default_is_not_taught_by_the_marks_that_judge_it(experiment):
    training = experiment.split.training
    backward = replace(training, marks={name: m[::-1] for name, m in training.marks.items()})
    ours, misled = (
        run_cell(Cell("default", without="clauses"), replace(experiment, seeds=(), split=split))
        for split in (experiment.split, experiment.split._replace(training=backward))
    )
    assert ours.review_aspects == misled.review_aspects != {}


def test_the_report_holds_every_figure_and_needs_nothing_else(evaluation):
    page = Page(report_html(evaluation))
    tables = all_tables(evaluation.tables)
    assert {cell for table in tables for row in table.rows for cell in row} - {""} <= {*page.texts}
    assert (page.tags.count("table"), page.tags.count("svg")) == (len(tables), 5) == (10, 5)
    assert not {"script", "link", "img"} & {*page.tags}
    assert not {"src", "href"} & page.attributes


ODD_SITES = {
    "no text": lambda r: replace(r, texts=[""] * len(r)),
    "nobody signs": lambda r: replace(r, users=np.full_like(r.users, UNKNOWN)),
    "one rating": lambda r: replace(r, ratings=np.full_like(r.ratings, 5)),
    "one item": lambda r: replace(r, items=0 * r.items, users=np.arange(100, dtype=np.int32)),
    "no item twice": lambda r: replace(r, items=np.arange(100, dtype=np.int32)),
}


@pytest.mark.parametrize("odd", ODD_SITES.values(), ids=ODD_SITES)
def test_the_smallest_and_oddest_sites_get_finite_figures(odd):
    evaluation = evaluate(experiment_on(odd(without_marks(marked_sample(100))), rounds=1))
    json.dumps(evaluation.model_dump(), allow_nan=False)
    assert "nan" not in report_html(evaluation).replace("dominant", "")
