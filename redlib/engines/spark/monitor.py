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


def wait(driver: Any, run: Run, plan: Plan, tasks: Tasks | Distributed) -> Report:
    """Return if the job succeeds. Raises `JobError`, or `NeedsPython` to have it run again."""
    signals, began = Signals(run, plan, tasks), time.monotonic()
    counts: dict[int, list[int]] = {}
    done = 0
    while True:
        ended, errors, news = codec.loads(driver.poll())
        for attempt, kind, content in news:
            if kind != "mapped":
                signals.take(attempt, kind, content)
            elif (index := content[0]) not in counts:
                counts[index] = content[1:]
                done += tasks.all[index].size if isinstance(tasks, Tasks) else 1
        run.progress.advance(max(0, done - run.progress.done))
        if ended or signals.overdue:
            signals.check_input()
            if errors:
                raise _error(errors, signals)
            return Report(len(counts), *map(sum, zip([0, 0, 0], *counts.values(), strict=True)))
        pause(began)


def _error(errors: list[str], signals: Signals) -> Exception:
    """`errors` holds Spark's account of the failure, and then each of its causes."""
    for attempt, content in signals.failed.items():
        if f"[{attempt}]" in errors[0]:
            return task_error(f"Spark's {attempt}", content)
    lines = errors[-1].strip().splitlines()
    error = EngineError(f"Spark's job failed: {lines[-1 if 'Traceback' in lines[0] else 0]}")
    error.add_note(f"In Spark:\n{errors[0].rstrip()}")
    return error
