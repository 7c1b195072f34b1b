"""All that ranking has learned, and the users and items that it reads afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array, UInt32Array
from models_core.ranking.blend import Blend
from models_core.ranking.history import History, Query, grades_of, pulls_of
from models_core.ranking.keywords import Index, Terms
from models_core.ranking.labels import listing_text, read_labels
from models_core.ranking.likeness import TextSpace, fill_gaps
from models_core.ranking.links import NOTHING, Links, Weighted
from models_core.ranking.matrices import Sparse, directions_of, membership
from models_core.ranking.panel import Panel
from models_core.ranking.probing import Habits, Seeker, Stock
from models_core.ranking.shelf import AUDIENCE, SLOTS, Merits, Shelf, item_values
from models_core.ranking.shortlist import Sketches, sketch
from models_core.reviews import UNKNOWN, Listing, Scale
from models_core.text.corpus import Vocabulary

__all__ = ["History", "ItemState", "Ranker"]

_QUERY_LABEL_WEIGHT = 0.15  # a request describes what is wanted more often than it names it
_MOST_REVIEWERS = 200  # the newest, whose other items give a new item its audience


class ItemState(NamedTuple):
    """An item that changed after training."""

    values: Float32Array  # its row on the shelf
    labels: UInt32Array
    terms: Terms


@dataclass
class _Overlay:
    """One thread writes while others read, so the shelf grows by swapping in a new one."""

    shelf: Shelf | None = None


@dataclass(frozen=True)
class Ranker:
    """Ratings in and out are on the site's scale."""

    scale: Scale
    blend: Blend
    trained: Shelf
    space: TextSpace
    index: Index
    habits: Habits
    panel: Panel
    usual_signals: Float32Array  # of the average review's item, to tell what is worth a reason
    grades: Links  # each user's items
    words: Links  # each user's particular words
    prospects: Links  # of each user with a long history
    _overlay: _Overlay = field(default_factory=_Overlay, compare=False)

    @property
    def shelf(self) -> Shelf:
        """Every item, as it is now."""
        return self._overlay.shelf or self.trained

    def history(self, user: int) -> History | None:
        """Return a user's history as it was in training, if they had one."""
        items, grades = self.grades.row(user)
        if not len(items):
            return None
        return History(items, grades, self.words.row(user), self.prospects.row(user))

    @property
    def stock(self) -> Stock:
        """What kernels need of it, as it is now."""
        return Stock(self.shelf, self.habits, self.index.items, self.usual_signals, self._sketches)

    @cached_property
    def _sketches(self) -> Sketches:
        return sketch(self.trained, self.index.labels.items)

    def seeker(self, history: History) -> Seeker:
        """Return what kernels need of someone."""
        items, grades, words, prospects, own_text, query = history
        query_text = matches = nothing = NOTHING.weights
        if query:
            query_text = query.text
            matches = self.index.match(query.terms, len(self.shelf.codes), _QUERY_LABEL_WEIGHT)
        texts = nothing if own_text is None else own_text, query_text
        return Seeker(Weighted(items, grades), history.brevity, words, prospects, *texts, matches)

    def read_query(self, text: str, vocabulary: Vocabulary) -> Query:
        """Read what someone is looking for."""
        bag = vocabulary.encode([text]).bags(len(vocabulary))
        words = Weighted(bag.indices.astype(np.int32), np.ones(bag.nnz, np.float32))
        return Query(Terms(words, read_labels([text])[0]), self.space.read(bag)[0])

    def read_user(
        self, items: Int32Array, ratings: Float32Array, bags: Sparse, base: History | None = None
    ) -> History:
        """Return the history of someone who wrote these reviews, after those of `base`."""
        if base is not None and not len(items):
            return base
        grades = grades_of(ratings, self.scale)
        pulls = pulls_of(grades, 1.0)
        words = self.index.of_users(np.where(pulls > 0, 0, UNKNOWN), 1, bags).row(0)
        untrained = np.flatnonzero((items == UNKNOWN) | (items >= len(self.trained.codes)))
        text = None
        if len(untrained):
            text = pulls[untrained] @ self.space.read(bags[untrained]) / np.float32(len(items))
        history = History(items[items != UNKNOWN], grades[items != UNKNOWN], words, text=text)
        history = history if base is None else base.then(history)
        return history._replace(prospects=self.panel.prospects([history.pulls])[0])

    def read_item(
        self,
        number: int,
        users: Int32Array,
        bags: Sparse,
        listing: Listing,
        merits: Merits,
        vocabulary: Vocabulary,
    ) -> ItemState:
        """Return the state of an item that these users reviewed in these words."""
        others = [self.grades.row(user).targets for user in users[users != UNKNOWN].tolist()]
        others = [rest for items in others if len(rest := items[items != number])]
        all_words = membership(np.zeros_like(users), 1) @ bags
        likeness = np.hstack([self._audience(number, others), self.space.read(all_words)])
        labellings = read_labels([listing_text(listing)])
        slots = self.index.labels.slots(labellings)
        read = partial(self.space.read_listings, vocabulary, [listing])
        fill_gaps(likeness, slots, self.index.labels, self.trained.likeness, read)
        counts = np.log1p([[len(users), len(others)]], dtype=np.float32)
        terms = Terms(self.index.of_item(bags), labellings[0])
        return ItemState(item_values(likeness, counts, merits)[0], slots[0], terms)

    def put_item(self, number: int, state: ItemState | None) -> None:
        """Use this state for the item from now on. None forgets the item."""
        self._sketches.stale[number : number + 1] = True
        shelf = self.shelf
        # The trained shelf stays as it is, so that reading an item never depends on earlier puts.
        if shelf is self.trained or number >= len(shelf.codes):
            shelf = shelf.extended(number + 1)
        if state is None:
            shelf.write(number, np.zeros_like(shelf.steps), np.zeros(SLOTS, np.uint32))
        else:
            shelf.write(number, state.values, state.labels)
        self._overlay.shelf = shelf
        self.index.put(number, state.terms if state else None)

    def _audience(self, number: int, others: Sequence[Int32Array]) -> Float32Array:
        """Keep what training found. A new item takes after what else its reviewers reviewed."""
        if len(self.habits.neighbours.row(number).targets):
            return self.trained.likeness(np.array([number], np.int32))[:, :AUDIENCE]
        total, newest = np.zeros((1, AUDIENCE), np.float32), others[-_MOST_REVIEWERS:]
        for items in newest:
            total += directions_of(self.trained.likeness(items)[:, :AUDIENCE].sum(axis=0))
        return total / np.float32(max(len(newest), 1))
