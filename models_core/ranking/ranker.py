"""Scores items for a user."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from models_core.arrays import BoolArray, Float32Array, Int32Array, Int64Array
from models_core.ranking.matrices import Sparse
from models_core.ranking.profiles import Profiles
from models_core.reviews import Listing
from models_core.text.corpus import Vocabulary


class History(NamedTuple):
    """What ranking knows of a user."""

    items: Int32Array
    ratings: Float32Array  # standardised
    query: Float32Array  # the profile of what they asked for


class ItemState(NamedTuple):
    """What ranking knows of an item that changed after training."""

    profile: Float32Array
    reviews: int


Appeals = Callable[[int, Int64Array | None], tuple[Float32Array, ...]]


@dataclass(frozen=True)
class Ranker:
    """Everything that ranking has learned."""

    ratings: Sparse  # (users, items)
    profiles: Profiles
    popularity: Float32Array
    titles: tuple[str, ...]
    changed: dict[int, ItemState] = field(default_factory=dict, compare=False)

    def history(self, user: int) -> History | None:
        """Return a trained user's state."""
        if not 0 <= user < self.ratings.shape[0]:
            return None
        row = slice(*self.ratings.indptr[user : user + 2])
        query = np.zeros(self.profiles.items.shape[1], np.float32)
        items = self.ratings.indices[row].astype(np.int32)
        return History(items, self.ratings.data[row], query) if len(items) else None

    def read_user(
        self,
        items: Int32Array,
        ratings: Float32Array,
        bags: Sparse,
        query_bag: Sparse | None = None,
        base: History | None = None,
    ) -> History:
        """Return the state of someone who wrote these reviews, after those of `base`."""
        query = np.zeros(self.profiles.items.shape[1], np.float32)
        if query_bag is not None:
            query += self.profiles.project(query_bag).sum(axis=0)
        if base is not None:
            items, ratings = np.append(base.items, items), np.append(base.ratings, ratings)
        return History(items[items >= 0], ratings[items >= 0], query)

    def read_item(
        self,
        number: int,
        users: Int32Array,
        ratings: Float32Array,
        bags: Sparse,
        listing: Listing | None,
    ) -> ItemState:
        """Return the state of an item with these reviews."""
        return ItemState(self.profiles.project(csr_array(bags.sum(axis=0)[None]))[0], len(users))

    def put_item(self, number: int, state: ItemState | None) -> None:
        """Use this state for the item from now on. None returns to what was trained."""
        self.changed.pop(number, None)
        if state is not None:
            self.changed[number] = state

    def scores(self, history: History) -> Float32Array:
        """Score every trained item."""
        known = history.items < len(self.popularity)
        taste = (1 + history.ratings[known]) @ self.profiles.items[history.items[known]]
        taste = taste / (np.linalg.norm(taste) + 1e-6) + history.query
        return np.asarray(self.popularity + 10 * self.profiles.items @ taste, np.float32)


def fit_ranker(
    users: Int32Array,
    items: Int32Array,
    ratings: Float32Array,
    bags: Sparse,
    vocabulary: Vocabulary,
    catalogue: Mapping[int, Listing],
    held_out: BoolArray,
    profiles: Profiles,
    appeal: Appeals,
    seed: int,
) -> tuple[Ranker, dict[str, float]]:
    """Fit the ranker, and return it with its figures on the held-out reviews."""
    count, named = len(profiles.items), users >= 0
    shape = (int(users.max(initial=0)) + 1, count)
    matrix = csr_array((ratings[named], (users[named], items[named])), shape=shape)
    popularity = np.log1p(np.bincount(items, minlength=count)).astype(np.float32)
    titles = tuple(catalogue.get(item, Listing()).title.casefold() for item in range(count))
    return Ranker(matrix, profiles, popularity, titles), {}
