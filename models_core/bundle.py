"""A model on disk: one `.npy` file per array and a JSON manifest. Nothing is pickled.

The manifest mirrors the model's fields by name, and their type hints say what to build on reading.
"""

import dataclasses
import hashlib
import json
from collections.abc import Callable, Mapping
from functools import cache
from io import BytesIO
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np
from scipy.sparse import csr_array

from models_core.compiled import in_parallel
from models_core.model import Model

FORMAT_VERSION = 1
_MANIFEST = "manifest.json"

State = TypeVar("State")


class BundleError(Exception):
    """A bundle is incomplete, altered, or written by a later release."""


def write_bundle(model: Model, folder: Path) -> None:
    """Write a model, without what has been folded into it, to an empty folder."""
    arrays: dict[str, np.ndarray] = {}
    tree = _flatten(model, "model", arrays)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)
    checksums = {name: _checksum(folder / f"{name}.npy") for name in arrays}
    manifest = {"format": FORMAT_VERSION, "model": tree, "checksums": checksums}
    (folder / _MANIFEST).write_text(json.dumps(manifest | {"checksum": _seal(manifest)}))


def read_bundle(folder: Path) -> Model:
    """Verify a bundle and map it into memory. Writing to its arrays leaves the files alone."""

    def mapped(name: str) -> np.ndarray:
        return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="c"))

    def verify(name: str) -> None:
        if _checksum(path := folder / f"{name}.npy") != manifest["checksums"][name]:
            raise BundleError(f"{path.name} does not match its checksum")

    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        if manifest["format"] != FORMAT_VERSION:
            raise BundleError(f"it has format {manifest['format']}, which needs a later release")
        if manifest.pop("checksum") != _seal(manifest):
            raise BundleError("its manifest does not match its checksum")
        in_parallel(verify, manifest["checksums"])
        model: Model = _build(Model, manifest["model"], mapped)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BundleError(f"it cannot be read ({error})") from error
    return model


def pack(state: object) -> bytes:
    """Return a folded-in user or item as bytes: a line of JSON, then its arrays' raw data.

    A restart unpacks thousands, and parsing an `.npy` header for each array would take longest.
    """
    arrays: dict[str, np.ndarray] = {}
    tree = _flatten(state, "", arrays)
    layouts = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    heading = json.dumps([tree, layouts]).encode()
    return b"".join([heading, b"\n", *(array.tobytes() for array in arrays.values())])


def unpack(kind: type[State], data: bytes) -> State:
    """Undo `pack`."""
    packed = BytesIO(data)
    tree, layouts = json.loads(packed.readline())
    arrays = {name: np.empty(shape, dtype) for name, (dtype, shape) in layouts.items()}
    for array in arrays.values():
        packed.readinto(array.data)
    state: State = _build(kind, tree, arrays.__getitem__)
    return state


def _flatten(value: Any, path: str, arrays: dict[str, np.ndarray]) -> Any:
    if isinstance(value, np.ndarray):
        arrays[path] = value
        return {"$array": path}
    if isinstance(value, csr_array):
        parts = (value.data, value.indices, value.indptr)
        return {"$sparse": _flatten(parts, path, arrays), "shape": list(map(int, value.shape))}
    if fields := _fields(type(value)):  # type: ignore[arg-type]
        value = {name: getattr(value, name) for name in fields}
    if isinstance(value, Mapping):
        return {key: _flatten(part, f"{path}.{key}", arrays) for key, part in value.items()}
    if isinstance(value, tuple | list):
        return [_flatten(part, f"{path}.{index}", arrays) for index, part in enumerate(value)]
    return value.item() if isinstance(value, np.generic) else value


def _build(kind: Any, node: Any, read_array: Callable[[str], np.ndarray]) -> Any:
    if not isinstance(node, dict | list):
        return node
    if get_origin(kind) in (Union, UnionType):
        [kind] = [option for option in get_args(kind) if option is not NoneType]
    inner = get_args(kind)
    if isinstance(node, list):
        if inner == (str, ...):  # a vocabulary, which is long
            return tuple(node)
        kinds = inner if len(inner) == len(node) and ... not in inner else inner[:1] * len(node)
        parts = [_build(*pair, read_array) for pair in zip(kinds, node, strict=True)]
        return parts if get_origin(kind) is list else tuple(parts)
    if "$array" in node:
        return read_array(node["$array"])
    if "$sparse" in node:
        data, indices, starts = (read_array(part["$array"]) for part in node["$sparse"])
        return csr_array((data, indices, starts), shape=tuple(node["shape"]))
    if fields := _fields(kind):
        return kind(**{name: _build(fields[name], node[name], read_array) for name in node})
    return {key: _build(inner[1], part, read_array) for key, part in node.items()}


@cache
def _fields(kind: Any) -> dict[str, Any]:
    """Return the stored fields of a record: those of a dataclass that count in comparisons."""
    if dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind) if field.init and field.compare]
    else:
        names = getattr(kind, "_fields", [])
    hints = get_type_hints(kind) if names else {}
    return {name: hints[name] for name in names}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _seal(manifest: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(manifest).encode()).hexdigest()
