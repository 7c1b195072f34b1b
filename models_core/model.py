"""A trained model, and the overlay of users and items that were folded in since."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from models_core.arrays import Float32Array, Int32Array
from models_core.aspects.anomalies import Anomalies
from models_core.aspects.digest import Digests
from models_core.aspects.seeds import OTHER
from models_core.aspects.words import Aspect, GeneralWords
from models_core.gate import objection
from models_core.jmars.fitting import Row
from models_core.observations import Standard
from models_core.predictor import Predictor
from models_core.ranking.ranker import History, ItemState, Ranker
from models_core.reader import Reader
from models_core.reviews import Scale
from models_core.text.corpus import Vocabulary
from models_core.training_settings import TrainingSettings

__all__ = ["Aspect", "Item", "Model", "User"]


class User(NamedTuple):
    """A known user or a visitor."""

    row: Row
    history: History
    asked: bool = False  # they said which aspects matter, rather than having it inferred


class Item(NamedTuple):
    """An item that was folded in."""

    row: Row
    offsets: Float32Array
    text: Float32Array
    digests: Digests  # its own are in row 1
    ranking: ItemState


@dataclass
class _Overlay:
    """One thread writes it while others read, so arrays grow by swapping in a new predictor."""

    predictor: Predictor | None = None
    histories: dict[int, History | None] = field(default_factory=dict)
    digests: dict[int, Digests | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Model:
    """Users, items and reviews are known only by the store's numbers."""

    scale: Scale
    standard: Standard
    settings: TrainingSettings
    figures: dict[str, float]  # on the validation split, beside the baselines'
    reader: Reader
    trained: Predictor
    ranker: Ranker
    digests: Digests
    learned_aspects: tuple[Aspect, ...]
    general_words: GeneralWords
    anomalies: Anomalies
    names: Mapping[str, str] = field(default_factory=dict, compare=False)
    hidden: Set[str] = field(default=frozenset(), compare=False)
    _overlay: _Overlay = field(default_factory=_Overlay, compare=False)

    @property
    def vocabulary(self) -> Vocabulary:
        """The words that the model knows."""
        return self.reader.vocabulary

    @property
    def predictor(self) -> Predictor:
        """The rating model, with everything that has been folded in."""
        return self._overlay.predictor or self.trained

    @cached_property
    def aspects(self) -> tuple[Aspect, ...]:
        """The aspects as they are shown, `other` last."""
        learned = {aspect.id: aspect for aspect in self.learned_aspects}
        other = learned.pop(OTHER, Aspect(OTHER, OTHER))
        shown = (aspect for aspect in learned.values() if aspect.id not in self.hidden)
        return (*(a._replace(name=self.names.get(a.id, a.name)) for a in shown), other)

    @cached_property
    def shown_as(self) -> Int32Array:
        """The place in `aspects` of each learned aspect."""
        places = {aspect.id: place for place, aspect in enumerate(self.aspects)}
        return np.array([places.get(a.id, places[OTHER]) for a in self.learned_aspects], np.int32)

    @cached_property
    def named_as(self) -> Int32Array:
        """The same, with -1 for `other`: to name that would say nothing."""
        return np.where(self.shown_as < len(self.aspects) - 1, self.shown_as, -1)

    def stars(self, standardised: Float32Array) -> Float32Array:
        """Return ratings as they are served: on the site's scale, and within it."""
        low, high = self.scale
        return np.minimum(np.maximum(self.standard.stars(standardised), low), high)

    def relabelled(self, names: Mapping[str, str], hidden: Set[str]) -> Self:
        """Rename and hide aspects, by id. The result shares this model's overlay."""
        return replace(self, names=names, hidden=hidden)

    def objection(self) -> str | None:
        """Say why the model should not activate by itself, if there is a reason."""
        return objection(self.figures, (self.reader, self.trained, self.ranker, self.digests))

    @cached_property
    def average_user(self) -> User:
        """Someone of whom nothing is known."""
        nothing = self.vocabulary.encode([]).bags(len(self.vocabulary))
        history = self.ranker.read_user(np.zeros(0, np.int32), np.zeros(0, np.float32), nothing)
        return User(self.trained.user(0), history)

    def user(self, number: int) -> User | None:
        """Return a user who has reviews."""
        folded = self._overlay.histories
        history = folded[number] if number in folded else self.ranker.history(number)
        return None if history is None else User(self.predictor.user(number + 1), history)

    def knows_user(self, number: int) -> bool:
        """Say whether `user` would return someone, without the cost of gathering them."""
        if number in (folded := self._overlay.histories):
            return folded[number] is not None
        return len(self.ranker.grades.row(number).targets) > 0

    def knows_item(self, number: int) -> bool:
        """Say whether an item was trained on or folded in, and not forgotten since."""
        return self.digest_of(number)[1] > 0

    def digest_of(self, item: int) -> tuple[Digests, int]:
        """Return the table that describes an item, and its row there."""
        if item in self._overlay.digests:
            folded = self._overlay.digests[item]
            return (folded, 1) if folded else (self.digests, 0)
        return self.digests, item + 1 if item + 1 < len(self.digests.mentions) else 0

    def put_user(self, number: int, user: User | None) -> None:
        """Use this state from now on. None forgets the user."""
        self._overlay.predictor = predictor = self.predictor.with_room(user_rows=number + 2)
        tables = (*predictor.rater.parameters.users, predictor.rater.users.variances)
        _write_rows(tables, number + 1, user.row if user else None)
        self._overlay.histories[number] = user.history if user else None

    def put_item(self, number: int, item: Item | None) -> None:
        """Use this state from now on. None forgets the item."""
        self._overlay.predictor = predictor = self.predictor.with_room(item_rows=number + 2)
        parameters, variances = predictor.rater.parameters, predictor.rater.items.variances
        tables = (*parameters.items, variances, parameters.offsets, predictor.texts)
        _write_rows(tables, number + 1, (*item.row, item.offsets, item.text) if item else None)
        self._overlay.digests[number] = item.digests if item else None
        self.ranker.put_item(number, item.ranking if item else None)


def _write_rows(
    tables: tuple[Float32Array, ...], row: int, values: tuple[Float32Array, ...] | None
) -> None:
    for table, value in zip(tables, values or [table[0] for table in tables], strict=True):
        table[row] = value
