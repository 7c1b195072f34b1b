"""What the text says of users and items, given which ratings may be seen.

Training lays it twice: without the held-out reviews, to make its choices, and then with them.
"""

from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array
from models_core.aspects.passages import Passages
from models_core.aspects.standing import Calibration, Reviewed, calibrate
from models_core.jmars.fitting import Rater
from models_core.jmars.objective import Link
from models_core.jmars.traits import Describer, Links, Traits, fit_describer
from models_core.observations import Observations
from models_core.predictor import Predictor, undertones
from models_core.ranking.matrices import Sparse


class Groundwork(NamedTuple):
    """Arrays by item have a row for each item row."""

    seen: Observations
    reviews: Reviewed
    calibration: Calibration
    leads: Float32Array
    offsets: Float32Array
    describer: Describer
    usual_implied: Float32Array
    undertones: Float32Array  # of each review
    texts: Float32Array
    company: Float32Array
    traits: tuple[Traits, Traits]  # of the users and of the items

    def predictor(self, rater: Rater, link: Link, precision: float) -> Predictor:
        """Wrap up a rating model that was fitted on this."""
        return Predictor(
            rater, link, precision, self.describer, self.usual_implied, self.texts, self.company
        )


def lay_groundwork(
    seen: Observations,
    passages: Passages,
    marks: Float32Array,
    profiles: Float32Array,
    labels: Sparse,
) -> Groundwork:
    """`profiles` are by item number, and `labels` by item row."""
    item_rows, fitted = labels.shape[0], seen.fitted
    reviews = Reviewed(passages, seen.ratings, seen.by_item(item_rows), marks)
    calibration = calibrate(reviews, seen.items)
    leads = calibration.item_leads(reviews)

    powers = np.vander(seen.ratings[fitted], 3)
    usual_implied = np.linalg.lstsq(powers, passages.implied_ratings[fitted])[0].astype(np.float32)
    warmth = undertones(passages, seen.ratings, usual_implied)
    by_user = Links(seen.users[fitted], seen.items[fitted], warmth[fitted], seen.users.max() + 1)
    by_item = by_user._replace(rows=by_user.others, others=by_user.rows, count=item_rows)
    profiles = np.vstack([np.zeros_like(profiles[:1]), profiles])
    describer = fit_describer(by_user, profiles, labels)
    texts = describer.texts(profiles)
    company = describer.company(by_user, texts)
    return Groundwork(
        seen,
        reviews,
        calibration,
        leads,
        calibration.item_offsets(reviews, leads),
        describer,
        usual_implied,
        warmth,
        texts,
        company,
        traits=(
            describer.users(by_user, texts),
            describer.items(by_item, texts, company, labels),
        ),
    )
