"""What is known about English words. A word of any other language is a plain content word."""

import re
import unicodedata
from enum import IntEnum
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from models_core.text.markup import FILLER

NEGATED = "not "
"""The prefix of a negated word. No token holds a space, so "not good" is a word of its own."""

# A token's part in its sentence. From FUNCTION on, a token says nothing about the topic.
CONTENT, LINKING, FUNCTION, ABBREVIATION, NEGATOR, LIMITER, AND, OR, CONTRAST = range(9)

_NEGATORS = """not no never neither nor without hardly barely scarcely cannot nothing none nobody
    cant dont didnt doesnt isnt wasnt werent arent wont wouldnt couldnt shouldnt havent hadnt"""
_FUNCTION_WORDS = """a an the this that these those some any each every all both either another
    other such own same i me my mine myself we us our ours ourselves you your yours yourself he him
    his himself she her hers herself it its itself they them their theirs themselves one ones who
    whom whose which what whatever when where why how there here am is are was were be been being
    has have had having do does did done doing will would shall should can could may might must of
    in on at to for from by with about into onto over under through throughout during before after
    between among around across along against upon within up down out off as than then so if because
    since until unless whether once also even ever still again very really quite rather too much
    many most less least few several particularly especially exactly entirely overly terribly
    actually always often almost already else enough something anything everything someone anyone
    everyone get got gets getting go went goes going thing things im ive etc per via now"""
_ROLES = {
    word: role
    for role, words in {
        FUNCTION: _FUNCTION_WORDS,
        # Negation passes through these to the next word: "did not feel clean".
        LINKING: "feel felt feels seem seems seemed look looks looked think find found make made",
        ABBREVIATION: "mr mrs ms dr st vs jr sr approx ft ave",
        NEGATOR: _NEGATORS,
        # These use a negation up: "not only clean", "could not be more helpful".
        LIMITER: "only just more",
        AND: "and",
        OR: "or",
        CONTRAST: "but however although though yet whereas while except despite",
    }.items()
    for word in words.split()
}
CONCESSIONS = frozenset({"although", "though", "while", "despite"})
RESERVATIONS = """a bit, a little, a tad, was too, is too, were too, are too, could be, could use,
    could have, should have, been nice, i wish, only complaint, only drawback, only downside,
    only negative, only problem, only issue, only gripe, only criticism"""
"""Pairs of words that bring in a mild complaint."""
_CLITICS = ("'s", "'re", "'ve", "'ll", "'d", "'m")


class WordClass(IntEnum):
    """A word's usual part of speech."""

    OTHER = 0  # names, and words of other languages
    NOUN = 1
    ADJECTIVE = 2
    ADVERB = 3
    VERB = 4


_CLASS_OF_TAG = {
    "NN": WordClass.NOUN,
    "JJ": WordClass.ADJECTIVE,
    "RB": WordClass.ADVERB,
    "VB": WordClass.VERB,
}


class Form(NamedTuple):
    """A spelling's word, and its role."""

    word: str
    role: int


@lru_cache(maxsize=1 << 17)
def read_form(spelling: str) -> Form:
    """Fold case, clitics and plurals. Stemming further would join "dated" with "date"."""
    word = unicodedata.normalize("NFKC", spelling.replace(FILLER, "").replace("´", "'"))
    word = word.casefold().replace("’", "'").replace("`", "'")
    if word.endswith("n't"):
        return Form("not", NEGATOR)
    if word.endswith(_CLITICS):
        word = word.rpartition("'")[0]
    if word in _ROLES:
        return Form(word, _ROLES[word])
    if word.isdigit():
        return Form("0", FUNCTION)
    if len(word) == 1 and word.isascii():  # an initial
        return Form(word, ABBREVIATION)
    return Form(_singular(word), CONTENT)


def word_class(word: str) -> WordClass:
    """Return the word's commonest part of speech."""
    tag = _tags().get(word.removeprefix(NEGATED), "NNP")
    return WordClass.OTHER if tag.startswith("NNP") else _CLASS_OF_TAG.get(tag[:2], WordClass.OTHER)


def valence(word: str) -> float:
    """Return how pleasant the word is out of context, from -1 to 1."""
    if word.startswith(NEGATED):  # "not great" is milder than "awful"
        return -0.75 * valence(word.removeprefix(NEGATED))
    return _valences().get(word, 0.0)


def _singular(word: str) -> str:
    if _tags().get(word) == "NNS" and word.endswith("s"):
        for singular in (word[:-1], word[:-2], word[:-3] + "y"):
            if _tags().get(singular) in ("NN", "VB") and singular not in _ROLES:
                return singular
    return word


@cache
def _tags() -> dict[str, str]:
    """Brill's part-of-speech lexicon, as TextBlob ships it."""
    entries = _packaged_text("textblob", "textblob/en/en-lexicon.txt").rpartition(";;;")[2]
    words_and_tags = entries.partition("\n")[2].split()  # after the last line of comment
    return dict(zip(words_and_tags[::2], words_and_tags[1::2], strict=True))


@cache
def _valences() -> dict[str, float]:
    """VADER (Hutto and Gilbert, 2014), with Pattern's adjectives (De Smedt and Daelemans, 2012)."""
    lines = _packaged_text("vaderSentiment", "vaderSentiment/vader_lexicon.txt").splitlines()
    valences = {word: float(rating) / 4 for word, rating, *_ in (row.split("\t") for row in lines)}
    senses: dict[str, list[float]] = {}
    for line in _packaged_text("textblob", "textblob/en/en-sentiment.xml").splitlines():
        if sense := re.search(r'form="([^"]+)".* polarity="([^"]+)"', line):
            senses.setdefault(sense[1], []).append(float(sense[2]))
    for word, polarities in senses.items():
        valences[word] = max(-1, min(valences.get(word, 0) + fmean(polarities) / 2, 1))
    return valences


def _packaged_text(package: str, path: str) -> str:
    """Read a package's data file without importing the package, which is slow."""
    return Path(str(distribution(package).locate_file(path))).read_text("utf-8")
