"""Which rating scale a file is on, and whether that is the store's."""

import numpy as np
from numpy.typing import NDArray

from models_core.reviews import Scale

Ratings = NDArray[np.float64]

USUAL_SCALES = [  # narrowest first, but for 1 to 5, which is by far the commonest
    Scale(low, high)
    for low, high in [
        *[(1.0, 5.0), (0.0, 1.0), (-1.0, 1.0), (0.0, 5.0), (-2.0, 2.0), (1.0, 10.0), (0.0, 10.0)],
        *[(1.0, 20.0), (0.0, 20.0), (0.0, 100.0), (-5.0, 5.0), (-10.0, 10.0)],
    ]
]
RARE = 0.05  # a site that rates out of 10 has far more than this share of ratings above 5
FEW = 1 / 3  # a larger share may be stray, if it lies far outside the scale
TELLING_COUNT = 10  # this many ratings in the lower half of a scale mean a smaller scale


def usual_scale(ratings: Ratings) -> Scale | None:
    """Return the first usual scale that covers the ratings, apart from a few strays."""
    return next((scale for scale in USUAL_SCALES if _covers(scale, ratings)), None)


def posted_scale(ratings: Ratings) -> Scale | None:
    """Return the scale that a first batch shows. A few ratings can show only the commonest."""
    scale = usual_scale(ratings)
    return scale if len(ratings) >= TELLING_COUNT or scale == USUAL_SCALES[0] else None


def other_scale(ratings: Ratings, out_of: float | None, stored: Scale) -> Scale | None:
    """Return the scale that the ratings seem to be on, if it is not the stored one."""
    own = usual_scale(ratings)
    if out_of:
        return None if out_of == stored.high else scale_out_of(out_of, ratings)
    if own is None or not len(ratings):
        return None
    larger = own.high > stored.high and not _covers(stored, ratings)
    smaller = in_lower_half(ratings, stored) and len(ratings) >= TELLING_COUNT
    return own if larger or smaller else None


def in_lower_half(ratings: Ratings, stored: Scale) -> bool:
    """Tell whether a usual scale of at most half the size would hold the ratings too."""
    own = usual_scale(ratings) if len(ratings) else None
    return own is not None and own.high <= stored.high / 2


def scale_out_of(top: float, ratings: Ratings) -> Scale:
    """Return the scale of ratings that are written like "7/10"."""
    return Scale(0.0 if top in (1, 100) or _has_zero(ratings) else min(1.0, top / 2), top)


def _covers(scale: Scale, ratings: Ratings) -> bool:
    outside = ratings[(ratings < scale.low) | (ratings > scale.high)]
    if scale.high < 5 or (scale.low == 1 and _has_zero(outside)):  # a 0 is a rating, not a slip
        return not len(outside)
    near = (outside >= 0) & (outside <= 2 * scale.high)
    return bool(near.sum() <= RARE * len(ratings) and len(outside) <= FEW * len(ratings))


def _has_zero(ratings: Ratings) -> bool:
    return bool(((ratings >= 0) & (ratings < 1)).any())
