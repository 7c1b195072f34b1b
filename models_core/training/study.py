"""What every phase of a training works from."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from models_core.observations import observe, standard_of
from models_core.reviews import Listing, Reviews, Scale
from models_core.text.corpus import read_corpus
from models_core.training_settings import Progress, Report, TrainingSettings

Phase = Literal[
    "reading text", "learning aspects", "fitting ratings", "learning to rank", "choosing quotes"
]
_SPANS: dict[Phase, tuple[float, float]] = {  # of the whole training's time, roughly
    "reading text": (0.0, 0.1),
    "learning aspects": (0.1, 0.5),
    "fitting ratings": (0.5, 0.68),
    "learning to rank": (0.68, 0.9),
    "choosing quotes": (0.9, 1.0),
}


class Study:
    """The reviews as numbers, split for validation."""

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

    def begin(self, phase: Phase) -> None:
        """Move on to the next phase."""
        self._phase = phase
        self.report(0.0)

    def report(self, fraction: float, error: float | None = None) -> None:
        """Say how far this phase has got, and the held-out error of standardised ratings."""
        start, end = _SPANS[self._phase]
        loss = None if error is None else error * self.standard.deviation**2
        self._report(Progress(self._phase, start + (end - start) * fraction, loss))
