"""Settings of the interpreter and its libraries, for each process of the product."""

import gc
import os
import sys


def tune_process() -> None:
    """The variables reach only libraries that are loaded later, and processes started later."""
    # Its idle threads spin, on the cores that kernels and requests need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Otherwise glibc keeps what a training's threads have freed, each in an arena of its own.
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")
    # Imports and rows make many objects and next to no cycles: looking took half of a read's time.
    gc.set_threshold(50_000)
    # How long a thread that is back from a kernel, or the event loop, waits for another's Python.
    sys.setswitchinterval(0.0005)
