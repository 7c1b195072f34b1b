"""One version in memory: its bundle, and the overlay of what has been folded in since."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from sqlalchemy import Connection

from app.bundles import load_model
from app.store import aspects, folded, models
from app.store.changes import last_position
from app.store.database import Database
from app.store.following import reviewed_since
from models_core.arrays import Int64Array
from models_core.bundle import unpack
from models_core.model import Item, Model, User
from models_core.warm_up import warm_up


@dataclass(frozen=True)
class LiveModel:
    """A version as of one position of the change log. Its overlay alone moves on in place."""

    stored: models.ModelVersion
    trained: Model
    model: Model  # the same, with the admin's labels
    labels: aspects.Labels
    position: int
    folded_through: int
    unfolded: Int64Array  # rows of user, item and position: reviews that the overlay may lack

    @classmethod
    def load(cls, database: Database, version: int) -> Self:
        """Return a version that is warm and up to date."""
        model = load_model(database, version)
        warm_up(model)
        with database.read() as connection:
            stored = models.get_model(connection, version)
            unlabelled, no_reviews = aspects.Labels({}, set()), np.empty((0, 3), np.int64)
            bare = cls(stored, model, model, unlabelled, 0, 0, no_reviews)
            return bare.followed(connection).relabelled(connection)

    def followed(self, connection: Connection) -> Self:
        """Take in the states and reviews that were written since."""
        version, model = self.stored.version, self.trained
        for item, state in folded.states_since(connection, version, self.position, "item"):
            model.put_item(item, None if state is None else unpack(Item, state))
        for user, state in folded.states_since(connection, version, self.position, "user"):
            model.put_user(user, None if state is None else unpack(User, state))
        through = max(self.folded_through, folded.folded_through(connection, version))
        still_waiting = self.unfolded[self.unfolded[:, 2] > through]
        new = reviewed_since(connection, max(through, self.position))
        return replace(
            self,
            position=last_position(connection),
            folded_through=through,
            unfolded=np.concatenate([still_waiting, new]),
        )

    def relabelled(self, connection: Connection) -> Self:
        """Show the aspects as the admin now wants them."""
        if (labels := aspects.labels(connection)) == self.labels:
            return self
        return replace(self, labels=labels, model=self.trained.relabelled(*labels))

    def just_reviewed(self, user: int) -> Int64Array:
        """Return the items that a user has reviewed and that their state may not yet hold."""
        items: Int64Array = self.unfolded[self.unfolded[:, 0] == user, 1]
        return items
