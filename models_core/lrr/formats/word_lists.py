"""Keywords and vocabularies. `aspects.seeds.parse_seeds` reads what `write_keywords` writes."""

from collections.abc import Iterator, Sequence

from models_core.aspects.seeds import Seed
from models_core.lrr.formats.lines import MOST_WORDS, split_lines


def write_keywords(aspects: Sequence[Seed]) -> Iterator[str]:
    """Yield a line for each aspect: its <name>, then its words."""
    for aspect in aspects:
        yield "\t".join([f"<{aspect.name}>", *aspect.words])


def read_words(text: str) -> list[str]:
    """Read a word on each line. A blank line keeps its number, since vectors refer to numbers."""
    if not text.strip():
        raise ValueError("it holds no word")
    words = [line.strip() for line in split_lines(text.rstrip())]
    if len(words) > MOST_WORDS:
        raise ValueError(f"it holds {len(words):,} words; the limit is {MOST_WORDS:,}")
    return words
