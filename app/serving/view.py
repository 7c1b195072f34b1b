"""All that a request needs of the store, held in memory."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Self

from sqlalchemy import Connection

from app.errors import NoModelError, UnavailableError
from app.serving.catalogue import Catalogue
from app.serving.directory import Directory
from app.serving.live_model import LiveModel
from app.store import following, keys, site
from app.store.changes import DATA_KINDS, Change, last_position
from models_core.model import Model
from models_core.reviews import Scale


@dataclass(frozen=True)
class View:
    """The store at one position. A request keeps its view, so no answer mixes two versions."""

    position: int
    scopes: Mapping[str, keys.Scope]  # by a key's digest
    scale: Scale | None
    catalogue: Catalogue
    users: Directory
    active_version: int | None
    loaded: LiveModel | None = None  # the version before, while the active one loads

    @property
    def live(self) -> LiveModel:
        """The version that answers."""
        if self.loaded:
            return self.loaded
        if self.active_version:
            raise UnavailableError(f"Model version {self.active_version} is still loading.")
        raise NoModelError("There is no model yet: import reviews, then train one.")

    @property
    def model(self) -> Model:
        """The model that answers."""
        return self.live.model

    @property
    def version(self) -> int:
        """The `model_version` of an answer."""
        return self.live.stored.version

    @property
    def loaded_version(self) -> int | None:
        """The same, for answers that need no model."""
        return self.loaded.stored.version if self.loaded else None

    @classmethod
    def read(cls, connection: Connection) -> Self:
        """Read everything but the model."""
        users = Directory()
        users.add(following.read_users(connection, 0))
        return cls(
            position=last_position(connection),
            scopes=keys.scopes_by_digest(connection),
            scale=site.scale(connection),
            catalogue=Catalogue().updated(following.read_entries(connection, 0, ())),
            users=users,
            active_version=site.active_version(connection),
        )

    def followed(self, connection: Connection) -> Self:
        """Return the view at the end of the change log, reading only what the log names."""
        changes = following.changes_from(connection, self.position)
        if self.position and not changes.pop(self.position, None):
            return self.read(connection)  # the store was restored, or out of reach for days
        if not changes:
            return self
        kinds = {change.kind for change in changes.values()}
        view = replace(self, position=max(changes))
        if "keys" in kinds:
            view = replace(view, scopes=keys.scopes_by_digest(connection))
        if "scale" in kinds:
            view = replace(view, scale=site.scale(connection))
        if "model" in kinds:
            active = site.active_version(connection)
            view = replace(view, active_version=active, loaded=view.loaded if active else None)
        if kinds.intersection(DATA_KINDS):
            self._follow_users(connection, changes.values())
        if kinds & {"item", "bulk"}:
            view = replace(view, catalogue=self._followed_catalogue(connection, changes.values()))
        if view.loaded:
            loaded = view.loaded.relabelled(connection) if "aspects" in kinds else view.loaded
            view = replace(view, loaded=loaded.followed(connection))
        return view

    def _follow_users(self, connection: Connection, changes: Collection[Change]) -> None:
        for kind, user, _ in changes:  # first, as an erased id may since have returned
            if kind == "user" and user is not None:
                self.users.remove(user)
        self.users.add(following.read_users(connection, self.users.first_new))

    def _followed_catalogue(self, connection: Connection, changes: Collection[Change]) -> Catalogue:
        changed = {item for kind, _, item in changes if kind == "item" and item is not None}
        first_new = len(self.catalogue.visible)
        return self.catalogue.updated(following.read_entries(connection, first_new, changed))
