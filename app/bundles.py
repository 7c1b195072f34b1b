"""Bundles between the database, which holds the truth, and a cache on this host's disk.

In the database a bundle is one uncompressed ZIP file in chunks. On disk it is a folder named after
that file's SHA-256, so a restored or different database can never be served a stale one.
"""

import fcntl
import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, TYPE_CHECKING
from zipfile import ZipFile, ZipInfo

from app.errors import ConflictError, UnavailableError
from app.store import models
from app.store.database import Database

if TYPE_CHECKING:
    from models_core.model import Model


class DamagedBundleError(ConflictError):
    """A stored bundle is not what its training wrote."""

    problem = "damaged-bundle"


def load_model(database: Database, version: int) -> "Model":
    """Return a version, verified and memory-mapped."""
    from models_core.bundle import BundleError, read_bundle  # imports numba, which is slow

    with database.read() as connection:
        digest = models.get_model(connection, version).digest
    with _cache(database) as cache:
        with suppress(BundleError):
            return read_bundle(cache / digest)
        shutil.rmtree(cache / digest, ignore_errors=True)
        with _fetched(database, version) as archive:
            ZipFile(archive).extractall(cache / digest)
        try:
            return read_bundle(cache / digest)
        except BundleError as error:
            raise UnavailableError(f"Model version {version} cannot be used: {error}.") from error


def activate_verified(database: Database, version: int) -> None:
    """Activate a version once its stored bundle has proved whole."""
    with _fetched(database, version), database.write() as connection:
        models.activate(connection, version)


@contextmanager
def archived(model: "Model") -> Iterator[IO[bytes]]:
    """Yield a model as the file that the database stores. Equal models give equal files."""
    from models_core.bundle import write_bundle

    with TemporaryDirectory() as folder, TemporaryFile() as archive:
        write_bundle(model, Path(folder))
        with ZipFile(archive, "w") as entries:
            for path in sorted(Path(folder).iterdir()):
                undated = ZipInfo(path.name)
                with path.open("rb") as file, entries.open(undated, "w", force_zip64=True) as entry:
                    shutil.copyfileobj(file, entry)
        archive.seek(0)
        yield archive


def prune_cache(database: Database) -> None:
    """Delete the folders of versions that the database no longer has."""
    with _cache(database) as cache:
        with database.read() as connection:
            digests = {model.digest for model in models.list_models(connection)}
        for folder in cache.glob("[0-9a-f]" * 64):
            if folder.name not in digests:
                shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _cache(database: Database) -> Iterator[Path]:
    """Yield the cache. A host's processes take turns, so only one of them fetches a bundle."""
    database.settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = database.settings.data_dir / "bundles"
    folder.mkdir(exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder


@contextmanager
def _fetched(database: Database, version: int) -> Iterator[IO[bytes]]:
    """Yield a stored bundle. A damaged one is withdrawn, so every process leaves it alike."""
    with TemporaryFile() as archive:
        found = hashlib.sha256()
        with database.read() as connection:
            expected = models.get_model(connection, version).digest
            for chunk in models.read_chunks(connection, version):
                found.update(chunk)
                archive.write(chunk)
        if found.hexdigest() != expected:
            with database.write() as connection:
                models.withdraw(connection, version)
            raise DamagedBundleError(f"Model version {version} is damaged, and was withdrawn.")
        yield archive
