"""Lines of numbers, which all of the package's files are made of."""

from collections.abc import Iterable

import numpy as np

from models_core.arrays import Float64Array
from models_core.aspects.seeds import MOST_ASPECTS

MOST_WORDS = 200_000
_LARGEST_NUMBER = 1e12  # its square, and sums of those, stay finite


def split_lines(text: str) -> list[str]:
    """Split at any system's line ends. `splitlines` would also break at U+0085 and U+2028."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def read_numbers(text: str, line: int, count: int | None = None) -> Float64Array:
    """Read numbers that are separated by white space: exactly `count` of them, if that is given."""
    try:
        numbers = np.array(text.split(), np.float64)
    except ValueError:
        raise ValueError(f"line {line} should hold numbers, not {text.strip()[:40]!r}") from None
    if count is not None and len(numbers) != count:
        raise ValueError(f"line {line} should hold {count} numbers, not {len(numbers)}")
    if not np.all(np.abs(numbers) <= _LARGEST_NUMBER):
        raise ValueError(f"line {line} holds a number that is NaN or beyond {_LARGEST_NUMBER:g}")
    return numbers


def check_aspects(aspects: int) -> None:
    """Refuse a number of aspects that is none, or past the limit."""
    if not 1 <= aspects <= MOST_ASPECTS:
        raise ValueError(f"line 1 should give 1 to {MOST_ASPECTS} aspects, not {max(aspects, 0)}")


def write_numbers(numbers: Iterable[float], form: str = "") -> str:
    """Join numbers with tabs. With no `form`, they read back exactly."""
    return "\t".join(format(float(number), form) for number in numbers)
