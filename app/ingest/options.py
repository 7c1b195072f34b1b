"""What a user can say about their files, on the command line or with an upload."""

import math
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from app.errors import InvalidError
from app.ingest.checks import id_fault
from app.ingest.dates import DateOrder
from app.ingest.names import words
from models_core.reviews import Scale


class ImportOptions(BaseModel):
    """The options of `jmars import`, under the same names."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    map: list[str] = Field(default=[], description="FIELD=COLUMN, by name or by position from 1.")
    item_map: list[str] = Field(default=[], description="The same, for the catalogue's columns.")
    marks: list[str] = Field(
        default=[], description="Columns of aspect marks, as COLUMN or ASPECT=COLUMN."
    )
    item_id: str | None = Field(default=None, description="The item that every review is about.")
    user_id: str | None = Field(default=None, description="The user who wrote every review.")
    anonymous: list[str] = Field(
        default=[], description="Further author names that stand for nobody."
    )
    scale: str | None = Field(default=None, description="The files' rating scale, as MIN:MAX.")
    convert: bool = Field(
        default=False, description="Convert ratings from `scale` to the store's scale."
    )
    widen: bool = Field(default=False, description="Stretch the store's scale to cover `scale`.")
    date_order: DateOrder | None = Field(default=None, description="How to read 01/02/2024.")
    catalogue: bool = Field(
        default=False, description="The file lists items, whatever it looks like."
    )
    dry_run: bool = Field(default=False, description="Report what would happen, and write nothing.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        """Refuse now what no file could make right."""
        for name, value in self:
            for text in value if isinstance(value, list) else [value]:
                if isinstance(text, str) and (
                    fault := id_fault(f"--{name.replace('_', '-')}", text)
                ):
                    raise InvalidError(f"{fault}.")
        if self.convert and self.widen:
            raise InvalidError("Choose one of --convert and --widen.")
        if not self.stated_scale and (self.convert or self.widen):
            raise InvalidError("--convert and --widen need the files' scale: add --scale MIN:MAX.")
        return self

    @property
    def stated_scale(self) -> Scale | None:
        """`scale`, as numbers."""
        return parse_scale(self.scale) if self.scale else None

    @property
    def mark_columns(self) -> list[str]:
        """`marks`, with lists such as "rooms,service" taken apart."""
        return [entry.strip() for entries in self.marks for entry in entries.split(",")]

    @property
    def named_columns(self) -> list[str]:
        """Every column that an option refers to."""
        pairs = [*self.map, *self.item_map, *self.mark_columns]
        return [pair.split("=", 1)[-1] for pair in pairs]

    @property
    def rating_columns(self) -> list[str]:
        """The columns that an option says hold ratings or aspect marks."""
        ratings = [pair for pair in self.map if words(pair.partition("=")[0]) == "rating"]
        return [pair.split("=", 1)[-1] for pair in [*ratings, *self.mark_columns]]


def parse_scale(text: str) -> Scale:
    """Read MIN:MAX."""
    try:
        low, high = map(float, text.split(":"))
    except ValueError:
        low = high = math.nan
    if not -1e6 <= low < high <= 1e6:
        raise InvalidError(f"A scale is written MIN:MAX, such as 1:5, not {text[:40]!r}.")
    return Scale(low, high)


def scale_flag(scale: Scale) -> str:
    """Write MIN:MAX."""
    return f"{scale.low:.15g}:{scale.high:.15g}"
