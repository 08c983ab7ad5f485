"""Follows a submitted job to its end, and finds the real reason if it fails."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any, NamedTuple

from redlib.engines.cluster.signals import Signals, pause, task_error
from redlib.engines.cluster.tasks import Tasks
from redlib.engines.errors import EngineError
from redlib.reductions import codec

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.engines.cluster.plan import Plan
    from redlib.engines.spark.sources import Distributed


class Report(NamedTuple):
    """Where a job's records were mapped."""

    tasks: int
    in_java: int
    handed_back: int
    """By compiled code, to the caller."""
    in_python: int


class Monitor:
    def __init__(self, driver: Any, run: Run, plan: Plan, tasks: Tasks | Distributed) -> None:
        self._driver, self._run, self._tasks = driver, run, tasks
        self._signals = Signals(run, plan, tasks)
        self._counts: dict[int, list[int]] = {}
        self._done = 0

    @property
    def report(self) -> Report:
        totals = map(sum, zip([0, 0, 0], *self._counts.values(), strict=True))
        return Report(len(self._counts), *totals)

    def wait(self) -> None:
        """Return if the job succeeds. Raises `JobError`, or `NeedsPython` to have it run again."""
        began = time.monotonic()
        while True:
            ended, errors, signals = codec.loads(self._driver.poll())
            for signal in signals:
                self._take(*signal)
            self._run.progress.advance(max(0, self._done - self._run.progress.done))
            if ended or self._signals.overdue:
                self._signals.check_input()
                if errors:
                    raise self._error(errors)
                return
            pause(began)

    def _take(self, attempt: str, kind: str, content: Any) -> None:
        if kind != "mapped":
            self._signals.take(attempt, kind, content)
        elif (index := content[0]) not in self._counts:
            self._counts[index] = content[1:]
            self._done += self._tasks.all[index].size if isinstance(self._tasks, Tasks) else 1

    def _error(self, errors: list[str]) -> Exception:
        """`errors` holds Spark's account of the failure, and then each of its causes."""
        for attempt, content in self._signals.failed.items():
            if f"[{attempt}]" in errors[0]:
                return task_error(f"Spark's {attempt}", content)
        lines = errors[-1].strip().splitlines()
        error = EngineError(f"Spark's job failed: {lines[-1 if 'Traceback' in lines[0] else 0]}")
        error.add_note(f"In Spark:\n{errors[0].rstrip()}")
        return error
