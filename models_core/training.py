"""From reviews to a model. Every choice is made on held-out reviews, which are then taken in too."""

from collections.abc import Sequence

import numpy as np

from models_core.arrays import Float32Array, Int32Array, Int64Array
from models_core.aspects.anomalies import find_anomalies
from models_core.aspects.choosing import seed_numbers, with_marked
from models_core.aspects.digest import digest, find_keywords
from models_core.aspects.discovery import discover_seeds
from models_core.aspects.impact import Impact, ImpactLearner
from models_core.aspects.membership import topics_of
from models_core.aspects.passages import Passages
from models_core.aspects.polarity import Polarity, learn_polarity
from models_core.aspects.quotes import find_quotes
from models_core.aspects.seeds import Seed
from models_core.aspects.standing import mark_columns
from models_core.aspects.words import Aspect, describe_aspects, general_words, likeliest_kinds
from models_core.biases import Biases, tune_biases
from models_core.groundwork import Groundwork, lay_groundwork
from models_core.jmars.anchors import anchor
from models_core.jmars.fitting import Rater
from models_core.jmars.gibbs_em import PRECISION, GibbsEM, published_link
from models_core.jmars.objective import Link, Tallies
from models_core.jmars.parameters import rate
from models_core.jmars.traits import label_matrix
from models_core.lrr.reviews import fit_reviews
from models_core.model import Model
from models_core.observations import observe, standard_of
from models_core.prediction import merits_of, taste_of
from models_core.predictor import Opinions, Predictor
from models_core.ranking.building import Builder, Visits
from models_core.ranking.fitting import Draft, fit_ranker
from models_core.ranking.matrices import Sparse
from models_core.ranking.profiles import Profiles, fit_profiles
from models_core.ranking.ranker import Ranker
from models_core.ranking.shelf import Taste
from models_core.reader import Reader, lrr_weights
from models_core.refinement import Refinement
from models_core.reviews import Listing, Reviews, Scale
from models_core.schedules import PAPER_ROUNDS, PAPER_STEPS, run_for, run_until_settled
from models_core.text.corpus import read_corpus
from models_core.training_settings import Progress, Report, TrainingSettings

__all__ = ["Progress", "TrainingSettings", "train"]

_PAPER_ASPECTS, _PAPER_FACTORS = 20, 5  # the best of the paper's grid
_FREE_ASPECTS = 10  # in the default preset, to take up whatever the seeded ones should not
_JUDGED_TEXTS = 2_000  # held-out texts that say when the sampler has settled
_PHASES = {  # and how far the training has got when each begins
    "reading text": 0.0,
    "learning aspects": 0.15,
    "fitting ratings": 0.55,
    "learning to rank": 0.72,
    "choosing quotes": 0.9,
}


def train(
    reviews: Reviews,
    catalogue: Sequence[Listing],
    scale: Scale,
    settings: TrainingSettings,
    *,
    previous: Sequence[Aspect] = (),
    report: Report = lambda progress: None,
) -> Model:
    """Train on at least one review. Aspects discovered by `previous` keep their ids and names."""
    return _Training(reviews, catalogue, scale, settings, report).run(previous)


class _Training:
    def __init__(
        self,
        reviews: Reviews,
        catalogue: Sequence[Listing],
        scale: Scale,
        settings: TrainingSettings,
        report: Report,
    ) -> None:
        self.reviews, self.scale, self.settings, self._report = reviews, scale, settings, report
        self.catalogue = [*catalogue, *[Listing()] * (reviews.items.max() + 1 - len(catalogue))]
        self.paper = settings.preset == "paper"
        self.rng = np.random.default_rng(settings.seed)
        self.standard = standard_of(reviews.ratings, scale)
        self.everything = observe(reviews, self.standard)
        self.seen = self.everything.holding_out(self.rng)
        self.begin("reading text")
        self.vocabulary, self.corpus = read_corpus(reviews.texts)

    def begin(self, phase: str) -> None:
        self.phase = phase
        self.report(0.0)

    def report(self, fraction: float, error: float | None = None) -> None:
        start = _PHASES[self.phase]
        end = min((later for later in _PHASES.values() if later > start), default=1.0)
        loss = None if error is None else error * self.standard.deviation**2
        self._report(Progress(self.phase, start + (end - start) * fraction, loss))

    def run(self, previous: Sequence[Aspect]) -> Model:
        reviews, settings, corpus, vocabulary = (
            self.reviews,
            self.settings,
            self.corpus,
            self.vocabulary,
        )
        draft_impact, impact, polarity = self.learn_tone()
        seeds = self.choose_seeds(previous)

        self.begin("learning aspects")
        seed_words = seed_numbers(seeds, vocabulary)
        joint, draft_rater = self.learn_language(seed_words, draft_impact, polarity)
        language = joint.language()
        aspects = describe_aspects(language, vocabulary, seeds, free_shown=self.paper)
        topics = topics_of(
            language, joint.anchors.aspect_of_word, len(aspects), chained=settings.uses("context")
        )
        memberships = topics.memberships(corpus)
        passages = Passages(corpus, memberships, impact, polarity)

        self.begin("fitting ratings")
        bags = corpus.bags(len(vocabulary))
        fitted = np.flatnonzero(self.seen.fitted)
        profiles = fit_profiles(
            reviews.items[fitted], bags[fitted], len(self.catalogue), settings.seed
        )
        marks = mark_columns(reviews.marks, [aspect.id for aspect in aspects], len(reviews))
        labels = label_matrix([Listing(), *self.catalogue])
        draft_passages = Passages(corpus, memberships, draft_impact, polarity)
        draft_ground = lay_groundwork(self.seen, draft_passages, marks, profiles.items, labels)
        item_bags = self.everything.by_item(len(self.catalogue) + 1)[1:] @ bags
        ground = lay_groundwork(
            self.everything, passages, marks, profiles.project(item_bags), labels
        )
        biases = tune_biases(self.seen)
        if self.paper:
            link, tallies = joint.evidence.link, joint.evidence.tallies
            draft = draft_ground.predictor(draft_rater, link, PRECISION)
            predictor = ground.predictor(joint.rater, link, PRECISION)
        else:
            refinement = Refinement(draft_ground, biases, settings, joint.evidence.link)
            draft, tallies = refinement.choose(self.report), draft_passages.tallies()
            predictor = refinement.finish(ground)

        self.begin("learning to rank")
        ranker, figures = self.learn_ranking(
            predictor, draft, draft_ground, tallies, bags, profiles
        )

        self.begin("choosing quotes")
        shape = (len(aspects), len(vocabulary))
        lrr = fit_reviews(
            passages.words_by_aspect(), reviews.ratings, shape, self.scale, settings.seed
        )
        sample = self.rng.permutation(len(reviews))[:_JUDGED_TEXTS]
        usual = lrr_weights(lrr, passages, sample, reviews.ratings).mean(axis=0)
        kinds = likeliest_kinds(language, len(aspects))
        by_clause = settings.uses("clauses")
        items, rows = self.seen.items, len(self.catalogue) + 1
        keywords = find_keywords(
            corpus, items, joint.outcomes == language.layout.item, language, rows
        )
        quotes = find_quotes(passages, reviews, items, self.seen.ratings)
        implied = self.standard.stars(passages.implied_ratings).clip(*self.scale)
        span = self.scale.high - self.scale.low
        return Model(
            self.scale,
            self.standard,
            settings,
            self.rating_figures(draft, biases) | figures,
            Reader(
                vocabulary,
                language,
                by_clause,
                kinds,
                topics,
                impact,
                polarity,
                ground.calibration,
                lrr,
                usual,
            ),
            predictor,
            ranker,
            digest(ground.reviews, ground.leads * settings.uses("offsets"), keywords, quotes),
            tuple(
                a._replace(discovered=bool(a.seed_words) and not settings.seeds) for a in aspects
            ),
            general_words(language, vocabulary),
            find_anomalies(reviews, implied, passages.strength.sum(axis=1), span),
        )

    def learn_tone(self) -> tuple[Impact, Impact, Polarity]:
        """Return the impact as learned without the held-out reviews and with them, and polarity."""
        learner, seen = ImpactLearner(self.vocabulary, self.corpus), self.seen
        learned = "learned_tone" not in self.settings.without
        draft, final = (
            learner.learn(self.rng.permutation(np.flatnonzero(rows & learned)), seen.ratings)
            for rows in (~seen.held_out, seen.held_out)
        )
        impacts, taught = draft.of_clauses(self.corpus), ~seen.held_out & learned
        polarity = learn_polarity(
            self.vocabulary, self.corpus, seen.ratings, impacts, taught, self.rng
        )
        return draft, final, polarity

    def choose_seeds(self, previous: Sequence[Aspect]) -> list[Seed]:
        if self.settings.seeds or self.paper:
            return list(self.settings.seeds)
        reviews = self.reviews
        known = [Seed(a.id, a.name, a.seed_words) for a in previous if a.discovered]
        found = discover_seeds(
            self.vocabulary, self.corpus, reviews.items, reviews.ratings, known, self.settings.seed
        )
        return with_marked(found, reviews.marks)

    def learn_language(
        self, seeds: Sequence[Int32Array], impact: Impact, polarity: Polarity
    ) -> tuple[GibbsEM, Rater]:
        """Run Gibbs EM. Also return its rating model from before it saw the held-out reviews."""
        settings = self.settings
        aspects = settings.aspects or (_PAPER_ASPECTS if self.paper else len(seeds) + _FREE_ASPECTS)
        factors = settings.factors if self.paper and settings.factors else _PAPER_FACTORS
        # Praise and complaint balance at the middle of the scale, or where the tone says they do.
        published = published_link(self.standard, self.scale)
        link = published if self.paper else Link(1.0, impact.balance_point, 1.0)
        joint = GibbsEM(
            (self.vocabulary, self.corpus),
            self.seen,
            shape=(len(self.catalogue), max(aspects, len(seeds) + 1), factors),
            anchors=anchor(self.corpus, seeds, len(self.vocabulary)),
            tones=polarity.of_clauses(self.corpus) if settings.uses("clauses") else None,
            link=link,
            rng=self.rng,
        )
        if self.paper or settings.rounds:
            steps = PAPER_STEPS if self.paper else 1
            return joint, run_for(joint, settings.rounds or PAPER_ROUNDS, steps, self.report)
        judged = self.rng.permutation(np.flatnonzero(self.seen.held_out))[:_JUDGED_TEXTS]
        held_out = self.vocabulary.encode([self.reviews.texts[row] for row in judged])
        run_until_settled(joint, held_out, self.report)
        return joint, joint.rater

    def learn_ranking(
        self,
        predictor: Predictor,
        draft: Predictor,
        ground: Groundwork,
        tallies: Tallies,
        bags: Sparse,
        profiles: Profiles,
    ) -> tuple[Ranker, dict[str, float]]:
        current, seen = np.flatnonzero(self.everything.fitted), self.seen

        def taste(user: int, rows: Int64Array | None) -> Taste:
            if rows is None:
                return taste_of(draft, draft.user(user + 1))
            rows = current[rows]
            known: Float32Array = np.ones(len(rows), np.float32)
            said = Tallies(*(counts[rows] for counts in tallies))
            opinions = Opinions(
                seen.items[rows], seen.ratings[rows], known, said, ground.undertones[rows]
            )
            return taste_of(draft, draft.fit_user(opinions))

        reviews, seed = self.reviews, self.settings.seed
        return fit_ranker(
            Builder(self.catalogue, self.scale, self.vocabulary, profiles, seed),
            Visits(reviews.users, reviews.items, reviews.ratings, bags).take(current),
            merits_of(predictor.rater.parameters),
            Draft(seen.held_out[current], merits_of(draft.rater.parameters), taste),
            seed,
        )

    def rating_figures(self, draft: Predictor, biases: Biases) -> dict[str, float]:
        seen = self.seen
        if not seen.held_out.any():
            return {}
        pairs = seen.users[seen.held_out], seen.items[seen.held_out]
        ours, theirs = (
            (self.standard.stars(predicted).clip(*self.scale) - self.reviews.ratings[seen.held_out])
            ** 2
            for predicted in (rate(draft.rater.parameters, *pairs).overall, biases.predict(*pairs))
        )
        return {
            "mse": float(ours.mean()),
            "biases_mse": float(theirs.mean()),
            "mse_gap_error": float((ours - theirs).std() / np.sqrt(len(ours))),
            "held_out": len(ours),
        }
