"""Gibbs EM (section 4): a sweep over the words, then some steps of the rating model, and again."""

import numpy as np

from models_core.arrays import BoolArray, Float32Array
from models_core.jmars.anchors import Anchors
from models_core.jmars.chain import count_outcomes, documents_of, expectations, only, tally
from models_core.jmars.fitting import first_rater, grouping, improve
from models_core.jmars.language import FrozenLanguage, freeze
from models_core.jmars.objective import Evidence, Link
from models_core.jmars.parameters import BIAS, rate
from models_core.jmars.sampler import Sampler
from models_core.jmars.start import blank_language, first_outcomes
from models_core.jmars.traits import no_traits
from models_core.observations import Observations, Standard
from models_core.reviews import Scale
from models_core.text.corpus import Corpus, Vocabulary

PRECISION = 2 * 5.0  # Eq. 14 weighs the squared error by ε⁻² = 5 (section 4.3)
# The paper gives no variances for Eq. 1. These priors weigh as much as so many ratings.
_BIAS_PENALTY, _FACTOR_PENALTY = 5.0, 20.0
_SLOPE = 2.0  # c, per standard deviation; the paper gives none


def published_link(standard: Standard, scale: Scale) -> Link:
    """Return Eq. 10 with praise and complaint balanced at the middle of the scale."""
    return Link(_SLOPE, _SLOPE * standard.of(sum(scale) / 2), 1.0)


class GibbsEM:
    """The joint model of words and ratings, while it is being fitted."""

    def __init__(
        self,
        text: tuple[Vocabulary, Corpus],
        seen: Observations,
        *,
        shape: tuple[int, int, int],
        anchors: Anchors,
        tones: Float32Array | None,
        link: Link,
        rng: np.random.Generator,
    ) -> None:
        """`shape` is (items, aspects, factors). With `tones`, clauses are drawn whole."""
        vocabulary, corpus = text
        items, aspects, factors = shape
        self._seen, self._rng, self._starts = seen, rng, corpus.token_starts
        self.anchors = anchors
        self._all = documents_of(corpus, seen.items, tones)
        if tones is None:
            tones = seen.ratings.repeat(np.diff(self._all.review_starts))
        self._models = blank_language(vocabulary, aspects, anchors)
        layout = self._models.layout
        self.outcomes = first_outcomes(self._all, tones > 0, vocabulary, self._models, anchors, rng)

        self._traits = no_traits(int(seen.users.max()) + 1), no_traits(items + 1)
        self.rater = first_rater(self._traits, (aspects, factors), rng, bayesian=False)
        for population in (self.rater.users, self.rater.items):
            population.precisions[:] = PRECISION * _FACTOR_PENALTY
            population.precisions[BIAS] = PRECISION * _BIAS_PENALTY
        tallies = tally(self.outcomes, self._starts, layout)
        precisions = np.zeros_like(seen.ratings)
        self.evidence = Evidence(seen.users, seen.items, seen.ratings, precisions, tallies, link)
        self._visit(~seen.held_out, seen.fitted)

    def admit_held_out(self) -> None:
        """From now on, learn from every review."""
        self._visit(np.ones_like(self._seen.fitted), self._seen.fitted | self._seen.held_out)

    def run_round(self, steps: int, sweeps: int = 1) -> float:
        """Run an E-step and an M-step, and return the error of the held-out ratings before them."""
        seen = self._seen
        held_out = rate(self.rater.parameters, seen.users[seen.held_out], seen.items[seen.held_out])
        self.sweep(sweeps)
        tallies = tally(self.outcomes, self._starts, self._models.layout)
        self.evidence = self.evidence._replace(tallies=tallies)
        improve(self.rater, self.evidence, *self._groupings, steps)
        return seen.error(held_out.overall)

    def sweep(self, times: int = 1) -> None:
        """Draw every word anew, given what the rating model says of each review."""
        seen = self._seen
        expected = expectations(self.rater.parameters, seen.users, seen.items, self.evidence.link)
        for _ in range(times):
            self._sampler.sweep(expected)

    def language(self) -> FrozenLanguage:
        """Return the language models as they stand."""
        return freeze(self._models, self._frequencies)

    def _visit(self, read: BoolArray, rated: BoolArray) -> None:
        tokens = read.repeat(np.diff(self._starts))
        words, counts = self._all.words[tokens], self._models.counts
        counts[:] = 0
        count_outcomes(words, self.outcomes[tokens], self._models)
        self._sampler = Sampler(only(self._all, read), self.outcomes, self._models, self._rng)
        self._frequencies = np.bincount(words, minlength=len(counts)).astype(np.float32)
        self.evidence.precisions[:] = PRECISION * rated
        self._groupings = (
            grouping(self._seen.users, rated, self._traits[0]),
            grouping(self._seen.items, rated, self._traits[1]),
        )
