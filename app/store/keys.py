"""API keys. Only a digest is stored, so a copy of the database opens nothing."""

import hashlib
import secrets
from datetime import datetime
from typing import Literal, NamedTuple

import sqlalchemy as sa

from app.errors import InvalidError, NotFoundError
from app.store.changes import Change, log_changes
from app.store.tables import keys, now

Scope = Literal["public", "read", "write", "admin", "metrics"]

LONGEST_NAME = 100
_GRANTS: dict[Scope, tuple[Scope, ...]] = {
    "public": ("public",),
    "read": ("public", "read"),
    "write": ("public", "read", "write"),
    "admin": ("public", "read", "write", "admin", "metrics"),
    "metrics": ("metrics",),
}


class Key(NamedTuple):
    """What can be shown of a key after its creation."""

    id: int
    name: str
    scope: Scope
    created_at: datetime
    revoked_at: datetime | None


_SHOWN = [keys.c[field] for field in Key._fields]


def allows(held: Scope, needed: Scope) -> bool:
    """Say whether a key of one scope may do what needs another."""
    return needed in _GRANTS[held]


def digest(secret: str) -> str:
    """Hash a secret. Keys are looked up by this, so the time taken tells nothing of any secret.

    A slow hash would add nothing: 256 random bits cannot be guessed.
    """
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()


def create_key(connection: sa.Connection, name: str, scope: Scope) -> tuple[Key, str]:
    """Make a key, and return it with its secret, which cannot be had again."""
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise InvalidError(f"A key's name is 1 to {LONGEST_NAME} printable characters.")
    secret = f"jmars_{scope}_{secrets.token_urlsafe(32)}"
    new = keys.insert().values(name=name, scope=scope, digest=digest(secret))
    key = Key(*connection.execute(new.returning(*_SHOWN)).one())
    log_changes(connection, [Change("keys")])
    return key, secret


def list_keys(connection: sa.Connection) -> list[Key]:
    """Return every key, revoked ones too, oldest first."""
    return [Key(*row) for row in connection.execute(sa.select(*_SHOWN).order_by(keys.c.id))]


def revoke_key(connection: sa.Connection, key_id: int) -> None:
    """Stop a key from working."""
    if key_id not in (key.id for key in list_keys(connection)):
        raise NotFoundError(f"There is no key {key_id}.")
    live = keys.update().where(keys.c.id == key_id, keys.c.revoked_at.is_(None))
    connection.execute(live.values(revoked_at=now()))
    log_changes(connection, [Change("keys")])


def scopes_by_digest(connection: sa.Connection) -> dict[str, Scope]:
    """Return the keys that work."""
    live = sa.select(keys.c.digest, keys.c.scope).where(keys.c.revoked_at.is_(None))
    return {row.digest: row.scope for row in connection.execute(live)}
