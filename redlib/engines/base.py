"""What an engine is, and what it is given."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from redlib.engines.errors import Failure, JobError
from redlib.engines.fold import Folding, Mapper, merge_into, merge_state
from redlib.engines.progress import Progress
from redlib.sources import as_source
from redlib.sources.base import check_positive, check_split_size

if TYPE_CHECKING:
    from redlib.engines.output.spill import Spill
    from redlib.reductions import Accumulator, Aggregation
    from redlib.sources.base import BadRecord, Batch, Source, Split


class Run:
    """One run of a job. Only the thread that called the job may use it.

    An engine may be handed a run that another has begun. So it takes its input from `splits()`,
    and its result must include `accumulator`, which holds the values that came before.
    """

    def __init__(
        self,
        mapper: Mapper,
        reduction: Aggregation[Any, Any, Any],
        source: Source[Any],
        *,
        workers: int | None = None,
        progress: bool | None = False,
        on_error: Callable[[JobError], object] | None = None,
        split_size: int | None = None,
    ) -> None:
        if on_error is not None and not callable(on_error):
            raise TypeError(f"on_error must be a function that takes a JobError, not {on_error!r}")
        self.mapper = mapper
        self.reduction = reduction
        self.source = source
        self.workers_asked = check_positive("workers", workers)
        self.progress = Progress(source, progress)
        self.on_error = on_error
        self.split_size = check_split_size(split_size)
        self.spill: Spill | None = None
        """Under `job.write`: moves `accumulator` to disk whenever it has grown too large."""
        self._splits: Iterator[Split[Any]] | None = None
        self._folding = Folding(mapper, reduction, self.report, keep_going=on_error is not None)

    @property
    def workers(self) -> int:
        """How many workers a local engine uses: as asked, or one for each usable core."""
        return self.workers_asked or usable_cores()

    @property
    def accumulator(self) -> Accumulator[Any, Any]:
        """Everything that `fold` and `merge` have been given."""
        return self._folding.accumulator

    def take_accumulator(self) -> Accumulator[Any, Any]:
        """Hand over `accumulator`, and go on with an empty one."""
        taken, self._folding.accumulator = self.accumulator, self.reduction.accumulator()
        return taken

    def splits(self, size: int | None = None) -> Iterator[Split[Any]]:
        """The splits not yet taken. `size` is a wish, which the user's or an earlier one beats."""
        if self._splits is None:
            self._splits = self.source.splits(self.split_size or size)
        return self._splits

    def resume_from(self, splits: Iterable[Split[Any]]) -> None:
        """Say what is left, before handing the run to another engine."""
        self._splits = iter(splits)

    def fold(self, items: Iterable[Batch[Any] | BadRecord]) -> None:
        """Run the real mapper on these records, here, and report those that fail."""
        self._folding.fold(items)
        self._relieve()

    def merge(self, later: Accumulator[Any, Any]) -> None:
        """Take in a worker's accumulator. If order matters, call this in input order."""
        merge_into(self.accumulator, later)
        self._relieve()

    def merge_saved(self, saved: Any) -> None:
        """As `merge`, for a state in its saved form."""
        if not (self.spill and self.spill.takes(saved)):
            merge_state(self.accumulator, self.reduction.load(saved))
            self._relieve()

    @property
    def has_spilled(self) -> bool:
        return self.spill is not None and self.spill.has_begun

    def result(self) -> Any:
        """The result of `accumulator`, or None if `spill` has the rest and must finish it."""
        return None if self.has_spilled else self.accumulator.result()

    def report(self, failure: Failure) -> None:
        """Raise a failing record's `JobError`, or give it to `on_error`."""
        error = failure.job_error()
        if self.on_error is None:
            raise error
        self.on_error(error)

    def _relieve(self) -> None:
        if self.spill:
            self.spill.relieve()


class Explanation(str):
    """How a job would run and why, as text to print and as attributes to test."""

    engine: str
    reason: str
    java_source: str | None
    """The compiled mapper, if it compiles."""
    compile_error: str | None
    """Otherwise what keeps it from compiling, if the engine tried."""

    def __new__(
        cls,
        engine: str,
        reason: str,
        *,
        java_source: str | None = None,
        compile_error: str | None = None,
    ) -> Explanation:
        if java_source is not None:
            mapper = "compiled to Java" if engine != "serial" else "Python, though it compiles"
        else:
            mapper = "Python" if compile_error is None else f"Python, not compiled: {compile_error}"
        self = super().__new__(cls, f"engine: {engine}\nwhy:    {reason}\nmapper: {mapper}")
        self.engine, self.reason = engine, reason
        self.java_source, self.compile_error = java_source, compile_error
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return str.__new__, (type(self), str(self)), vars(self)

    @property
    def compiled(self) -> bool:
        """Whether the mapper would run as Java."""
        return self.java_source is not None and self.engine != "serial"

    def __repr__(self) -> str:
        return str(self)


class Engine(ABC):
    """Maps a source's splits to partial results and merges them."""

    def open_source(self, source: Source[Any] | Iterable[Any]) -> Source[Any]:
        """The source for one run. An engine that has storage of its own lists the files there."""
        return as_source(source)

    @abstractmethod
    def run(self, run: Run) -> Any:
        """The job's finished result."""

    @abstractmethod
    def explain(self, run: Run) -> Explanation:
        """How this engine would run the job. Runs no record and starts nothing."""

    def write(self, run: Run, folder: str) -> None:
        """Write the result as parts in a new folder. This default holds it in memory first."""
        from redlib.engines.output.write import write_result

        write_result(lambda: self.run(run), folder)


class LocalEngine(Engine):
    """An engine whose `run` lets a result that grows too large go to the run's `spill`."""

    def write(self, run: Run, folder: str) -> None:
        from redlib.engines.output.write import write_spilling

        write_spilling(run, self.run, folder)


class PythonEngine(LocalEngine):
    """An engine that leaves its work in the run's accumulator."""

    @abstractmethod
    def fold(self, run: Run) -> None:
        """Fold what remains of `run.splits()` into `run.accumulator`, in order."""

    def run(self, run: Run) -> Any:
        self.fold(run)
        return run.result()


def usable_cores() -> int:
    """The cores that this process may use, given its affinity and its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # loky's cpu_count knows this too, but importing it would add 40 ms to a first JVM job.
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        words = []
        with suppress(OSError, ValueError):
            for name in names:
                with open(f"/sys/fs/cgroup/{name}", "rb") as file:
                    words += file.read().split()
            quota, period = map(int, words)
            if quota > 0:
                return min(cores or 1, -(-quota // period))
    return cores or 1
