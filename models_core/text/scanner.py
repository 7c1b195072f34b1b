"""Finds the tokens of texts in any script, with their offsets and the punctuation between them."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from models_core.arrays import Int32Array, Int64Array, UInt8Array, UInt32Array, starts_of
from models_core.compiled import hot, kernel
from models_core.text.markup import FILLER, blank_markup

# What stands between a token and the one before, from the weakest pause to the strongest.
NO_PAUSE, COMMA, DASH, PERIOD, FULL_STOP = range(5)
# Classes of character. The pauses above are classes too, for the marks that make them.
SPACE, LINE_BREAK, HYPHEN, APOSTROPHE, MARK, SOLO, DIGIT, LETTER, HIRAGANA, KATAKANA = range(5, 15)

_CLASSIFIED = 0x20000  # beyond this lie only rare ideographs
_PUNCTUATION = {
    COMMA: ",،、，",
    DASH: ";:()[]–—|•/；：؛（）",
    PERIOD: ".",
    FULL_STOP: "!?…。！？؟।",
    LINE_BREAK: "\n\r\u2028\u2029",
    HYPHEN: "-",
    APOSTROPHE: "'’`´",
    SPACE: " \t\u00a0\u3000",
}
# Han, Thai, Lao, Myanmar and Khmer put no space between words, so each letter is a token.
_UNSPACED = [(0x3400, 0xA000), (0xF900, 0xFB00), (0xE00, 0xF00), (0x1000, 0x10A0), (0x1780, 0x1800)]


class Tokens(NamedTuple):
    """Tokens in order. Offsets count code points from the start of the first text."""

    forms: Int32Array  # the same number for the same spelling
    starts: Int32Array
    ends: Int32Array
    pauses: UInt8Array  # before each token
    text_starts: Int64Array  # each text's first token


class Scan(NamedTuple):
    """Some texts, cut into tokens."""

    tokens: Tokens
    spellings: list[str]  # of each form
    classes: UInt8Array  # of each character
    text_offsets: Int64Array


def scan(texts: Sequence[str]) -> Scan:
    """Cut the texts into tokens."""
    joined = "\n".join(map(blank_markup, texts)) + "\n"
    offsets = starts_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    characters = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    classes = _character_classes().take(characters, mode="clip")
    tokens, firsts = _find_tokens(characters, classes, offsets)
    spans = zip(tokens.starts[firsts].tolist(), tokens.ends[firsts].tolist(), strict=True)
    return Scan(tokens, [joined[start:end] for start, end in spans], classes, offsets)


@cache
def _character_classes() -> UInt8Array:
    categories = np.array(list(map(unicodedata.category, map(chr, range(_CLASSIFIED)))))
    families = categories.astype("U1")
    classes = np.append(np.full(_CLASSIFIED, NO_PAUSE, np.uint8), np.uint8(SOLO))
    known = classes[:-1]
    known[families == "L"] = LETTER
    known[families == "M"] = MARK
    known[categories == "Nd"] = DIGIT
    known[0x2600:][categories[0x2600:] == "So"] = SOLO  # emoji
    scripts = [(0x3040, 0x30A0, HIRAGANA), (0x30A0, 0x3100, KATAKANA)]
    for first, last, script in scripts + [(*block, SOLO) for block in _UNSPACED]:
        known[first:last][known[first:last] == LETTER] = script
    known[[ord(FILLER), 0x200C, 0x200D]] = MARK
    known[0xFFFD] = NO_PAUSE
    for character_class, marks in _PUNCTUATION.items():
        known[list(map(ord, marks))] = character_class
    return classes


@kernel
def _find_tokens(
    characters: UInt32Array, classes: UInt8Array, offsets: Int64Array
) -> tuple[Tokens, Int32Array]:
    """Return the tokens, and the first token of each form. Every text ends in a line break."""
    forms, starts, ends, firsts = np.empty((4, len(characters)), np.int32)
    pauses = np.empty(len(characters), np.uint8)
    text_starts = np.zeros(len(offsets), np.int64)
    form_of_hash = {np.uint64(0): np.int32(0)}
    count = form_count = 0
    for text in range(len(offsets) - 1):
        at, pause = offsets[text], FULL_STOP
        while at < offsets[text + 1]:
            if classes[at] < SOLO:
                pause = max(pause, _pause_at(classes, at))
                at += 1
                continue
            end = _token_end(classes, at)
            digest = np.uint64(0xCBF29CE484222325)  # FNV-1a
            for position in range(at, end):
                digest = (digest ^ np.uint64(characters[position])) * np.uint64(0x100000001B3)
            form = form_of_hash.setdefault(digest, np.int32(form_count))
            if form == form_count:
                firsts[form_count] = count
                form_count += 1
            forms[count], starts[count], ends[count], pauses[count] = form, at, end, pause
            count += 1
            at, pause = end, NO_PAUSE
        text_starts[text + 1] = count
    tokens = Tokens(forms[:count], starts[:count], ends[:count], pauses[:count], text_starts)
    return tokens, firsts[:form_count]


@hot
def _token_end(classes: UInt8Array, start: int) -> int:
    script = max(int(classes[start]), LETTER)
    joins = classes[start] != SOLO
    end = start + 1
    while True:
        here = classes[end]
        if here == APOSTROPHE and joins:  # only inside a word, perhaps written as an entity
            following = end + 1
            while classes[following] == MARK:
                following += 1
            if classes[following] != LETTER:
                return end
            end = following
        elif here == MARK or (joins and (here == script or (here, script) == (DIGIT, LETTER))):
            end += 1
        else:
            return end


@hot
def _pause_at(classes: UInt8Array, at: int) -> int:
    here = int(classes[at])
    if here == LINE_BREAK:
        return FULL_STOP
    if here == HYPHEN:  # a dash, unless it joins two words
        return NO_PAUSE if classes[at - 1] >= MARK and classes[at + 1] >= MARK else DASH
    if here < FULL_STOP and classes[at - 1] == DIGIT and classes[at + 1] == DIGIT:  # 3.5, 10:30
        return NO_PAUSE
    return here if here <= FULL_STOP else NO_PAUSE
