"""Chooses the aspects: the last model's, a fitting starter set's, and groups of judged nouns."""

from collections.abc import Sequence

import numpy as np

from models_core.arrays import Float32Array, Float64Array, Int32Array
from models_core.aspects.discovery.company import Company, cluster
from models_core.aspects.discovery.excerpt import Excerpt
from models_core.aspects.discovery.judged import Judged, find_judged
from models_core.aspects.discovery.lending import fitting_aspect, fitting_set
from models_core.aspects.discovery.naming import name_of
from models_core.aspects.seeds import OTHER, Seed, aspect_id
from models_core.text.corpus import Corpus, Vocabulary
from models_core.text.english import WordClass

_FEW_ASPECTS, _MOST_ASPECTS = 5, 8
_FEW_WORDS, _MOST_WORDS = 5, 15
# A new aspect needs so many verdicts, and once there are a few aspects, this share of them all.
_FOUNDING_VERDICTS, _FOUNDING_SHARE = 3.0, 0.05
_PILLAR_SHARE = 0.1  # a noun with this share of all verdicts leads an aspect of its own
# Shares of the reviews that mention an aspect. It takes less to stay than to come in.
_JOINING_REACH, _STAYING_REACH = 0.01, 0.003
_MERE_OPINION = 0.6  # the valence of words such as "superb", which suit any aspect
_LOYAL, _FAIRLY_LOYAL = 0.5, 0.15  # the second is enough for an aspect that is short of words


def discover_seeds(
    vocabulary: Vocabulary,
    corpus: Corpus,
    items: Int32Array,
    ratings: Float32Array,
    previous: Sequence[Seed],
    seed: int,
) -> list[Seed]:
    """Return the aspects that the reviews bear out, which is none if they say too little.

    `items` and `ratings` (on any scale) have an entry for each text. A previous aspect keeps its
    id, name and words for as long as reviewers mention it.
    """
    if not len(corpus.words):
        return []
    excerpt = Excerpt(vocabulary, corpus, items, ratings, seed)
    judged, company = find_judged(excerpt), Company(excerpt)

    kept = [old for old in previous if _reach(excerpt, old) >= _STAYING_REACH]
    least = max(_JOINING_REACH, 2 / len(excerpt.items))
    lent = [new for new in fitting_set(excerpt, judged.verdicts) if _reach(excerpt, new) >= least]
    known = _distinct(excerpt, kept, lent)
    groups = _group_nouns(excerpt, company, judged.verdicts, known)
    grown = [_with(excerpt, old, nouns) for old, nouns in zip(known, groups, strict=False)]
    founded = _found(excerpt, judged.verdicts, groups[len(known) :], len(known))

    new = _distinct(excerpt, grown, founded)[len(kept) :]
    new = sorted(new, key=lambda aspect: -_reach(excerpt, aspect))
    chosen = [*grown[: len(kept)], *new[: max(0, _MOST_ASPECTS - len(kept))]]
    chosen = _complete(excerpt, company, judged, chosen) if chosen else []
    chosen[: len(kept)] = [
        old if len(old.words) >= _FEW_WORDS else fuller
        for old, fuller in zip(kept, chosen, strict=False)
    ]
    return chosen


def _reach(excerpt: Excerpt, aspect: Seed) -> float:
    """Return the share of reviews that mention the aspect."""
    return float(np.mean(excerpt.by_review[:, excerpt.numbers(aspect.words)].sum(axis=1) > 0))


def _distinct(excerpt: Excerpt, settled: Sequence[Seed], offered: Sequence[Seed]) -> list[Seed]:
    """Add each offered aspect, less the words that are taken, unless that is most of it."""
    aspects = list(settled)
    for aspect in offered:
        taken = set(excerpt.numbers([word for other in aspects for word in other.words]))
        free = [word for word in aspect.words if taken.isdisjoint(excerpt.numbers([word]))]
        rest = aspect._replace(words=tuple(free))
        if aspect.id not in {OTHER, *(other.id for other in aspects)} and (
            _reach(excerpt, rest) > _reach(excerpt, aspect) / 2
        ):
            aspects.append(rest)
    return aspects


def _group_nouns(
    excerpt: Excerpt, company: Company, verdicts: Float64Array, known: Sequence[Seed]
) -> list[list[int]]:
    """Return the nouns of each known aspect, then the other groups; the most judged first."""
    nouns = np.argsort(-verdicts, kind="stable")[: np.count_nonzero(verdicts)]
    if not len(nouns):
        return [[] for _ in known]
    fixed = [np.flatnonzero(np.isin(nouns, excerpt.numbers(old.words))).tolist() for old in known]
    # Aroma and taste are described alike, but each is too much discussed to be part of the other.
    for rank, noun in enumerate(nouns[verdicts[nouns] >= _PILLAR_SHARE * verdicts.sum()]):
        synonym = any(company.are_alternatives(noun, other) for other in nouns[:rank])
        if not synonym and not any(rank in group for group in fixed):
            fixed.append([rank])
    groups = cluster(company.likeness(nouns), np.sqrt(verdicts[nouns]), fixed)
    return [nouns[sorted(group)].tolist() for group in groups]


def _found(
    excerpt: Excerpt, verdicts: Float64Array, groups: list[list[int]], known: int
) -> list[Seed]:
    """Make an aspect of each group that is judged often enough."""
    founded: list[Seed] = []
    for nouns in sorted(groups, key=lambda nouns: -verdicts[nouns].sum()):
        share = _FOUNDING_SHARE if known + len(founded) >= _FEW_ASPECTS else 0
        if verdicts[nouns].sum() < max(_FOUNDING_VERDICTS, share * verdicts.sum()):
            break
        name = name_of(excerpt, nouns[0])
        aspect = fitting_aspect(excerpt, nouns[0]) or Seed(aspect_id(name), name, ())
        founded.append(_with(excerpt, aspect, nouns))
    return founded


def _complete(
    excerpt: Excerpt, company: Company, judged: Judged, aspects: list[Seed]
) -> list[Seed]:
    """Add the words that seldom appear without an aspect: "attentive" for the staff."""
    members = [excerpt.numbers(aspect.words) for aspect in aspects]
    vocabulary = excerpt.vocabulary
    loyalty = company.loyalty(members) * ~judged.excluded[: len(vocabulary)]
    loyalty *= (vocabulary.kinds != WordClass.ADVERB) & (abs(vocabulary.valences) < _MERE_OPINION)
    loyalty[:, [word for words in members for word in words]] = 0
    completed = []
    for aspect, shares in zip(aspects, loyalty, strict=True):
        loyal = np.flatnonzero(shares >= _LOYAL).tolist()  # the commonest first
        best = np.argsort(-shares, kind="stable")[: max(0, _FEW_WORDS - len(aspect.words))]
        completed.append(_with(excerpt, aspect, [*best[shares[best] >= _FAIRLY_LOYAL], *loyal]))
    return completed


def _with(excerpt: Excerpt, aspect: Seed, words: Sequence[int]) -> Seed:
    """Add words to an aspect while it has room."""
    held = excerpt.numbers(aspect.words)
    added = [excerpt.vocabulary.words[word] for word in dict.fromkeys(words) if word not in held]
    return aspect._replace(words=(*aspect.words, *added[: max(0, _MOST_WORDS - len(aspect.words))]))
