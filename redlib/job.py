"""A mapper and a reduction, to be run over any source on any engine."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from redlib.engines import find_engine
from redlib.engines.base import Engine, Explanation, Run
from redlib.engines.errors import EngineError, JobError
from redlib.reductions import as_aggregation
from redlib.sources import Source, as_source

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from redlib.reductions import Aggregation, Reduction

__all__ = ["EngineError", "Explanation", "Job", "JobError"]

Record = TypeVar("Record")
Result = TypeVar("Result")

_CO_ASYNC = 0x80 | 0x200  # inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Job(Generic[Record, Result]):
    """Maps each record to values, and reduces them all.

    A mapper that yields, or returns an iterator, gives each item as a value. Otherwise what it
    returns is one value.

    >>> from redlib import IntegerSum, MapUnion
    >>> def words(line):
    ...     for word in line.split():
    ...         yield word, 1
    >>> sorted(Job(words, MapUnion(IntegerSum())).run(["to be", "or not to be"]).items())
    [('be', 2), ('not', 1), ('or', 1), ('to', 2)]
    """

    def __init__(
        self,
        mapper: Callable[[Record], object],
        reduction: Aggregation[Any, Any, Result] | Reduction[Result],
    ) -> None:
        if not callable(mapper):
            raise TypeError(f"the mapper must be a function of one record, not {mapper!r}")
        code = getattr(mapper, "__code__", None)
        if code is not None and code.co_flags & _CO_ASYNC:
            raise TypeError("the mapper cannot be async; to overlap waiting, use engine='threads'")
        self.mapper = mapper
        self.reduction = as_aggregation(reduction)

    def run(
        self,
        source: Source[Record] | Iterable[Record],
        *,
        engine: str | Engine | Executor = "auto",
        workers: int | None = None,
        progress: bool | None = None,
        on_error: Callable[[JobError], object] | None = None,
        split_size: int | None = None,
    ) -> Result:
        """Reduce the values of every record. The result is the same on every engine.

        A failing record raises `JobError`. With `on_error` it contributes nothing instead, and
        the callback gets the error, on the calling thread. `progress=None` shows a bar for a
        long run on a terminal or in a notebook. `split_size` is in the source's unit.
        """
        chosen = find_engine(engine, source)
        run = self._begin(chosen, source, workers, progress, on_error, split_size)
        with closing(run.progress):
            result: Result = chosen.run(run)
        return result

    def write(
        self,
        source: Source[Record] | Iterable[Record],
        folder: str | os.PathLike[str],
        *,
        engine: str | Engine | Executor = "auto",
        workers: int | None = None,
        progress: bool | None = None,
        on_error: Callable[[JobError], object] | None = None,
        split_size: int | None = None,
    ) -> None:
        """Run the job into a new folder of JSON Lines parts, which `redlib.read_result` reads.

        This is for a `MapUnion` with more keys than one process can hold.
        """
        chosen = find_engine(engine, source)
        run = self._begin(chosen, source, workers, progress, on_error, split_size)
        with closing(run.progress):
            chosen.write(run, os.fspath(folder))

    def explain(
        self,
        source: Source[Record] | Iterable[Record],
        *,
        engine: str | Engine | Executor = "auto",
        workers: int | None = None,
    ) -> Explanation:
        """Say which engine would run the job, compiled or not, and why. Runs no record."""
        chosen = find_engine(engine, source)
        run = self._begin(chosen, source, workers, False, None, None)
        if isinstance(source, Source) or not run.source.one_shot:
            return chosen.explain(run)
        # The compiler looks at a few records, which would then be missing from the iterator.
        run.source = as_source(iter(()))
        blind = chosen.explain(run)
        return Explanation(
            blind.engine,
            f"{blind.reason} (the types of an iterator's records are not known, and may keep the "
            "mapper from compiling; Items(iterator) lets explain look without losing any)",
            java_source=blind.java_source,
            compile_error=blind.compile_error,
        )

    def __repr__(self) -> str:
        return f"Job({getattr(self.mapper, '__name__', self.mapper)}, {self.reduction!r})"

    def _begin(
        self,
        engine: Engine,
        source: Source[Record] | Iterable[Record],
        workers: int | None,
        progress: bool | None,
        on_error: Callable[[JobError], object] | None,
        split_size: int | None,
    ) -> Run:
        return Run(
            self.mapper,
            self.reduction,
            engine.open_source(source),
            workers=workers,
            progress=progress,
            on_error=on_error,
            split_size=split_size,
        )
