"""The training job: from the store's reviews to a stored, and usually active, model."""

import hashlib
import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from app.bundles import archived, load_model
from app.errors import ConflictError, JmarsError
from app.store import models, site
from app.store.changes import last_position
from app.store.corpus import read_catalogue, read_reviews
from app.store.database import Database
from models_core.aspects.seeds import Seed
from models_core.model import Aspect, Model
from models_core.training import Progress, TrainingSettings, train
from worker.attempt import Attempt

CHUNK_BYTES = 4 * 1024**2
"""Each chunk is a transaction of its own, short enough for other writers not to notice."""

READ, TRAINED = 0.02, 0.97  # how far the whole job has got by then


def run(attempt: Attempt) -> dict[str, Any]:
    """Train, and say what became of the model."""
    with attempt.database.read() as connection:  # a worker may have died just after storing it
        stored = [m.version for m in models.list_models(connection) if m.job_id == attempt.job.id]
    version = stored[0] if stored else _train(attempt)
    with attempt.database.read() as connection:
        model = models.get_model(connection, version)
    return {
        "version": version,
        "activated": model.activated_at is not None,
        "objection": model.objection,
    }


def _train(attempt: Attempt) -> int:
    attempt.report("reading reviews", 0)
    with attempt.database.read() as connection:
        position = last_position(connection)
        reviews = read_reviews(connection)
        catalogue = read_catalogue(connection)
        scale = site.scale(connection)
        active = site.active_version(connection)
    if not len(reviews) or scale is None:
        raise ConflictError("There are no reviews to learn from: import some first.")

    def report(progress: Progress) -> None:
        attempt.report(progress.phase, READ + (TRAINED - READ) * progress.fraction, progress.loss)

    payload = dict(attempt.job.payload)
    seeds = tuple(Seed(id_, name, tuple(words)) for id_, name, words in payload.pop("seeds"))
    settings = TrainingSettings(seeds=seeds, **payload)
    previous = _learned_aspects(attempt.database, active)
    model = train(reviews, catalogue, scale, settings, previous=previous, report=report)

    attempt.report("storing the model", TRAINED)
    with attempt.write() as connection:
        version = models.begin_model(
            connection,
            job_id=attempt.job.id,
            settings=payload,
            figures={name: float(x) for name, x in model.figures.items() if math.isfinite(x)},
            objection=model.objection(),
            reviews=len(reviews),
            trained_through=position,
        )
    _store(attempt, version, model)
    return version


def _learned_aspects(database: Database, version: int | None) -> Sequence[Aspect]:
    """Return the aspects whose ids and names the next model should keep."""
    with suppress(JmarsError):  # training anew is the way out of an unusable bundle
        return load_model(database, version).learned_aspects if version else ()
    return ()


def _store(attempt: Attempt, version: int, model: Model) -> None:
    digest = hashlib.sha256()
    with archived(model) as archive:
        for part, chunk in enumerate(iter(partial(archive.read, CHUNK_BYTES), b"")):
            digest.update(chunk)
            with attempt.write() as connection:
                models.add_chunk(connection, version, part, chunk)
        with attempt.write() as connection:
            models.finish_model(connection, version, digest=digest.hexdigest(), size=archive.tell())
            models.prune_models(connection, attempt.database.settings.keep_models)
