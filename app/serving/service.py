"""How a request reaches the store and does heavy work without holding up the event loop."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import copy_context
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from app.errors import UnavailableError
from app.serving.replica import Replica
from app.store.database import Database

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MOST_HEAVY_IN_HAND = 200  # each holds its body in memory
OPTIONAL_READ_SECONDS = 2
SWAP_WAIT_SECONDS = 10


class Service:
    """Each kind of work has threads of its own, so that a queue of one kind starves no other.

    Together they take fewer connections than the database's pool holds.
    """

    def __init__(self, database: Database) -> None:
        self.database = database
        self.replica = Replica(database)
        self._readers = ThreadPoolExecutor(6, "reader")
        self._writers = ThreadPoolExecutor(3, "writer")
        self._computers = ThreadPoolExecutor(2, "computer")
        self._importer = ThreadPoolExecutor(1, "importer")
        self._heavy_in_hand = 0

    @contextmanager
    def running(self) -> Iterator[None]:
        """Follow the store until the block ends, then finish the work in hand."""
        with (
            self.replica.following(),
            self._readers,
            self._writers,
            self._computers,
            self._importer,
        ):
            yield

    async def read(
        self,
        query: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Run a query."""

        def work() -> Result:
            with self.database.read() as connection:
                return query(connection, *args, **kwargs)

        return await _run(self._readers, work)

    async def try_read(
        self,
        query: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result | None:
        """Run a query that an answer can do without, or soon return None."""
        if self.replica.reachable:
            with suppress(UnavailableError, TimeoutError):
                async with asyncio.timeout(OPTIONAL_READ_SECONDS):
                    return await self.read(query, *args, **kwargs)
        return None

    async def write(
        self,
        change: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Commit a change, which then holds at once in this process."""

        def transaction(database: Database) -> Result:
            with database.write() as connection:
                return change(connection, *args, **kwargs)

        return await self.apply(transaction)

    async def apply(
        self,
        change: Callable[Concatenate[Database, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """The same, for a change that opens its own transactions."""

        def work() -> Result:
            result = change(self.database, *args, **kwargs)
            self.replica.catch_up()
            return result

        if not self.replica.reachable:  # rather than queue up behind attempts to connect
            raise UnavailableError("The database is not available.")
        return await _run(self._writers, work)

    async def compute(self, work: Callable[[], Result], *, heavy: bool) -> Result:
        """Do work on the model. For light work, the hop to a thread costs more than the work."""
        if not heavy:
            return work()
        if self._heavy_in_hand >= MOST_HEAVY_IN_HAND:
            raise UnavailableError("Too many large requests are waiting.")
        self._heavy_in_hand += 1
        try:
            return await _run(self._computers, work)
        finally:
            self._heavy_in_hand -= 1

    async def take_file(self, work: Callable[[], Result]) -> Result:
        """Work on an uploaded file. They take turns, which bounds the memory that they use."""
        return await _run(self._importer, work)

    async def serve_active_model(self, seconds: float = SWAP_WAIT_SECONDS) -> None:
        """Wait a while for the active version to load, so the caller's next request meets it."""
        await _run(self._readers, self.replica.catch_up)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while (view := self.replica.view).loaded_version != view.active_version:
                    await asyncio.sleep(0.01)


async def _run(threads: ThreadPoolExecutor, work: Callable[[], Result]) -> Result:
    return await asyncio.get_running_loop().run_in_executor(threads, copy_context().run, work)
