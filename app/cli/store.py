"""The store that the environment names, for the length of a command."""

from contextlib import closing
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from app.store.database import Database


def configured_database() -> "closing[Database]":
    """Open the store."""
    from app.settings import load_settings
    from app.store.database import open_database

    return closing(open_database(load_settings()))
