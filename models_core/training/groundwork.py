"""What the text says of users and items, given which ratings may be seen.

Training lays it twice: without the held-out reviews, to make its choices, and then with them.
"""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array
from models_core.aspects.passages import Passages
from models_core.aspects.standing import Calibration, Reviewed, calibrate
from models_core.jmars.describing import Describer, fit_describer, who_reviewed_what
from models_core.jmars.fitting import Rater
from models_core.jmars.objective import Link
from models_core.jmars.traits import Traits
from models_core.observations import Observations
from models_core.predictor import Predictor
from models_core.ranking.matrices import Sparse, product


class Groundwork(NamedTuple):
    """Arrays by item have a row for each item row."""

    seen: Observations
    reviews: Reviewed
    calibration: Calibration
    leads: Float32Array
    offsets: Float32Array
    describer: Describer
    texts: Float32Array
    company: Float32Array
    traits: tuple[Traits, Traits]  # of the users and of the items

    def predictor(self, rater: Rater, link: Link, precision: float) -> Predictor:
        """Wrap up a rating model that was fitted on this."""
        counts: Float32Array = self.reviews.by_item.sum(axis=1)
        rarity = np.asarray((counts > 0) / np.maximum(counts, 1), np.float32)
        return Predictor(rater, link, precision, self.describer, self.texts, self.company, rarity)


def lay_groundwork(
    seen: Observations,
    passages: Passages,
    marks: Float32Array,
    profiles: Float32Array,
    labels: Sparse,
) -> Groundwork:
    """`profiles` are by item number, and `labels` by item row."""
    item_rows = labels.shape[0]
    reviews = Reviewed(passages, seen.ratings, seen.by_item(item_rows), marks)
    reviewed = who_reviewed_what(seen, item_rows)
    profiles = np.vstack([np.zeros_like(profiles[:1]), profiles])
    describer = fit_describer(reviews, reviewed, profiles, labels)
    texts = describer.texts(profiles)
    company = describer.company(reviewed, texts)
    traits = (
        describer.users(product(reviewed, texts), reviewed.sum(axis=1)),
        describer.items(reviews, texts, company, labels),
    )

    calibration = calibrate(reviews, seen.items, texts)
    leads = calibration.item_leads(reviews, texts)
    offsets = calibration.item_offsets(reviews, leads)
    return Groundwork(seen, reviews, calibration, leads, offsets, describer, texts, company, traits)
