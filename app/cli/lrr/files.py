"""Reading and writing the files of `jmars lrr`."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np
import polars as pl
import typer

from app.errors import InvalidError, TooLargeError
from app.ingest.formats.text import decode
from app.ingest.intake import read_files
from app.ingest.options import ImportOptions
from app.settings import load_settings
from models_core.lrr.vectorising import RatedTexts

LARGEST_FILE = 256 * 1024**2  # unpacked; the package's 1,839 hotels take 17 MiB
_GZIP = b"\x1f\x8b"

Content = TypeVar("Content")


def read_file(path: Path, kind: str, parse: Callable[[str], Content]) -> Content:
    """Parse a text file, which may be gzipped. `kind` names it in errors: "a model file"."""
    try:
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
            data = stream.read(LARGEST_FILE + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InvalidError(f"{path} is a damaged or incomplete gzip file.") from None
    except OSError as error:
        raise InvalidError(f"Cannot read {path}: {str(error.strerror).lower()}.") from None
    if len(data) > LARGEST_FILE:
        raise TooLargeError(f"{path} is larger than the limit of {LARGEST_FILE >> 20} MiB.")
    try:
        return parse(decode(data)[0])
    except ValueError as error:
        raise InvalidError(f"Cannot read {path} as {kind}: {error}.") from None


def read_reviews(paths: Sequence[Path], options: ImportOptions) -> RatedTexts:
    """Read reviews from any file that `jmars import` takes, and say which rows are left out."""
    tables = read_files(paths, options, load_settings().max_import_bytes).reviews
    for source, *_ in tables:
        if source.rejected_count:
            cause = next(iter(source.rejected.values()), "a damaged row")
            skipped = f"skipped {source.rejected_count:,} of its rows, the first for: {cause}"
            typer.echo(f"{source.table.name}: {skipped}", err=True)
    if not sum(table.frame.height for table in tables):
        raise InvalidError("The files hold no review that can be read.")
    frame = pl.concat(table.frame for table in tables)
    given: list[dict[str, float]] = [
        json.loads(marks) if marks else {} for marks in frame["aspect_ratings"]
    ]
    names = dict.fromkeys(name for marks in given for name in marks)
    return RatedTexts(
        frame["item_id"].to_list(),
        (frame["title"].fill_null("") + "\n" + frame["text"].fill_null("")).to_list(),
        frame["rating"].to_numpy(),
        {name: np.array([marks.get(name, np.nan) for marks in given]) for name in names},
    )


def check_outputs(paths: Iterable[Path | None], overwrite: bool) -> None:
    """Refuse, before any work is done, to write where something would be lost."""
    named = [path for path in paths if path is not None]
    if len({path.resolve() for path in named}) < len(named):
        raise InvalidError("Give each output a name of its own.")
    for path in named:
        if path.exists() and not path.is_file():
            raise InvalidError(f"{path} is not a plain file; give another name.")
        if path.exists() and not overwrite:
            raise InvalidError(f"{path} exists already; give another name, or add --overwrite.")


def write_file(path: Path, lines: Iterable[str]) -> None:
    """Write the whole file or none of it: in UTF-8, and gzipped if its name ends in .gz."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with gzip.open(draft, "wb") if path.suffix == ".gz" else draft.open("wb") as file:
            file.writelines(f"{line}\n".encode() for line in lines)
        draft.replace(path)
    typer.echo(f"Wrote {path}", err=True)
