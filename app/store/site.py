"""What holds for the whole site, as named JSON values."""

from typing import Any, Literal

import sqlalchemy as sa

from app.store.tables import site
from models_core.reviews import Scale

Name = Literal["scale", "active_version", "pinned", "seeds", "aspect_labels"]


def get(connection: sa.Connection, name: Name) -> Any:
    """Return a value, or None if it was never set."""
    return connection.scalar(sa.select(site.c.value).where(site.c.name == name))


def put(connection: sa.Connection, name: Name, value: object) -> None:
    """Set a value."""
    connection.execute(site.delete().where(site.c.name == name))
    connection.execute(site.insert().values(name=name, value=value))


def active_version(connection: sa.Connection) -> int | None:
    """Return the version of the model that should be serving."""
    version: int | None = get(connection, "active_version")
    return version


def scale(connection: sa.Connection) -> Scale | None:
    """Return the rating scale, once the first import or an admin has set it."""
    ends = get(connection, "scale")
    return Scale(*ends) if ends else None


def widen_scale(connection: sa.Connection, wanted: Scale) -> Scale:
    """Set the scale, or stretch it to cover `wanted`. It never narrows: ratings depend on it."""
    held = scale(connection) or wanted
    widened = Scale(float(min(held.low, wanted.low)), float(max(held.high, wanted.high)))
    put(connection, "scale", widened)
    return widened
