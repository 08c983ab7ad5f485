"""Follows a submitted job to its end, and finds the real reason if it fails."""

from __future__ import annotations

import re
import time
from typing import TYPE_CHECKING, Any, NamedTuple

from redlib.engines.cluster.signals import Signals, pause, task_error
from redlib.engines.errors import EngineError
from redlib.reductions import codec

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.engines.cluster.plan import Plan
    from redlib.engines.cluster.tasks import Tasks
    from redlib.engines.hadoop.driver import Driver

_SIGNAL = re.compile(r"attempt(?P<task>_.*_[mr]_\d+)_\d+\.(?P<kind>.*)")


class Report(NamedTuple):
    """What Hadoop says of a job."""

    job_id: str
    url: str
    state: str
    """PREP, RUNNING, SUCCEEDED, FAILED or KILLED."""
    counters: dict[str, int]


class Monitor:
    def __init__(self, driver: Driver, run: Run, plan: Plan, tasks: Tasks, job_id: str, url: str):
        self.report = Report(job_id, url, "PREP", {})
        self._driver, self._run, self._tasks = driver, run, tasks
        self._size = sum(task.size for task in tasks.all)
        self._signals = Signals(run, plan, tasks)

    def wait(self) -> None:
        """Return if the job succeeds. Raises `JobError`, or `NeedsPython` to have it run again."""
        began = time.monotonic()
        while True:
            state, maps, reduces, diagnosis, counters, signals = self._driver.call("poll")
            counters = counters or self.report.counters  # YARN forgets them as a job ends.
            self.report = self.report._replace(state=state, counters=counters)
            self._show(1 if state == "SUCCEEDED" else maps, reduces)
            for name in sorted(signals, key=lambda name: (len(name), name)):
                self._take(name, codec.loads(signals[name]))
            if state == "SUCCEEDED":
                self._tasks.check_unchanged()
                return
            if self._signals.overdue or state in ("FAILED", "KILLED"):
                raise self._error(diagnosis or "")
            pause(began)

    def _show(self, maps: float, reduces: float) -> None:
        counters = self.report.counters
        records = sum(counters.get(f"Records mapped in {name}", 0) for name in ("Java", "Python"))
        status = f"{self.report.job_id}, reduce {reduces:.0%}, {records:,} records"
        if failed := counters.get("Failed map tasks", 0) + counters.get("Failed reduce tasks", 0):
            status += f", {failed} failed attempts"
        progress = self._run.progress
        progress.advance(max(0, round(maps * self._size) - progress.done), status)

    def _take(self, name: str, content: Any) -> None:
        signal = _SIGNAL.fullmatch(name)
        assert signal is not None
        self._signals.take("task" + signal["task"], signal["kind"], content)
        # A cluster tries a failed task again. The local runner does not, but runs all the others.
        if self._signals.failed and self._driver.is_local:
            self._signals.doom()

    def _error(self, diagnosis: str) -> Exception:
        self._signals.check_input()
        job = f"Hadoop's {self.report.job_id}"
        for task, content in sorted(self._signals.failed.items()):
            if self._driver.is_local or task in diagnosis:
                return task_error(f"{task} of {job}", content)
        reason = self._driver.log() if self._driver.is_local else diagnosis.strip()
        ending = "was killed" if self.report.state == "KILLED" else "failed"
        return EngineError(f"{job} {ending}: {reason}")
