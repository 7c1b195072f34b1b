"""The flags that say how to read a user's files, for every command that takes such files."""

from collections.abc import Callable
from functools import wraps
from inspect import Signature, signature
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

if TYPE_CHECKING:
    from app.ingest.options import ImportOptions


def with_import_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show the flags in place of a command's `options` parameter, and pass them to it as one."""
    flags = signature(_options).parameters
    own = {name: each for name, each in signature(command).parameters.items() if name != "options"}

    @wraps(command)
    def with_flags(**given: Any) -> None:
        options = _options(**{name: given.pop(name) for name in flags})
        command(**given, options=options)

    shown = {**own, **flags}
    with_flags.__signature__ = Signature(list(shown.values()))  # type: ignore[attr-defined]
    with_flags.__annotations__ = {name: each.annotation for name, each in shown.items()}
    return with_flags


def _flag(*names: str, help: str, metavar: str | None = None) -> Any:
    return Option(*names, help=help, metavar=metavar, rich_help_panel="How to read the files")


def _options(
    *,
    map_: Annotated[
        list[str] | None,
        _flag("--map", metavar="FIELD=COLUMN", help="A field's column, by name or position."),
    ] = None,
    item_map: Annotated[
        list[str] | None, _flag(metavar="FIELD=COLUMN", help="The same, for the catalogue.")
    ] = None,
    marks: Annotated[
        list[str] | None, _flag(metavar="COLUMN,...", help="Columns that hold aspect marks.")
    ] = None,
    item_id: Annotated[str | None, _flag(help="The item that every review is about.")] = None,
    user_id: Annotated[str | None, _flag(help="The user who wrote every review.")] = None,
    anonymous: Annotated[
        list[str] | None, _flag(metavar="NAME", help="An author's name that stands for nobody.")
    ] = None,
    scale: Annotated[str | None, _flag(metavar="MIN:MAX", help="The files' scale.")] = None,
    convert: Annotated[
        bool, _flag("--convert", help="Convert ratings from --scale to the store's scale.")
    ] = False,
    widen: Annotated[
        bool, _flag("--widen", help="Stretch the store's scale to cover --scale.")
    ] = False,
    date_order: Annotated[
        Literal["day-first", "month-first"] | None, _flag(help="How to read 01/02/2024.")
    ] = None,
) -> "ImportOptions":
    from app.ingest.options import ImportOptions

    return ImportOptions(
        map=map_ or [],
        item_map=item_map or [],
        marks=marks or [],
        item_id=item_id,
        user_id=user_id,
        anonymous=anonymous or [],
        scale=scale,
        convert=convert,
        widen=widen,
        date_order=date_order,
    )
