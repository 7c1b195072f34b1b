"""The account of an import, in which every row is counted."""

from pydantic import BaseModel

from models_core.reviews import Scale


class Counts(BaseModel):
    """What became of the rows."""

    created: int = 0
    updated: int = 0
    unchanged: int = 0
    rejected: int = 0

    @property
    def accepted(self) -> int:
        """The rows that are now in the store."""
        return self.created + self.updated + self.unchanged


class Rejection(BaseModel):
    """A row that was not stored."""

    line: int
    cause: str


class FileReport(BaseModel):
    """How one file, or one sheet of a workbook, was read."""

    name: str
    rows: int
    unit: str  # what `line` counts here: lines, rows or records
    columns: dict[str, str]  # by field
    marks: dict[str, str]  # columns, by aspect
    not_stored: list[str]
    notes: list[str]
    rejected: int
    rejections: list[Rejection]  # the first few


class Report(Counts):
    """The counts of reviews, and everything else about an import."""

    items: Counts
    scale: Scale | None
    dry_run: bool
    files: list[FileReport]
    skipped: list[str]  # files and sheets that hold neither reviews nor items
