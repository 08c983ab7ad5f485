"""JVM threads in this process, with the mapper compiled."""

from __future__ import annotations

import time
from collections import deque
from itertools import chain, starmap
from typing import TYPE_CHECKING, Any, NamedTuple

from redlib.engines.base import Explanation, LocalEngine, Run
from redlib.engines.compiled import compile_run
from redlib.engines.errors import EngineError
from redlib.jvm import kernel, runtime
from redlib.jvm.kernel import KernelError, LocalRun, Mapped
from redlib.sources.base import BadRecord, Batch, Chunk

if TYPE_CHECKING:
    from redlib.compiler import Program
    from redlib.sources.base import Layout, Split

_START_SECONDS = 0.3
_JAVAC_SECONDS = 0.5
_REPLAY_PATIENCE = 0.2
_CHUNKS_PER_WORKER = 3
_SPLITS_PER_WORKER = 16
_SPLIT_SIZES = {"B": (256 << 10, 8 << 20), "records": (1, 1 << 20)}
"""From the least that is worth a call to Java, to the most that keeps the workers' ends close."""
_TABLE_BYTES = 32 << 20
"""For `job.write`: past this, a thread's keys go to Python, and from there to disk."""


class Jvm(LocalEngine):
    def __init__(self) -> None:
        self._compiled: tuple[Run, Program | Exception] | None = None
        self._plan: bytes | None = None

    def prepare(self, run: Run) -> tuple[Program, bytes]:
        """Start the JVM and build the mapper's class, or raise `EngineError`. Maps no record."""
        program = self._compile(run)
        try:
            if isinstance(program, Exception):
                raise program
            runtime.java_class("redlib.kernel.LocalRun")
            self._plan = self._plan or kernel.plan_bytes(program, run.reduction)
        except Exception as error:  # Also a JVM that will not start, or a full disk under javac.
            raise EngineError(f"the jvm engine cannot run this job: {error}") from error
        return program, self._plan

    def run(self, run: Run) -> Any:
        program, plan = self.prepare(run)
        self._compiled = self._plan = None
        java = LocalRun(plan, run.workers, _TABLE_BYTES if run.spill else None)
        feeder = _Feeder(run, java, program.layout)  # It holds what Java reads, until the close.
        try:
            feeder.feed()
            return _finish(run, java)
        except KernelError as error:
            raise EngineError(_describe(error)) from None
        finally:
            java.close()

    def explain(self, run: Run) -> Explanation:
        program = self._compile(run)
        if isinstance(program, Exception):
            return Explanation(
                "jvm", "it was asked for, and cannot run", compile_error=str(program)
            )
        return Explanation("jvm", "it was asked for", java_source=program.source)

    def startup_seconds(self, run: Run) -> float:
        """Roughly how long it would be before the first record is mapped."""
        program = self._compile(run)
        cached = not isinstance(program, Exception) and kernel.is_cached(program)
        return (0.002 if runtime.is_running() else _START_SECONDS) + _JAVAC_SECONDS * (not cached)

    def _compile(self, run: Run) -> Program | Exception:
        if self._compiled is None or self._compiled[0] is not run:
            self._compiled, self._plan = (run, compile_run(run)), None
        return self._compiled[1]


class _Submitted(NamedTuple):
    chunk: Chunk[Any]
    ticket: object


class _Feeder:
    """Keeps the JVM's threads supplied, and settles their chunks in input order."""

    def __init__(self, run: Run, java: LocalRun, layout: Layout) -> None:
        self._run = run
        self._java = java
        self._layout = layout
        self._pending: deque[_Submitted | Batch[Any] | BadRecord] = deque()
        self._shares: deque[int] = deque()
        self._in_java = self._handed_back = 0
        self._replay_seconds = 0.0

    def feed(self) -> None:
        splits = self._run.splits(self._split_size())
        for split in splits:
            self._submit(split)
            if self._python_would_be_faster():
                break
        self._settle(keep=0)
        if (following := next(splits, None)) is not None:
            from redlib.engines.auto import fold_in_python

            self._run.resume_from(chain([following], splits))
            fold_in_python(self._run)

    def _split_size(self) -> int | None:
        source = self._run.source
        size = source.size()
        if size is None or source.unit not in _SPLIT_SIZES:
            return None
        least, most = _SPLIT_SIZES[source.unit]
        return max(least, min(most, size // (self._run.workers * _SPLITS_PER_WORKER)))

    def _submit(self, split: Split[Any]) -> None:
        for item in split.chunks(self._layout):
            self._settle(keep=self._run.workers * _CHUNKS_PER_WORKER - 1)
            if isinstance(item, Chunk):
                ticket = self._java.submit(item.reader, item.data, item.start, item.end)
                self._pending.append(_Submitted(item, ticket))
            else:
                self._pending.append(item)
            self._shares.append(0)
        if self._shares:
            self._shares[-1] += split.size

    def _settle(self, keep: int) -> None:
        while len(self._pending) > keep:
            item = self._pending[0]
            if isinstance(item, _Submitted):
                self._settle_chunk(item.chunk, self._wait(item))
            else:
                self._run.fold([item])
            self._pending.popleft()
            self._run.progress.advance(self._shares.popleft())

    def _wait(self, submitted: _Submitted) -> Mapped:
        try:
            mapped = self._java.wait(submitted.ticket)
        except KernelError:
            submitted.chunk.check()
            raise
        submitted.chunk.check()
        return mapped

    def _settle_chunk(self, chunk: Chunk[Any], mapped: Mapped) -> None:
        for saved in mapped.given_up:
            self._run.merge_saved(saved)
        began = time.perf_counter()
        self._run.fold(chain.from_iterable(starmap(chunk.replay, mapped.handed_back)))
        self._replay_seconds += time.perf_counter() - began
        self._in_java += mapped.records
        self._handed_back += len(mapped.handed_back)

    def _python_would_be_faster(self) -> bool:
        """A record that comes back alone costs many times what it does in a batch."""
        return self._replay_seconds > _REPLAY_PATIENCE and self._handed_back * 16 > self._in_java


def _finish(run: Run, java: LocalRun) -> Any:
    """Finish in Java, which is quicker for many keys, unless Python holds what Java cannot."""
    if not run.has_spilled and java.load(run.reduction.save(run.accumulator.state)):
        run.take_accumulator()
        try:
            return java.finish()
        except KernelError as error:
            # Most likely there were no values, and Python has the answer or the error for that.
            if error.out_of_memory:
                raise
    run.merge_saved(java.save())
    return run.result()


def _describe(error: KernelError) -> str:
    if error.out_of_memory:
        return (
            f"the result does not fit in the JVM ({error}); give it more memory with "
            "REDLIB_JVM_OPTIONS=-Xmx16g, or use job.write, which keeps the result on disk"
        )
    return str(error)
