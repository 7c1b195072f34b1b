"""The first phase: what words mean, and so what each clause says."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from models_core.arrays import BoolArray
from models_core.aspects.choosing import seed_numbers, with_marked
from models_core.aspects.discovery import discover_seeds
from models_core.aspects.impact import Impact, ImpactLearner
from models_core.aspects.membership import Topics, topics_of
from models_core.aspects.passages import Passages
from models_core.aspects.polarity import Polarity, learn_polarity
from models_core.aspects.seeds import Seed
from models_core.aspects.words import Aspect, describe_aspects
from models_core.compiled import meanwhile
from models_core.jmars.anchors import anchor
from models_core.jmars.fitting import Rater
from models_core.jmars.gibbs_em import GibbsEM, published_link
from models_core.jmars.language import FrozenLanguage
from models_core.jmars.objective import Evidence, Link
from models_core.training.schedules import PAPER_ROUNDS, PAPER_STEPS, run_for, run_until_settled
from models_core.training.study import Study

_PAPER_ASPECTS, _PAPER_FACTORS = 20, 5  # the best of the paper's grid
_FREE_ASPECTS = 10  # in the default preset, to take up whatever the seeded ones should not
_JUDGED_TEXTS = 2_000  # held-out texts that say when the sampler has settled


class Published(NamedTuple):
    """The rating model that Gibbs EM ends with, which the paper's preset serves."""

    draft: Rater  # from before it saw the held-out reviews
    final: Rater
    evidence: Evidence


class Language(NamedTuple):
    """What this phase hands on."""

    aspects: tuple[Aspect, ...]
    frozen: FrozenLanguage
    topics: Topics
    item_specific: BoolArray  # of each word in the corpus
    draft_passages: Passages  # read without the held-out reviews' stars
    passages: Passages
    published: Published | None


def learn_language(study: Study, previous: Sequence[Aspect]) -> Language:
    """Learn the tone of words and run Gibbs EM, then read every clause with the result."""
    with meanwhile(partial(_choose_seeds, study, previous)) as chosen:
        draft_impact, impact, polarity = _learn_tone(study)
        seeds = chosen()
    study.begin("learning aspects")
    joint = _start_gibbs_em(study, seeds, draft_impact, polarity)
    draft_rater = _run_gibbs_em(study, joint)

    frozen = joint.language()
    aspects = describe_aspects(frozen, study.vocabulary, seeds, free_shown=study.paper)
    if not study.settings.seeds:
        aspects = [aspect._replace(discovered=bool(aspect.seed_words)) for aspect in aspects]
    topics = topics_of(frozen, joint.anchors.aspect_of_word, len(aspects))
    passages = Passages(study.corpus, topics.memberships(study.corpus), impact, polarity)
    return Language(
        tuple(aspects),
        frozen,
        topics,
        joint.outcomes == frozen.layout.item,
        replace(passages, impact=draft_impact),
        passages,
        Published(draft_rater, joint.rater, joint.evidence) if study.paper else None,
    )


def _learn_tone(study: Study) -> tuple[Impact, Impact, Polarity]:
    """Return the impact as learned without the held-out reviews and with them, and polarity."""
    text, seen, rng = (study.vocabulary, study.corpus), study.seen, study.rng
    learner, learned = ImpactLearner(*text), "learned_tone" not in study.settings.without
    draft, final = (
        learner.learn(rng.permutation(np.flatnonzero(rows & learned)), seen.ratings)
        for rows in (~seen.held_out, seen.held_out)
    )
    impacts, taught = draft.of_clauses(study.corpus), ~seen.held_out & learned
    return draft, final, learn_polarity(*text, seen.ratings, impacts, taught, rng)


def _choose_seeds(study: Study, previous: Sequence[Aspect]) -> list[Seed]:
    settings, reviews = study.settings, study.reviews
    if settings.seeds or study.paper:
        return list(settings.seeds)
    known = [Seed(a.id, a.name, a.seed_words) for a in previous if a.discovered]
    text = study.vocabulary, study.corpus
    found = discover_seeds(*text, reviews.items, reviews.ratings, known, settings.seed)
    return with_marked(found, reviews.marks)


def _start_gibbs_em(
    study: Study, seeds: Sequence[Seed], impact: Impact, polarity: Polarity
) -> GibbsEM:
    settings, vocabulary, corpus = study.settings, study.vocabulary, study.corpus
    if study.paper:
        aspects, factors = settings.aspects or _PAPER_ASPECTS, settings.factors or _PAPER_FACTORS
        link = published_link(study.standard, study.scale)
    else:
        aspects, factors = settings.aspects or len(seeds) + _FREE_ASPECTS, _PAPER_FACTORS
        link = Link(1.0, impact.balance_point, 1.0)
    return GibbsEM(
        (vocabulary, corpus),
        study.seen,
        shape=(len(study.catalogue), max(aspects, len(seeds) + 1), factors),
        anchors=anchor(corpus, seed_numbers(seeds, vocabulary), len(vocabulary)),
        tones=polarity.of_clauses(corpus) if settings.uses("clauses") else None,
        link=link,
        rng=study.rng,
    )


def _run_gibbs_em(study: Study, joint: GibbsEM) -> Rater:
    """Return the rating model from before it saw the held-out reviews, where that is served."""
    rounds = study.settings.rounds
    if study.paper or rounds:
        steps = PAPER_STEPS if study.paper else 1
        return run_for(joint, rounds or PAPER_ROUNDS, steps, study.report)
    judged = study.rng.permutation(np.flatnonzero(study.seen.held_out))[:_JUDGED_TEXTS]
    held_out = study.vocabulary.encode([study.reviews.texts[row] for row in judged])
    run_until_settled(joint, held_out, study.report)
    return joint.rater
