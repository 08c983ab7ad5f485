"""The course of a job on any cluster."""

from __future__ import annotations

from abc import abstractmethod
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from redlib.engines.base import Engine, Run
from redlib.engines.errors import EngineError

# Methods import the rest, here and in subclasses, which keeps `from redlib import *` quick.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from contextlib import AbstractContextManager

    from redlib.engines.cluster.messages import Message
    from redlib.engines.cluster.plan import Plan
    from redlib.engines.cluster.tasks import MapInput


class Submission(Protocol):
    """A run whose input has been cut into tasks, and so can be submitted more than once."""

    @property
    def tasks(self) -> MapInput: ...

    def submit(self, plan: Plan) -> AbstractContextManager[Iterator[Message]]:
        """Run the job to its end, and give its output. Raises `JobError` or `NeedsPython`.

        On the way out, a job that still runs is killed, and all that it left is removed.
        """


class ClusterEngine(Engine):
    def run(self, run: Run) -> Any:
        from redlib.engines.cluster import gather

        return self._complete(run, self._plan(run), gather.result)

    def write(self, run: Run, folder: str) -> None:
        from redlib.engines.cluster import gather
        from redlib.engines.cluster.output import new_output

        with new_output(folder) as output:
            plan = self._plan(run)._replace(as_lines=True, drafts=output.drafts)
            self._complete(run, plan, partial(gather.write, output))

    @abstractmethod
    def _plan(self, run: Run) -> Plan:
        """The plan to try first."""

    @abstractmethod
    def _prepare(self, run: Run, plan: Plan, stack: ExitStack) -> Submission:
        """Reach the cluster and cut the input. The stack gets all that must be closed."""

    def _complete(
        self, run: Run, plan: Plan, gather: Callable[[Run, Plan, MapInput, Iterator[Message]], Any]
    ) -> Any:
        from redlib.engines.cluster.tasks import NeedsPython
        from redlib.engines.shipping.mutation import refuse_writer

        def attempt(plan: Plan) -> Any:
            with submission.submit(plan) as blocks:
                return gather(run, plan, submission.tasks, blocks)

        refuse_writer(run.mapper)
        with ExitStack() as stack:
            submission = self._prepare(run, plan, stack)
            try:
                return attempt(plan)
            except NeedsPython as need:
                plan = plan.in_python(str(need))
            try:
                return attempt(plan)
            except EngineError as error:
                error.add_note(f"The mapper compiles, but it ran as Python: {plan.obstacle}.")
                raise


def check_count(name: str, count: int | None) -> int | None:
    if count is not None and (not hasattr(count, "__index__") or count < 1):
        raise ValueError(f"{name} must be a positive integer or None, not {count!r}")
    return None if count is None else int(count)
