"""What can be asked of a training, and what it reports on the way."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from models_core.aspects.seeds import Seed

Departure = Literal[
    "clauses",  # a clause's words share one aspect and sentiment
    "learned_tone",  # words' tone is learned from the stars, not only taken from a lexicon
    "offsets",  # each item has its own standing on each aspect
    "traits",  # priors are centred on what is known of each user and item
    "learned_priors",  # the priors' widths are learned, and the other side's doubt is counted
]


@dataclass(frozen=True)
class TrainingSettings:
    """None leaves a choice to the preset."""

    preset: Literal["default", "paper"] = "default"
    seed: int = 0
    seeds: tuple[Seed, ...] = ()
    aspects: int | None = None  # seeded and free together
    factors: int | None = None
    rounds: int | None = None  # of Gibbs EM
    without: tuple[Departure, ...] = ()  # switches parts of the default off, to measure them

    def uses(self, departure: Departure) -> bool:
        """Say whether the model departs from the published one in this way."""
        return self.preset == "default" and departure not in self.without


class Progress(NamedTuple):
    """How far a training has got."""

    phase: str
    fraction: float  # of the whole training
    loss: float | None = None  # mean squared error of held-out ratings, on the site's scale


Report = Callable[[Progress], None]
