"""Reading one text: its opinions, its aspect ratings, and the stars that it implies."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from app.serving.people import check_rating
from app.serving.requests import Body, Id, Number, Text
from app.serving.view import View
from models_core.analysis import analyse
from models_core.jmars.language import KIND_NAMES
from models_core.reviews import UNKNOWN


class AnalysisRequest(Body):
    """A text to read. It is not stored."""

    text: Text
    rating: Number | None = Field(default=None, description="The stars that came with it, if any.")
    item_id: Id | None = Field(default=None, description="The item that it is about, if known.")


@dataclass(slots=True)
class AnalysedAspect:
    """How the text rates one aspect, and how much of its verdict rests on it."""

    id: str
    name: str
    rating: float
    weight: float
    mentions: int


@dataclass(slots=True)
class Opinion:
    """A span, in code points, that judges the named aspect. `sentiment` is from -1 to 1."""

    start: int
    end: int
    aspect: str
    sentiment: float


@dataclass(slots=True)
class Word:
    """A word, in code points, and the language model of JMARS that most likely wrote it."""

    start: int
    end: int
    kind: Annotated[str, Field(json_schema_extra={"enum": [*KIND_NAMES]})]
    aspect: str | None
    sentiment: float | None


@dataclass(slots=True)
class Analysis:
    """Every aspect is present. A span may hold several opinions, or none."""

    predicted_rating: float
    aspects: list[AnalysedAspect]
    opinions: list[Opinion]
    words: list[Word]
    model_version: int


def analysis(view: View, request: AnalysisRequest) -> Analysis:
    """Read a text."""
    model = view.model
    if request.rating is not None:
        check_rating(view, request.rating)
    item = UNKNOWN if request.item_id is None else view.catalogue.number(request.item_id)
    found = analyse(model, request.text, request.rating, item)
    names = [aspect.name for aspect in model.aspects]
    columns = (found.ratings.tolist(), found.weights.tolist(), found.mentions.tolist())
    return Analysis(
        predicted_rating=found.predicted_rating,
        aspects=[
            AnalysedAspect(aspect.id, aspect.name, *figures)
            for aspect, *figures in zip(model.aspects, *columns, strict=True)
        ],
        opinions=[
            Opinion(start, end, names[aspect], sentiment)
            for start, end, aspect, sentiment in found.opinions
        ],
        words=[
            Word(start, end, kind, None if aspect is None else names[aspect], sentiment)
            for start, end, kind, aspect, sentiment in found.words
        ],
        model_version=view.version,
    )
