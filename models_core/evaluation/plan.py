"""Which models an evaluation fits."""

from itertools import product
from typing import Literal, NamedTuple, get_args

from models_core.training_settings import Departure

SplitKind = Literal["random", "time"]
Family = Literal["offset", "biases", "pmf", "biased_pmf", "hft", "published", "default", "marked"]

FEWEST_REVIEWS = 100  # which leaves ten to tune on and ten to test on
USUAL_ROUNDS, MOST_ROUNDS = 60, 5_000  # the paper runs 500

_FACTORS, _ASPECTS = (5, 10), (5, 10, 20)  # the grid of section 4.3
_NAMES: dict[Family, str] = {
    "offset": "offset",
    "biases": "tuned biases",
    "pmf": "PMF",
    "biased_pmf": "PMF with biases",
    "hft": "HFT",
    "published": "published JMARS",
    "default": "default",
    "marked": "default, taught by marks",
}


class Cell(NamedTuple):
    """One model at one size. The default sizes itself."""

    family: Family
    factors: int = 0
    aspects: int = 0
    without: Departure | None = None

    @property
    def name(self) -> str:
        """How tables show it."""
        details = {"K=": self.factors, "A=": self.aspects, "without ": self.without}
        given = (f"{label}{value}" for label, value in details.items() if value)
        return " ".join([_NAMES[self.family], *given])


def plan(*, grid: bool, departures: bool, marks: bool) -> list[Cell]:
    """List the cells. Without the grid, each model has the size that is its best in Table 3."""
    factors = _FACTORS if grid else (10,)
    shapes = product(_FACTORS, _ASPECTS) if grid else [(5, 20)]
    factorised: tuple[Family, ...] = ("pmf", "biased_pmf", "hft")
    return [
        Cell("offset"),
        Cell("biases"),
        *(Cell(family, size) for family in factorised for size in factors),
        *(Cell("published", *shape) for shape in shapes),
        Cell("default"),
        *([Cell("marked")] if marks else []),
        *(Cell("default", without=each) for each in get_args(Departure) if departures),
    ]
