"""Follows a submitted job to its end, and finds the real reason if it fails."""

from __future__ import annotations

import re
import time
from typing import TYPE_CHECKING, Any, NamedTuple

from redlib.engines import pickling
from redlib.engines.cluster.gather import first_failure
from redlib.engines.cluster.tasks import NeedsPython
from redlib.engines.errors import EngineError, Failure, JobError, describe
from redlib.reductions import codec
from redlib.sources.base import SourceError

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.engines.cluster.plan import Plan
    from redlib.engines.cluster.tasks import Tasks
    from redlib.engines.hadoop.driver import Driver

_GRACE_SECONDS = 1.0
"""Once a job is bound to fail, how long earlier tasks have to report an earlier record."""
_SIGNAL = re.compile(r"attempt(?P<task>_.*_[mr]_\d+)_\d+\.(?P<kind>.*)")


class Report(NamedTuple):
    """What Hadoop says of a job."""

    job_id: str
    url: str
    state: str
    """PREP, RUNNING, SUCCEEDED, FAILED or KILLED."""
    counters: dict[str, int]


class Monitor:
    def __init__(self, driver: Driver, run: Run, plan: Plan, tasks: Tasks, job: Report) -> None:
        self.report = job
        self._driver, self._run, self._plan, self._tasks = driver, run, plan, tasks
        self._size = sum(task.size for task in tasks.all)
        self._failed: dict[str, Any] = {}
        """By task: what its latest failed attempt sent."""
        self._bad_records: dict[int, Failure] = {}
        self._doomed_at: float | None = None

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
            now = time.monotonic()
            if state == "SUCCEEDED":
                return
            overdue = self._doomed_at is not None and now - self._doomed_at > _GRACE_SECONDS
            if overdue or state in ("FAILED", "KILLED"):
                raise self._error(diagnosis or "")
            time.sleep(min(0.5, 0.01 + (now - began) / 50))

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
        if signal["kind"] == "failed":
            self._failed["task" + signal["task"]] = content
        elif self._run.on_error is None and (
            failure := first_failure(self._run, self._plan, self._tasks, *content)
        ):
            self._bad_records[content[0]] = failure
        elif signal["kind"] == "gave-up" and not self._bad_records:
            raise NeedsPython("the compiled mapper handed most records back")
        # A cluster tries a failed task again. The local runner does not, but runs all the others.
        if self._bad_records or (self._failed and self._driver.is_local):
            self._doomed_at = self._doomed_at or time.monotonic()

    def _error(self, diagnosis: str) -> Exception:
        if self._bad_records:
            return self._bad_records[min(self._bad_records)].job_error()
        self._tasks.check_unchanged()
        job = f"Hadoop's {self.report.job_id}"
        for task, content in sorted(self._failed.items()):
            if self._driver.is_local or task in diagnosis:
                return _task_error(f"{task} of {job}", content)
        reason = self._driver.log() if self._driver.is_local else diagnosis.strip()
        ending = "was killed" if self.report.state == "KILLED" else "failed"
        return EngineError(f"{job} {ending}: {reason}")


def _task_error(task: str, content: Any) -> Exception:
    if not isinstance(content, bytes):
        message, trace = content
        error: JobError = EngineError(f"{message} (in {task})")
        error.add_note(f"In the task:\n{trace.rstrip()}")
        return error
    failure: Failure = pickling.loads(content)
    if failure.place is not None:
        return failure.job_error()
    if isinstance(failure.error, JobError | SourceError):
        return failure.error
    error = JobError(f"{describe(failure.error)} (in {task})")
    error.__cause__ = failure.error
    return error
