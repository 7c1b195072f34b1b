"""Groups tokens into sentences and clauses, and finds the words that are negated."""

from typing import NamedTuple

import numpy as np

from models_core.arrays import BoolArray, Int32Array, Int64Array, UInt8Array
from models_core.compiled import hot, kernel
from models_core.text.english import (
    ABBREVIATION,
    AND,
    CONTENT,
    CONTRAST,
    FUNCTION,
    LIMITER,
    NEGATOR,
    OR,
)
from models_core.text.scanner import (
    APOSTROPHE,
    COMMA,
    DASH,
    MARK,
    NO_PAUSE,
    PERIOD,
    SPACE,
    Tokens,
)

_SHORTEST_CLAUSE = 2  # content words. "Clean and quiet" is one clause; "nice staff, tiny room" two
_NEGATION_REACH = 5  # tokens


class Clauses(NamedTuple):
    """Clauses in order."""

    starts: Int64Array  # each one's first token, and last the number of tokens
    opens_sentence: BoolArray
    spans: Int32Array  # (clauses, 2): offsets, with the punctuation at a sentence's two ends


@kernel
def find_clauses(tokens: Tokens, roles: UInt8Array, classes: UInt8Array) -> Clauses:
    """Cut at every sentence end, dash and contrast, and at a comma or "and" between two clauses."""
    count = len(roles)
    pauses = tokens.pauses.copy()
    for token in range(1, count):
        if pauses[token] == PERIOD and roles[token - 1] == ABBREVIATION:
            pauses[token] = NO_PAUSE
        elif roles[token] == CONTRAST and token + 1 < count and pauses[token + 1] < PERIOD:
            pauses[token] = max(pauses[token], DASH)
        elif roles[token] == AND:
            pauses[token] = max(pauses[token], COMMA)

    starts = np.empty(count + 1, np.int64)
    clauses = content = 0
    for token in range(count):
        pause = pauses[token]
        if (
            pause >= PERIOD
            or (pause == DASH and content > 0)
            or (pause == COMMA and content >= _SHORTEST_CLAUSE and _stands(roles, pauses, token))
        ):
            starts[clauses] = token
            clauses += 1
            content = 0
        content += roles[token] < FUNCTION
    starts[clauses] = count

    opens = np.empty(clauses, np.bool_)
    spans = np.empty((clauses, 2), np.int32)
    for clause in range(clauses):
        following = starts[clause + 1]
        start, end = tokens.starts[starts[clause]], tokens.ends[following - 1]
        opens[clause] = pauses[starts[clause]] >= PERIOD
        while opens[clause] and classes[start - 1] in (NO_PAUSE, APOSTROPHE):
            start -= 1
        if following == count or pauses[following] >= PERIOD:
            while classes[end] < SPACE or classes[end] in (APOSTROPHE, MARK):
                end += 1
        spans[clause, 0], spans[clause, 1] = start, end
    return Clauses(starts[: clauses + 1], opens, spans)


@hot
def _stands(roles: UInt8Array, pauses: UInt8Array, first: int) -> bool:
    """Whether the stretch from this token to the next pause can be a clause by itself."""
    content = 0
    for token in range(first, len(roles)):
        if token > first and pauses[token] != NO_PAUSE:
            break
        content += roles[token] < FUNCTION
    return content >= _SHORTEST_CLAUSE


@kernel
def find_negated(roles: UInt8Array, pauses: UInt8Array) -> BoolArray:
    """Mark the first content word after each negator, and the words that "or" joins to it."""
    negated = np.zeros(len(roles), np.bool_)
    reach = 0
    for token, role in enumerate(roles):
        if pauses[token] != NO_PAUSE or role in (AND, CONTRAST):
            reach = 0
        elif role == OR and negated[token - 1]:
            reach = _NEGATION_REACH
        if role == NEGATOR:
            reach = _NEGATION_REACH
        elif reach > 0 and role in (CONTENT, LIMITER):
            negated[token], reach = True, 0
        else:
            reach -= 1
    return negated
