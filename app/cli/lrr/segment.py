"""`jmars lrr segment`."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from app.cli.train import read_seeds
from app.errors import InvalidError

_READING = "How to read the reviews, as for `jmars import`"


def segment(
    reviews: Annotated[list[Path], Argument(help="Files or folders of reviews.")],
    *,
    seeds: Annotated[str, Option(metavar="FILE", help="Seed words, or a starter set's name.")],
    out: Annotated[Path, Option(help="A folder for keywords.dat, vocabulary.dat and vectors.dat.")],
    rounds: Annotated[int, Option(min=0, help="Of bootstrapping; 0 uses the seeds alone.")] = 10,
    words_per_round: Annotated[int, Option(min=1, help="New keywords for each aspect.")] = 5,
    stopwords: Annotated[Path | None, Option(help="Words to ignore, one on each line.")] = None,
    vocabulary: Annotated[Path | None, Option(help="Count over a saved model's words.")] = None,
    words: Annotated[int, Option(min=1, help="Or else over so many of the commonest.")] = 4000,
    each_review: Annotated[
        bool, Option("--each-review", help="Write a vector for each review, not each item.")
    ] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace existing files.")] = False,
    map_: Annotated[
        list[str] | None, Option("--map", metavar="FIELD=COLUMN", rich_help_panel=_READING)
    ] = None,
    marks: Annotated[
        list[str] | None, Option(metavar="ASPECT=COLUMN", rich_help_panel=_READING)
    ] = None,
    item_id: Annotated[str | None, Option(rich_help_panel=_READING)] = None,
    date_order: Annotated[
        Literal["day-first", "month-first"] | None, Option(rich_help_panel=_READING)
    ] = None,
) -> None:
    """Grow each aspect's keywords from its seeds, and count each item's words by aspect."""
    from app.cli.lrr.files import check_outputs, read_file, read_reviews, write_file
    from app.ingest.options import ImportOptions
    from models_core.lrr.formats.vectors import write_vectors
    from models_core.lrr.formats.word_lists import read_words, write_keywords
    from models_core.lrr.segmentation import Bootstrapping
    from models_core.lrr.vectorising import vectorise

    outputs = [out / name for name in ("keywords.dat", "vocabulary.dat", "vectors.dat")]
    check_outputs(outputs, overwrite)
    aspects = read_seeds(seeds)
    ignored = read_file(stopwords, "a list of words", read_words) if stopwords else []
    counted = read_file(vocabulary, "a vocabulary", read_words) if vocabulary else words
    options = ImportOptions(
        map=map_ or [], marks=marks or [], item_id=item_id, date_order=date_order
    )
    texts = read_reviews(reviews, options)
    if texts.overall.min() < 0:
        raise InvalidError("A vectors file cannot hold negative ratings: -1 stands for none.")
    if each_review:
        width = len(str(len(texts.items)))
        texts = texts._replace(items=[f"{n:0{width}}-{i}" for n, i in enumerate(texts.items, 1)])
    try:
        found = vectorise(texts, aspects, Bootstrapping(rounds, words_per_round), counted, ignored)
    except ValueError as error:
        raise InvalidError(f"Cannot segment the reviews: {error}.") from None

    sizes = found.items.documents.by_aspect().sum(axis=1)
    for aspect, size in zip(found.keywords, sizes, strict=True):
        typer.echo(f"{aspect.name}: {len(aspect.words)} keywords, {size:,.0f} words of text")
    typer.echo(f"{len(texts.texts):,} reviews gave {len(found.items.ids):,} vectors.")
    contents = [write_keywords(found.keywords), found.vocabulary, write_vectors(found.items)]
    for path, lines in zip(outputs, contents, strict=True):
        write_file(path, lines)
