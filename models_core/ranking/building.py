"""From reviews to a ranker with the usual blend."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from models_core.arrays import Float32Array, Int32Array, Int64Array, starts_of
from models_core.ranking.audience import (
    audience_vectors,
    find_neighbours,
    fit_companions,
    reviewed_matrix,
)
from models_core.ranking.blend import USUAL_BLEND
from models_core.ranking.history import History, grades_of, pulls_of
from models_core.ranking.keywords import Index, build_index
from models_core.ranking.labels import index_labels, listing_text, read_labels
from models_core.ranking.likeness import TextSpace, fill_gaps
from models_core.ranking.links import NOTHING, Links, stacked
from models_core.ranking.matrices import Sparse, directions_of, membership
from models_core.ranking.panel import FEWEST_REVIEWS, Panel, seat_panel
from models_core.ranking.probing import Habits
from models_core.ranking.profiles import Profiles
from models_core.ranking.ranker import Ranker
from models_core.ranking.shelf import AUDIENCE, SLOTS, Merits, item_values, stock_shelf
from models_core.ranking.signals import Signal
from models_core.reviews import UNKNOWN, Listing, Scale
from models_core.text.corpus import Vocabulary


class Visits(NamedTuple):
    """Each user's newest review of each item, and all anonymous ones, oldest first."""

    users: Int32Array
    items: Int32Array
    ratings: Float32Array  # on the site's scale
    bags: Sparse

    def take(self, rows: Int64Array) -> Self:
        """Return the given rows."""
        return type(self)(self.users[rows], self.items[rows], self.ratings[rows], self.bags[rows])

    def by_user(self) -> tuple[Int64Array, Int64Array]:
        """Return the rows of named users in order of user, and where each user's start."""
        named = np.flatnonzero(self.users != UNKNOWN)
        order = named[np.argsort(self.users[named], kind="stable")]
        return order, starts_of(np.bincount(self.users[named]))


class Builder:
    """Reads a catalogue once, for rankers that know more or fewer of its reviews."""

    def __init__(
        self,
        catalogue: Sequence[Listing],
        scale: Scale,
        vocabulary: Vocabulary,
        profiles: Profiles,
        seed: int,
    ) -> None:
        self._catalogue, self.scale, self._vocabulary = catalogue, scale, vocabulary
        self._profiles, self._seed = profiles, seed
        labellings = read_labels(list(map(listing_text, catalogue)))
        self._labels = index_labels(labellings)
        self._slots = self._labels.slots(labellings)

    def build(self, visits: Visits, merits: Merits, users: Int32Array) -> Ranker:
        """Return a ranker that knows these reviews, and holds these users' histories."""
        item_count = len(self._catalogue)
        reviewed = reviewed_matrix(visits.users, visits.items, item_count)
        reviews = np.bincount(visits.items, minlength=item_count).astype(np.float32)
        counts = np.log1p(np.column_stack([reviews, reviewed.sum(axis=0)]))
        usual_signals = np.zeros(len(Signal), np.float32)
        usual_signals[[Signal.POPULARITY, Signal.REGULARS]] = reviews @ counts / reviews.sum()

        profiles = self._profiles.project(membership(visits.items, item_count) @ visits.bags)
        usual_text = directions_of(reviews @ profiles)
        # Only the directions are needed from here on: the shelf holds the items.
        space = TextSpace(self._profiles._replace(items=profiles[:0].copy()), usual_text)
        likeness = np.hstack([audience_vectors(reviewed, self._seed), space.vectors(profiles)])
        read_listings = partial(space.read_listings, self._vocabulary, self._catalogue)
        fill_gaps(likeness, self._slots, self._labels, likeness.__getitem__, read_listings)

        habits = Habits(
            find_neighbours(reviewed, self._seed),
            fit_companions(reviewed, likeness[:, AUDIENCE:]),
            self._label_shares(reviews),
        )
        index = build_index(visits.items, item_count, visits.bags, self._labels)
        panel = seat_panel(reviewed)
        kept = visits._replace(users=np.where(np.isin(visits.users, users), visits.users, UNKNOWN))
        return Ranker(
            self.scale,
            USUAL_BLEND,
            stock_shelf(item_values(likeness, counts, merits), self._slots),
            space,
            index,
            habits,
            panel,
            usual_signals,
            *self._histories(kept, index, panel),
        )

    def _histories(self, visits: Visits, index: Index, panel: Panel) -> tuple[Links, Links, Links]:
        """Return each user's grades, words and prospects."""
        order, starts = visits.by_user()
        grades, count = grades_of(visits.ratings, self.scale), len(starts) - 1
        graded = Links(starts, visits.items[order], grades[order])
        pleased = np.where(pulls_of(grades, 1.0) > 0, visits.users, UNKNOWN)
        busy = np.flatnonzero(np.diff(starts) >= FEWEST_REVIEWS)
        histories = [History(*graded.row(user), NOTHING) for user in busy.tolist()]
        found = panel.prospects([history.pulls for history in histories])
        return graded, index.of_users(pleased, count, visits.bags), stacked(found, busy, count)

    def _label_shares(self, reviews: Float32Array) -> Float32Array:
        uses = np.bincount(self._slots.ravel(), reviews.repeat(SLOTS), len(self._labels.names))
        return np.asarray((uses + 1) / (reviews.sum() + 1), np.float32)
