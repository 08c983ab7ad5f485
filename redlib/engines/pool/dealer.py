"""Deals splits to a pool of Python workers, and merges what comes back in input order."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from redlib.engines.errors import EngineError, NotPortableError
from redlib.engines.slices import Pace, split_size

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.engines.pool.worker import Outcome
    from redlib.sources.base import Split

_TASK_SECONDS = 0.5
"""Long enough that sending back a partial result with many keys is a small part of a task."""
_MOST_SPLITS_A_TASK = 8
_GRACE_SECONDS = 1.0
"""How long a failure waits for earlier tasks, so that the first bad record is the one named."""


class Crew(Protocol):
    """The workers of one run."""

    def submit(self, splits: list[Split[Any]]) -> Future[Any]: ...

    def receive(self, reply: Any) -> Outcome:
        """The outcome in what a task's future gave."""


class _Sent(NamedTuple):
    splits: list[Split[Any]]
    future: Future[Any]

    @property
    def size(self) -> int:
        return sum(split.size for split in self.splits)


class Dealer:
    """Keeps each worker busy with one task more in hand, so memory does not follow the input."""

    def __init__(self, run: Run, crew: Crew) -> None:
        self._run = run
        self._crew = crew
        self._workers = run.workers
        self._splits = run.splits(split_size(run.source, 64 * self._workers))
        total = run.source.size()
        self._undealt = None if total is None else total - run.progress.done
        self._pace = Pace(_TASK_SECONDS)
        self._sent: deque[_Sent] = deque()
        self._outcomes: dict[Future[Any], Outcome] = {}

    def fold(self) -> None:
        """Fold all the splits. After `NotPortableError`, the run can go on in this process."""
        try:
            for splits in self._tasks():
                self._send(splits)
                while self._is_full():
                    self._collect()
            self._drain()
        except NotPortableError:
            unmerged = [split for sent in self._sent for split in sent.splits]
            self._run.resume_from(chain(unmerged, self._splits))
            raise
        except BrokenExecutor as error:
            raise EngineError(
                "a worker process died: it was killed, ran out of memory or crashed in native code"
            ) from error
        finally:
            for sent in self._sent:
                sent.future.cancel()

    def _tasks(self) -> Iterator[list[Split[Any]]]:
        task: list[Split[Any]] = []
        size = 0
        for split in self._splits:
            task.append(split)
            size += split.size
            wanted = self._pace.amount
            if self._undealt is not None:  # Smaller toward the end, so that workers end together.
                self._undealt -= split.size
                wanted = min(wanted, self._undealt // (2 * self._workers))
            if size >= wanted or len(task) == _MOST_SPLITS_A_TASK:
                yield task
                task, size = [], 0
        if task:
            yield task

    def _send(self, splits: list[Split[Any]]) -> None:
        try:
            self._sent.append(_Sent(splits, self._crew.submit(splits)))
        except NotPortableError:
            self._splits = chain(splits, self._splits)
            self._drain()
            raise

    def _is_full(self) -> bool:
        running = len(self._sent) - len(self._outcomes)
        return running >= 2 * self._workers or len(self._sent) >= 8 * self._workers

    def _drain(self) -> None:
        while self._sent:
            self._collect()

    def _collect(self) -> None:
        """Wait a moment for any task, then merge those whose turn has come."""
        running = {sent.future: sent for sent in self._sent if sent.future not in self._outcomes}
        for future in wait(running, timeout=0.2, return_when=FIRST_COMPLETED).done:
            outcome = self._outcome(future)
            self._pace.observe(running[future].size, outcome.seconds)
            if outcome.failures and self._run.on_error is None:
                self._raise_first_failure(future)
        self._run.progress.advance(0)
        while self._sent and self._sent[0].future in self._outcomes:
            sent = self._sent.popleft()
            outcome = self._outcomes.pop(sent.future)
            for failure in outcome.failures:
                self._run.report(failure)
            self._run.merge(outcome.accumulator)
            self._run.progress.advance(sent.size)

    def _outcome(self, future: Future[Any]) -> Outcome:
        if future not in self._outcomes:
            self._outcomes[future] = self._crew.receive(future.result())
        return self._outcomes[future]

    def _raise_first_failure(self, failed: Future[Any]) -> None:
        futures = [sent.future for sent in self._sent]
        earlier = futures[: futures.index(failed)]
        wait(earlier, timeout=_GRACE_SECONDS)
        for future in [*earlier, failed]:
            if future.done():
                for failure in self._outcome(future).failures:
                    self._run.report(failure)
