"""Makes sure that a service has an admin key. There is no default one."""

from pathlib import Path
from typing import NamedTuple

from app.errors import InvalidError
from app.store.database import Database
from app.store.keys import create_key, digest, scopes_by_digest


class AdminKey(NamedTuple):
    """A secret with the admin scope, and the file that keeps it if it was generated."""

    secret: str
    file: Path | None


def admin_key(database: Database) -> AdminKey | None:
    """Return the key that is set or was generated, or None if only stored digests are known.

    With none at all, embedded mode makes one and production refuses to start.
    """
    settings = database.settings
    if settings.admin_key:
        return AdminKey(settings.admin_key, None)
    file = settings.data_dir / "admin.key"
    with database.write() as connection:
        scopes = scopes_by_digest(connection)
        if file.exists() and digest(secret := file.read_text().strip()) in scopes:
            return AdminKey(secret, file)
        if "admin" in scopes.values():
            return None
        if not settings.embedded:
            raise InvalidError(
                "There is no admin key: set JMARS_ADMIN_KEY, "
                "or run `jmars keys create NAME --scope admin`."
            )
        _, secret = create_key(connection, file.name, "admin")
        file.unlink(missing_ok=True)
        file.touch(mode=0o600, exist_ok=False)
        file.write_text(secret + "\n")
    return AdminKey(secret, file)
