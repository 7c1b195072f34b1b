"""Aspects: their words for everyone, their names and seeds for the admin."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.api.access import Admin, Public
from app.api.routing import guarded_router
from app.serving.aspect_settings import (
    AspectChanges,
    AspectSettings,
    change_settings,
    read_settings,
)
from app.serving.view import View
from models_core import model
from models_core.aspects.seeds import STARTER_SEEDS

router = guarded_router("aspects")


@dataclass(slots=True)
class Aspect:
    """The words that name an aspect, praise it and fault it. The `id` outlives the `name`."""

    id: str
    name: str
    topic_words: Sequence[str]
    praise_words: Sequence[str]
    complaint_words: Sequence[str]


@dataclass(slots=True)
class Aspects:
    """The shown aspects, and the words that belong to none."""

    aspects: list[Aspect]
    background_words: Sequence[str]
    praise_words: Sequence[str]
    complaint_words: Sequence[str]
    model_version: int


@dataclass(slots=True)
class StarterSets:
    """By set, then by aspect, the seed words."""

    starter_sets: dict[str, dict[str, Sequence[str]]]


@router.get("/aspects")
async def list_aspects(call: Public) -> Aspects:
    """What the model has learned that reviewers talk about."""
    general = call.view.model.general_words
    aspects = [
        Aspect(each.id, each.name, each.topic_words, each.praise_words, each.complaint_words)
        for each in call.view.model.aspects
    ]
    return Aspects(
        aspects, general.background, general.praise, general.complaint, call.view.version
    )


@router.get("/admin/aspects")
async def get_aspect_settings(call: Admin) -> AspectSettings:
    """Every aspect's name and seed words, hidden ones too."""
    return await call.service.read(read_settings, _learned(call.view))


@router.put("/admin/aspects")
async def put_aspect_settings(changes: AspectChanges, call: Admin) -> AspectSettings:
    """Rename and hide aspects at once, and seed them for the next training."""
    return await call.service.write(change_settings, _learned(call.view), changes)


@router.get("/admin/aspects/starter-sets")
async def list_starter_sets(_: Admin) -> StarterSets:
    """Seed words for common kinds of site."""
    sets = STARTER_SEEDS.items()
    return StarterSets({name: {seed.name: seed.words for seed in seeds} for name, seeds in sets})


def _learned(view: View) -> Sequence[model.Aspect]:
    return view.live.trained.learned_aspects if view.active_version else ()
