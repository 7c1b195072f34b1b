"""SVR-O and SVR-A (section 4.4 of the manual): a ridge regression per aspect, through the link."""

import numpy as np

from models_core.arrays import Float64Array
from models_core.lrr.documents import Documents
from models_core.lrr.fitting import MANUAL, Settings, blank_model
from models_core.lrr.links import LINKS
from models_core.lrr.model import STARS, Regression, rescale
from models_core.lrr.reading import Evidence
from models_core.lrr.word_weights import LexiconFit, Penalty
from models_core.reviews import Scale

BASELINE = MANUAL._replace(penalty=Penalty(1.0))


def fit_baseline(
    documents: Documents, targets: Float64Array, settings: Settings = BASELINE, scale: Scale = STARS
) -> Regression:
    """Fit SVR-O to a column of overall ratings, or SVR-A to one of marks for each aspect.

    A target of NaN is left out.
    """
    stars = rescale(targets, scale, STARS)
    model = blank_model(documents, stars[~np.isnan(stars)], settings)

    def loss(ratings: Float64Array) -> tuple[float, Float64Array]:
        errors = np.nan_to_num(ratings - stars)
        return float(np.sum(errors**2)), 2 * errors

    evidence = Evidence(documents, model.reading, model.affinities)
    search = LexiconFit(evidence, LINKS[model.reading.link], settings.penalty)
    return model._replace(lexicon=search.run(loss, model.lexicon, settings.beta), scale=scale)
