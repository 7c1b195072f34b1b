"""The third phase: the ranker, which blends the rating model with signals of its own."""

import numpy as np

from models_core.arrays import Int64Array
from models_core.prediction import merits_of, taste_of
from models_core.ranking.building import Builder, Visits
from models_core.ranking.fitting import Draft, fit_ranker
from models_core.ranking.ranker import Ranker
from models_core.ranking.shelf import Taste
from models_core.training.ratings import RatingFit
from models_core.training.study import Study


def learn_ranking(study: Study, ratings: RatingFit) -> tuple[Ranker, dict[str, float]]:
    """Return the ranker, and its figures on the held-out reviews."""
    study.begin("learning to rank")
    reviews, seed, draft = study.reviews, study.settings.seed, ratings.draft
    current = np.flatnonzero(study.everything.fitted)

    def taste(user: int, rows: Int64Array | None) -> Taste:
        if rows is None:
            row = draft.user(user + 1)
        else:
            row = draft.fit_user(ratings.draft_opinions.take(current[rows]))
        return taste_of(draft.rater.parameters, row, False)

    return fit_ranker(
        Builder(study.catalogue, study.scale, study.vocabulary, ratings.profiles, seed),
        Visits(reviews.users, reviews.items, reviews.ratings, ratings.bags).take(current),
        merits_of(ratings.predictor.rater.parameters, study.settings),
        Draft(
            study.seen.held_out[current], merits_of(draft.rater.parameters, study.settings), taste
        ),
        seed,
    )
