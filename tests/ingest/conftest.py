from contextlib import closing

import pytest

from app.ingest.importing import store_intake
from app.ingest.options import ImportOptions
from app.settings import Settings
from app.store.database import open_database
from tests.ingest.files import intake_of


@pytest.fixture
def load():
    """Import a file's content into a store."""

    def run(database, content, **options):
        return store_intake(database, intake_of(content, **options), ImportOptions(**options))

    return run


@pytest.fixture
def other_database(tmp_path):
    """A second empty store, to compare with."""
    with closing(open_database(Settings(data_dir=tmp_path / "other"))) as database:
        yield database
