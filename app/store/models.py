"""Model versions, their bundles in chunks, and which one is active."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from app.errors import ConflictError, NotFoundError
from app.store import site
from app.store.changes import Change, log_changes
from app.store.tables import model_chunks, models, now

_WHOLE = models.c.digest.is_not(None)


@dataclass(frozen=True)
class ModelVersion:
    """A row of the models table."""

    version: int
    job_id: int
    digest: str
    size: int
    settings: dict[str, Any]
    figures: dict[str, float]
    objection: str | None
    reviews: int
    trained_through: int
    folded_through: int
    created_at: datetime
    activated_at: datetime | None


def list_models(connection: sa.Connection) -> list[ModelVersion]:
    """Return the stored versions, newest first."""
    query = models.select().where(_WHOLE).order_by(models.c.version.desc())
    return [ModelVersion(**row._asdict()) for row in connection.execute(query)]


def get_model(connection: sa.Connection, version: int) -> ModelVersion:
    """Return one version."""
    for model in list_models(connection):
        if model.version == version:
            return model
    raise NotFoundError(f"There is no model version {version}.")


def previous_version(connection: sa.Connection) -> int | None:
    """Return the version that was active before the present one."""
    active = site.active_version(connection)
    served = [(model.activated_at, model.version) for model in list_models(connection)]
    others = [(when, version) for when, version in served if when and version != active]
    return max(others)[1] if others else None


def rollback_version(connection: sa.Connection) -> int:
    """Return the newest version that has served and is older than the active one."""
    active = site.active_version(connection) or 0
    for model in list_models(connection):
        if model.activated_at and model.version < active:
            return model.version
    raise ConflictError("There is no earlier version to go back to.")


def is_pinned(connection: sa.Connection) -> bool:
    """Say whether the active version stays so when a new one is trained."""
    return bool(site.get(connection, "pinned"))


def activate(connection: sa.Connection, version: int) -> None:
    """Make a version serve. Going back pins it, and going forward to the newest lifts the pin."""
    get_model(connection, version)
    going_back = version < (site.active_version(connection) or 0)
    newest = version == list_models(connection)[0].version
    site.put(connection, "pinned", going_back or (is_pinned(connection) and not newest))
    _set_active(connection, version)


def unpin(connection: sa.Connection) -> None:
    """Let the next model that passes the gate activate by itself."""
    site.put(connection, "pinned", False)


def begin_model(connection: sa.Connection, *, trained_through: int, **description: object) -> int:
    """Number a new version. Nothing sees it until `finish_model`."""
    connection.execute(models.delete().where(~_WHOLE))  # left by a worker that died
    positions = {"trained_through": trained_through, "folded_through": trained_through}
    row = models.insert().values(size=0, **positions, **description)
    version: int = connection.execute(row.returning(models.c.version)).scalar_one()
    return version


def add_chunk(connection: sa.Connection, version: int, part: int, data: bytes) -> None:
    """Store one piece of a bundle."""
    connection.execute(model_chunks.insert().values(version=version, part=part, data=data))


def finish_model(connection: sa.Connection, version: int, *, digest: str, size: int) -> None:
    """Publish a version, and activate it unless the gate objects or another is pinned."""
    this = models.update().where(models.c.version == version)
    connection.execute(this.values(digest=digest, size=size))
    if not (get_model(connection, version).objection or is_pinned(connection)):
        _set_active(connection, version)


def read_chunks(connection: sa.Connection, version: int) -> Iterator[bytes]:
    """Yield a bundle's pieces in order, holding one at a time."""
    of_version = model_chunks.c.version == version
    parts = sa.select(model_chunks.c.part).where(of_version).order_by(model_chunks.c.part)
    for part in connection.scalars(parts).all():
        chunk = sa.select(model_chunks.c.data).where(of_version, model_chunks.c.part == part)
        yield connection.execute(chunk).scalar_one()


def withdraw(connection: sa.Connection, version: int) -> None:
    """Take a damaged version out of use. If it is active, the one before it serves again."""
    connection.execute(models.update().where(models.c.version == version).values(digest=None))
    if site.active_version(connection) == version:
        unpin(connection)
        _set_active(connection, previous_version(connection))


def prune_models(connection: sa.Connection, keep: int) -> None:
    """Delete all but the newest versions, the active one and the one before it."""
    versions = [model.version for model in list_models(connection)]
    needed = {site.active_version(connection), previous_version(connection)}
    if old := set(versions[keep:]) - needed:
        connection.execute(models.delete().where(models.c.version.in_(old)))


def _set_active(connection: sa.Connection, version: int | None) -> None:
    site.put(connection, "active_version", version)
    this = models.update().where(models.c.version == version)
    connection.execute(this.values(activated_at=now()))
    log_changes(connection, [Change("model")])
