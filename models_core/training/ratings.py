"""The second phase: the rating model that is served."""

from typing import NamedTuple

import numpy as np

from models_core.aspects.standing import mark_columns
from models_core.biases import Biases, tune_biases
from models_core.jmars.gibbs_em import PRECISION
from models_core.jmars.objective import Link, Tallies
from models_core.jmars.parameters import rate
from models_core.jmars.traits import label_matrix
from models_core.predictor import Opinions, Predictor
from models_core.ranking.matrices import Sparse
from models_core.ranking.profiles import Profiles, fit_profiles
from models_core.reviews import Listing
from models_core.training.groundwork import Groundwork, lay_groundwork
from models_core.training.language import Language
from models_core.training.refinement import Refinement
from models_core.training.study import Study


class RatingFit(NamedTuple):
    """What this phase hands on."""

    predictor: Predictor
    ground: Groundwork
    draft: Predictor  # has not seen the held-out reviews
    draft_opinions: Opinions  # every review, as the draft would fold it into its user
    bags: Sparse
    profiles: Profiles  # learned without the held-out reviews
    figures: dict[str, float]


def learn_ratings(study: Study, language: Language) -> RatingFit:
    """Fit a draft to judge on the held-out reviews, and then the model itself."""
    study.begin("fitting ratings")
    reviews, seen, items = study.reviews, study.seen, len(study.catalogue)
    bags, fitted = study.corpus.bags(len(study.vocabulary)), np.flatnonzero(seen.fitted)
    profiles = fit_profiles(reviews.items[fitted], bags[fitted], items, study.settings.seed)
    all_profiles = profiles.project(study.everything.by_item(items + 1)[1:] @ bags)
    marks = mark_columns(reviews.marks, [aspect.id for aspect in language.aspects], len(reviews))
    labels = label_matrix([Listing(), *study.catalogue])
    draft_ground = lay_groundwork(seen, language.draft_passages, marks, profiles.items, labels)
    ground = lay_groundwork(study.everything, language.passages, marks, all_profiles, labels)

    biases = tune_biases(seen)
    tallies: Tallies
    if published := language.published:
        link, tallies = published.evidence.link, published.evidence.tallies
        draft = draft_ground.predictor(published.draft, link, PRECISION)
        predictor = ground.predictor(published.final, link, PRECISION)
    else:
        link = Link(1.0, language.draft_passages.impact.balance_point, 1.0)
        refinement = Refinement(draft_ground, biases, study.settings, link)
        draft, tallies = refinement.choose(study.report), language.draft_passages.tallies()
        predictor = refinement.finish(ground)
    counted = np.ones_like(seen.ratings)
    opinions = Opinions(seen.items, seen.ratings, counted, tallies)
    figures = _figures(study, draft, biases) if seen.held_out.any() else {}
    return RatingFit(predictor, ground, draft, opinions, bags, profiles, figures)


def _figures(study: Study, draft: Predictor, biases: Biases) -> dict[str, float]:
    seen = study.seen
    pairs = seen.users[seen.held_out], seen.items[seen.held_out]
    stars = study.reviews.ratings[seen.held_out]
    ours, theirs = (
        (study.standard.stars(predicted).clip(*study.scale) - stars) ** 2
        for predicted in (rate(draft.rater.parameters, *pairs).overall, biases.predict(*pairs))
    )
    return {
        "mse": float(ours.mean()),
        "biases_mse": float(theirs.mean()),
        "mse_gap_error": float((ours - theirs).std() / np.sqrt(len(ours))),
        "held_out": len(ours),
    }
