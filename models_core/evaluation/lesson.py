"""All that a compared model may learn from, and what it hands back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from models_core.arrays import Float32Array, Int32Array
from models_core.observations import Observations, Standard, standard_of
from models_core.reviews import UNKNOWN, Reviews, Scale
from models_core.text.corpus import Corpus, Vocabulary, read_corpus


class Pairs(NamedTuple):
    """The rows of some reviews' users and items. Row 0 is for those that training never saw."""

    users: Int32Array
    items: Int32Array


class Fit(NamedTuple):
    """A fitted model."""

    rate: Callable[[Pairs], Float32Array]  # standardised
    tuned: dict[str, float]  # what was chosen on validation
    # log p(w) of each word of some reviews: `blind` to them, or with their `own_switch` π.
    word_likelihoods: Callable[[Pairs, Corpus], dict[str, Float32Array]] | None = None


@dataclass(frozen=True)
class Lesson:
    """It holds no test review. Of the validation reviews, models see only their own error."""

    training: Reviews
    validation: Reviews
    scale: Scale
    rounds: int  # of each text model's EM
    seed: int = 0
    report: Callable[[float], None] = field(default=lambda fraction: None)

    @cached_property
    def standard(self) -> Standard:
        """Of the training ratings."""
        return standard_of(self.training.ratings, self.scale)

    @cached_property
    def seen(self) -> Observations:
        """The training ratings."""
        fitted = np.ones(len(self.training), np.bool_)
        ratings = self.standard.of(self.training.ratings)
        return Observations(*self.pairs(self.training), ratings, fitted, ~fitted)

    @cached_property
    def text(self) -> tuple[Vocabulary, Corpus]:
        """The training texts, and the vocabulary that they alone give."""
        return read_corpus(self.training.texts)

    def pairs(self, reviews: Reviews) -> Pairs:
        """Look up the rows of some reviews."""

        def rows(numbers: Int32Array, trained: Int32Array) -> Int32Array:
            return np.where(np.isin(numbers, trained), numbers, UNKNOWN) + np.int32(1)

        training = self.training
        return Pairs(rows(reviews.users, training.users), rows(reviews.items, training.items))

    def stars(self, standardised: Float32Array) -> Float32Array:
        """Turn predictions into ratings that the site allows."""
        return self.standard.stars(standardised).clip(*self.scale)

    def error(self, rate: Callable[[Pairs], Float32Array]) -> float:
        """Return a model's mean squared error on the validation reviews."""
        errors = self.stars(rate(self._validation_pairs)) - self.validation.ratings
        return float(np.mean(errors**2, dtype=np.float64))

    @cached_property
    def _validation_pairs(self) -> Pairs:
        return self.pairs(self.validation)
