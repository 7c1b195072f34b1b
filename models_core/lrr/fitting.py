"""EM for the regression (section 3 of the manual), kept from collapsing.

Free weights let hard EM fit every overall rating exactly, so that sigma falls to zero, the priors
stop mattering and the aspect ratings fly apart. Here both variances count the posterior's own
variance and have a prior, and sigma and the last round are decided by held-out documents.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from models_core.arrays import Float64Array, Int64Array
from models_core.lrr.aspect_weights import Posterior, Stopping, WeightLoss, WeightPrior
from models_core.lrr.documents import Documents
from models_core.lrr.links import LINKS
from models_core.lrr.model import STARS, WEIGHT_STOPPING, Regression, rescale
from models_core.lrr.reading import MANUAL_READING, Evidence, Reading, affinities_of
from models_core.lrr.smoothing import fit_smoother
from models_core.lrr.word_weights import Lexicon, LexiconFit, Penalty, overall_loss
from models_core.reviews import Scale

_HELD_OUT_ONE_IN = 8
_PRIOR_DOCUMENTS = 5  # the priors on sigma and Sigma count for this many documents
_PRIOR_NOISE = 0.25  # half a star


class Settings(NamedTuple):
    """The model to fit, and how long to work at it."""

    reading: Reading = Reading()
    penalty: Penalty = Penalty(strength=0.1, sharing=0.9, frequency_power=1.8)
    # Each round multiplies lambda by this, so that the held-out documents choose it too:
    # long hReviews need a small fraction of the penalty that single reviews do.
    relaxation: float = 0.3
    confidence: float = 0.25  # pi. Less sharpens the gaps between aspects, but lets them drift
    smoothing: float = 0.75  # the share of the `Smoother`; 0 fits none
    rounds: Stopping = Stopping(steps=10, tolerance=0.03)
    alpha: Stopping = WEIGHT_STOPPING
    beta: Stopping = Stopping(steps=50, tolerance=1e-4)
    seed: int = 0


DEFAULT = Settings()
MANUAL = Settings(
    MANUAL_READING,
    Penalty(2.0),
    relaxation=1.0,
    confidence=0.5,
    smoothing=0.0,
    rounds=Stopping(10, 1e-4),
    beta=Stopping(5000, 1e-4),
)


def fit(
    documents: Documents,
    overall: Float64Array,
    settings: Settings = DEFAULT,
    *,
    scale: Scale = STARS,
    start: Regression | None = None,
    report: Callable[[float], None] = lambda error: None,
) -> Regression:
    """Learn from text and overall ratings. `report` gets each round's held-out RMSE, on 1 to 5.

    A `start` gives the first word weights, mu and Sigma, and so also the way that text is read.
    """
    stars = rescale(overall, scale, STARS)
    if start is not None:
        start.check(documents)
        settings = settings._replace(reading=start.reading)
    model = blank_model(documents, stars, settings)._replace(scale=scale)
    if start is not None:
        # Not sigma, which may have collapsed: it would pin the first round to the start's errors.
        prior = model.prior._replace(mean=start.prior.mean, covariance=start.prior.covariance)
        model = model._replace(lexicon=start.lexicon, prior=prior)

    def part(rows: Int64Array) -> _Part:
        evidence = Evidence(documents.take(rows), model.reading, model.affinities)
        return _Part(evidence, stars[rows], settings)

    order = np.random.default_rng(settings.seed).permutation(documents.size)
    held_rows, training_rows = np.split(order, [documents.size // _HELD_OUT_ONE_IN])
    penalty = settings.penalty
    if len(held_rows):
        model, penalty = _alternate(model, part(training_rows), part(held_rows), report)
    whole = part(np.arange(documents.size))
    model = whole.improve(model, penalty)
    if not settings.smoothing:
        return model
    smoother = fit_smoother(documents, whole.ratings(model), settings.smoothing)
    return model._replace(smoother=smoother)


def blank_model(documents: Documents, stars: Float64Array, settings: Settings) -> Regression:
    """Return the model that gives every aspect the mean rating and knows no word's weight."""
    if not len(stars):
        raise ValueError("there are no ratings to learn from")
    aspects = documents.aspects
    intercepts = LINKS[settings.reading.link].score(np.full(aspects, stars.mean()))
    noise = _noise(float(stars.var()) * len(stars), len(stars))
    return Regression(
        Lexicon(intercepts, np.zeros((aspects, documents.words))),
        WeightPrior(np.zeros(aspects), np.eye(aspects), noise, settings.confidence),
        settings.reading,
        affinities_of(documents.by_aspect()),
        STARS,
    )


@dataclass(frozen=True)
class _Part:
    """Some of the documents, and the steps of EM on them."""

    evidence: Evidence
    stars: Float64Array
    settings: Settings

    def ratings(self, model: Regression) -> Float64Array:
        return model.ratings(self.evidence.scores(model.lexicon.weights))

    def infer(self, model: Regression) -> Posterior:
        gaps = self.ratings(model) - self.stars[:, None]
        loss = WeightLoss(model.prior, gaps, self.evidence.averaging.emphasis)
        return loss.minimise(self.settings.alpha)

    def improve(self, model: Regression, penalty: Penalty) -> Regression:
        """Run one round: the weights, then mu and Sigma, then beta."""
        posterior = self.infer(model)
        documents, aspects = posterior.weights.shape
        shift = posterior.departures.sum(axis=0) / (documents + _PRIOR_DOCUMENTS)
        centred = posterior.departures - shift
        scatter = centred.T @ centred + posterior.covariance + _PRIOR_DOCUMENTS * np.eye(aspects)
        prior = model.prior._replace(
            mean=model.prior.mean + shift, covariance=scatter / (documents + _PRIOR_DOCUMENTS)
        )
        loss = overall_loss(prior, posterior.weights, self.stars)
        search = LexiconFit(self.evidence, LINKS[model.reading.link], penalty)
        lexicon = search.run(loss, model.lexicon, self.settings.beta)
        return model._replace(lexicon=lexicon, prior=prior)

    def error(self, model: Regression) -> float:
        """Return the RMSE of the overall ratings, predicted from the text alone."""
        emphasis = self.evidence.averaging.emphasis
        found = model._replace(scale=STARS).conclude(self.ratings(model), emphasis, None)
        return float(np.sqrt(np.mean((found.overall - self.stars) ** 2)))


def _alternate(
    model: Regression, training: _Part, held_out: _Part, report: Callable[[float], None]
) -> tuple[Regression, Penalty]:
    """Run rounds while they predict the held-out ratings clearly better; keep the last that did."""
    # Measured against the mean rating, since a warm start may have seen the held-out documents.
    last_error = float(np.sqrt(np.mean((held_out.stars - training.stars.mean()) ** 2)))
    settings, last_gain = training.settings, 0.0
    penalty = trial = settings.penalty
    for _ in range(settings.rounds.steps):
        candidate = training.improve(model, trial)
        error = held_out.error(candidate)
        report(error)
        # A small gain that is still growing means that the penalty is far too strong.
        gain = last_error - error
        if gain <= min(last_gain, settings.rounds.tolerance * last_error):
            break
        noise = _noise(held_out.infer(candidate).squared_error, len(held_out.stars))
        model = candidate._replace(prior=candidate.prior._replace(noise=noise))
        last_error, last_gain, penalty = error, gain, trial
        trial = trial._replace(strength=settings.relaxation * trial.strength)
    return model, penalty


def _noise(squared_error: float, documents: int) -> float:
    return (squared_error + _PRIOR_DOCUMENTS * _PRIOR_NOISE) / (documents + _PRIOR_DOCUMENTS)
