"""How kernels are compiled, cached and spread over cores.

Every kernel is serial and releases the GIL, and `in_parallel` runs it on one shard per thread. So
training and serving share kernels, and numba's own thread pools, which abort when two threads or a
forked child use them, are never started.
"""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from sys import modules
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from models_core.arrays import Int64Array

Function = TypeVar("Function", bound=Callable[..., Any])
Shard = TypeVar("Shard")
Result = TypeVar("Result")

THREADS: int = numba.config.NUMBA_NUM_THREADS
_CACHE_ROOT = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("jmars") / "kernels")
# Enough for sums to vectorise. Full fastmath would also assume that no value is NaN or infinite.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}
# The wrappers through which Python or C would call a function take longer to compile than it does.
_OPTIONS = {"fastmath": _FAST_MATH, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER_OPTIONS = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}


class _ReadyCache(FunctionCache):  # type: ignore[misc]
    """Loads machine code without first setting the compiler up, which takes a fifth of a second."""

    def load_overload(self, signature: Any, target: Any) -> Any:
        rtsys.initialize(target)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, target)


def kernel(function: Function) -> Function:
    """Compile a function on first use, and keep the machine code on disk."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    numba.config.CACHE_DIR = str(_CACHE_ROOT / _source_digest(function.__module__))
    with suppress(RuntimeError):  # no folder is writable: every process compiles for itself
        compiled._cache = _ReadyCache(function)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """Compile a small function into each kernel that calls it. Python cannot call it."""
    return cast(Function, numba.njit(**_INNER_OPTIONS)(function))


def hot(function: Function) -> Function:
    """Inline a function without reference counting, which costs two atomic writes per array.

    It may not allocate or return an array.
    """
    return cast(Function, numba.njit(_nrt=False, **_INNER_OPTIONS)(function))


def in_parallel(work: Callable[[Shard], Result], shards: Iterable[Shard]) -> list[Result]:
    """Run `work` on every shard, across all cores, and return the results in order."""
    shards = list(shards)
    if len(shards) == 1:
        return [work(shards[0])]
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, shards))


@contextmanager
def meanwhile(work: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Start some work on a spare core, and yield the function that waits for its result."""
    if THREADS == 1:
        yield work
        return
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(work).result


def even_shards(starts: Int64Array, smallest: int = 2_000) -> list[tuple[int, int]]:
    """Cut rows into a (first, last) range per core, given where each row's work starts."""
    if (count := min(int(starts[-1]) // smallest, THREADS)) < 2:
        return [(0, len(starts) - 1)]
    cuts = np.searchsorted(starts, np.linspace(0, starts[-1], count + 1)[1:-1]).tolist()
    return list(zip([0, *cuts], [*cuts, len(starts) - 1], strict=True))


@cache
def _source_digest(name: str) -> str:
    """Digest a module and the project's modules that it imports from.

    numba notices changes to a kernel's own file only, and would keep the old code of its callees.
    """
    module = modules[name]
    homes = {str(getattr(value, "__module__", "")) for value in vars(module).values()}
    imported = sorted(home for home in homes - {name} if home.startswith("models_core."))
    digest = hashlib.sha256(Path(module.__file__ or "").read_bytes())
    digest.update("".join(map(_source_digest, imported)).encode())
    return digest.hexdigest()[:16]
