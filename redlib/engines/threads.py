"""A thread pool: for mappers that wait or release the GIL, and for free-threaded Python."""

from __future__ import annotations

from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from redlib.engines.base import Explanation, PythonEngine, Run
from redlib.engines.pool import Dealer
from redlib.engines.worker import Outcome, Task

if TYPE_CHECKING:
    from redlib.sources.base import Split


class Threads(PythonEngine):
    def fold(self, run: Run) -> None:
        pool = ThreadPoolExecutor(run.workers, thread_name_prefix="redlib")
        try:
            fold_on_threads(run, pool)
        except BaseException:
            pool.shutdown(wait=False)
            raise
        pool.shutdown()

    def explain(self, run: Run) -> Explanation:
        return Explanation("threads", f"asked for; {run.workers} threads in this process")


def fold_on_threads(run: Run, pool: Executor) -> None:
    crew = _ThreadCrew(run, pool)
    try:
        Dealer(run, crew).fold()
    finally:
        for task in crew.tasks:
            task.stop()


class _ThreadCrew:
    def __init__(self, run: Run, pool: Executor) -> None:
        self.tasks: WeakSet[Task] = WeakSet()
        self._run = run
        self._pool = pool

    def submit(self, splits: list[Split[Any]]) -> Future[Outcome]:
        task = Task(self._run.mapper, self._run.reduction, splits, self._run.on_error is not None)
        self.tasks.add(task)
        # The caller's context holds, for one, the precision of `Decimal` arithmetic.
        return self._pool.submit(copy_context().run, task)

    def receive(self, reply: Outcome) -> Outcome:
        return reply
