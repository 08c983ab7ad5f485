"""What tasks tell the caller while a job runs, and the real reason for its failure in that."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any

from redlib.engines.cluster.tasks import NeedsPython
from redlib.engines.errors import EngineError, Failure, JobError, describe
from redlib.engines.fold import Folding
from redlib.engines.shipping import pickling
from redlib.sources.base import SourceError

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.engines.cluster.plan import Plan
    from redlib.engines.cluster.tasks import MapInput

_GRACE_SECONDS = 1.0
"""Once a job is bound to fail, how long earlier tasks have to report an earlier record."""


class Signals:
    def __init__(self, run: Run, plan: Plan, tasks: MapInput) -> None:
        self.failed: dict[str, Any] = {}
        """By task: what its latest failed attempt sent, for `task_error`."""
        self._run, self._plan, self._tasks = run, plan, tasks
        self._bad_records: dict[int, Failure] = {}
        self._doomed_at: float | None = None

    def take(self, task: str, kind: str, content: Any) -> None:
        """Take a "failed", a "handed-back" or a "gave-up". Raises `NeedsPython`."""
        if kind == "failed":
            self.failed[task] = content
        elif self._run.on_error is None and (failure := self._first_failure(*content)):
            self._bad_records[content[0]] = failure
            self.doom()
        elif kind == "gave-up" and not self._bad_records:
            raise NeedsPython("the compiled mapper handed most records back")

    def doom(self) -> None:
        """Note that the job cannot succeed."""
        self._doomed_at = self._doomed_at or time.monotonic()

    @property
    def overdue(self) -> bool:
        """Whether to stop waiting for the job."""
        return self._doomed_at is not None and time.monotonic() - self._doomed_at > _GRACE_SECONDS

    def check_input(self) -> None:
        """Raise if a record or a file is to blame."""
        if self._bad_records:
            raise self._bad_records[min(self._bad_records)].job_error()
        self._tasks.check_unchanged()

    def _first_failure(self, index: int, handed_back: list[Any]) -> Failure | None:
        """Try a task's earliest hand-backs, so that a job that is bound to fail ends early."""
        assert self._plan.program is not None
        failures: list[Failure] = []
        folding = Folding(self._run.mapper, self._run.reduction, failures.append, keep_going=False)
        folding.fold(self._tasks.replayer(index, self._plan.program.layout)(handed_back))
        return failures[0] if failures else None


def pause(began: float) -> None:
    """Wait before the next look at a job: briefly while it is young."""
    time.sleep(min(0.5, 0.01 + (time.monotonic() - began) / 50))


def task_error(task: str, content: Any) -> Exception:
    """The error for a pickled `Failure`, or for a message and a stack trace from Java."""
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
