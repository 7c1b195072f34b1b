"""The admin's one list of aspects, made from the seeds, the labels and what was learned."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field, StringConstraints
from sqlalchemy import Connection

from app.errors import InvalidError
from app.serving.requests import Body
from app.store import aspects
from models_core.aspects.seeds import MOST_ASPECTS, OTHER, STARTER_SEEDS, Seed, aspect_id
from models_core.model import Aspect

MOST_SEED_WORDS = 500

Name = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=100, pattern=r"^[^\x00-\x1f\x7f]*$"
    ),
]


class AspectSetting(Body):
    """One aspect, known by its `id` or else by its `name`. What is left out stays as it is."""

    id: Name | None = None
    name: Name | None = Field(default=None, description="A new name shows at once.")
    hidden: bool | None = Field(default=None, description="Merge it into `other`, at once.")
    seeds: Annotated[list[Name], Field(max_length=MOST_SEED_WORDS)] | None = Field(
        default=None,
        description="Words that belong to it, from the next training on. `[]` for none.",
    )


class AspectSettings(Body):
    """Aspects, each with its name and its seed words."""

    aspects: list[AspectSetting] = Field(default_factory=list, max_length=4 * MOST_ASPECTS)


class AspectChanges(AspectSettings):
    """Aspects to change or add. The others stay as they are."""

    replace: bool = Field(
        default=False, description="First drop every seed word, new name and hiding."
    )
    starter_set: Name | None = Field(
        default=None, description="First replace the seeds with this set."
    )


def read_settings(connection: Connection, learned: Sequence[Aspect]) -> AspectSettings:
    """Return the seeded aspects, then the others that the model has learned."""
    seeds, labels = (
        {seed.id: seed for seed in aspects.seeds(connection)},
        aspects.labels(connection),
    )
    names = _own_names(seeds, learned)
    return AspectSettings.model_construct(
        aspects=[
            AspectSetting.model_construct(
                id=id_,
                name=labels.names.get(id_, name),
                hidden=id_ in labels.hidden,
                seeds=list(seeds[id_].words) if id_ in seeds else [],
            )
            for id_, name in names.items()
        ]
    )


def change_settings(
    connection: Connection, learned: Sequence[Aspect], changes: AspectChanges
) -> AspectSettings:
    """Store the changes, and return the list as it now stands."""
    seeds = {seed.id: seed for seed in _starting_seeds(connection, changes)}
    discovering = not (seeds or changes.replace or changes.starter_set)
    labels = aspects.Labels({}, set()) if changes.replace else aspects.labels(connection)
    renamed, hidden = dict(labels.names), set(labels.hidden)
    for change in changes.aspects:
        own = _own_names(seeds, learned)
        id_ = _id_of(change, {id_: renamed.get(id_, name) for id_, name in own.items()})
        name = own.get(id_) or change.name or id_
        words = change.seeds if id_ in own else change.seeds or [name]
        if words:
            seeds[id_] = Seed(id_, name, tuple(dict.fromkeys(word.casefold() for word in words)))
        elif words is not None:
            seeds.pop(id_, None)
        if change.name == name:
            renamed.pop(id_, None)
        elif change.name and change.id:
            renamed[id_] = change.name
        if change.hidden is not None:
            hidden = hidden | {id_} if change.hidden else hidden - {id_}
    if discovering and seeds:  # a training that is given seeds discovers no aspects
        seeds = {a.id: Seed(a.id, a.name, a.seed_words) for a in learned if a.seed_words} | seeds
    _check(seeds, {id_: renamed.get(id_, name) for id_, name in _own_names(seeds, learned).items()})
    aspects.set_seeds(connection, list(seeds.values()))
    aspects.set_labels(connection, aspects.Labels(renamed, hidden))
    return read_settings(connection, learned)


def _starting_seeds(connection: Connection, changes: AspectChanges) -> Sequence[Seed]:
    if changes.starter_set is None:
        return [] if changes.replace else aspects.seeds(connection)
    if changes.starter_set not in STARTER_SEEDS:
        raise InvalidError(f"The starter sets are: {', '.join(STARTER_SEEDS)}.")
    return STARTER_SEEDS[changes.starter_set]


def _own_names(seeds: dict[str, Seed], learned: Sequence[Aspect]) -> dict[str, str]:
    names = {seed.id: seed.name for seed in seeds.values()}
    return names | {each.id: each.name for each in learned if each.id not in (*names, OTHER)}


def _id_of(change: AspectSetting, shown: dict[str, str]) -> str:
    if change.id is None:
        if change.name is None:
            raise InvalidError("Each aspect needs an `id` or a `name`.")
        ids = {name.casefold(): id_ for id_, name in shown.items()}
        return ids.get(change.name.casefold(), aspect_id(change.name))
    if change.id not in shown and not change.seeds:
        raise InvalidError(f"There is no aspect {change.id!r}. To add it, give it seed words.")
    return change.id


def _check(seeds: dict[str, Seed], shown: dict[str, str]) -> None:
    if len(seeds) > MOST_ASPECTS:
        raise InvalidError(f"At most {MOST_ASPECTS} aspects can have seed words.")
    uses = Counter(name.casefold() for name in shown.values())
    if OTHER in uses or OTHER in shown:
        raise InvalidError(f"The name {OTHER!r} is kept for what no aspect covers.")
    for name, count in uses.items():
        if count > 1:
            raise InvalidError(f"Two aspects would be named {name!r}.")
