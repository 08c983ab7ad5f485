"""Real Spark: the user's session, or a local one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from redlib.engines.cluster.engine import ClusterEngine, check_count
from redlib.sources import is_sparks

if TYPE_CHECKING:
    from collections.abc import Iterable
    from contextlib import ExitStack

    from redlib.engines.base import Explanation, Run
    from redlib.engines.cluster.engine import Submission
    from redlib.engines.cluster.plan import Plan
    from redlib.engines.spark.monitor import Report
    from redlib.engines.spark.session import Context
    from redlib.sources.base import Source


class Spark(ClusterEngine):
    """Runs jobs on a `SparkSession` or a `SparkContext`, whose RDDs and DataFrames are sources too.

    With none, it takes the one that is running, or else starts a local one. `partitions` is the
    width of the shuffle by key. `shared_files` says that executors see this machine's files at the
    same paths, so that they need no copies.
    """

    def __init__(
        self, session: object = None, *, partitions: int | None = None, shared_files: bool = False
    ) -> None:
        self._context = _context_given(session)
        self.partitions = check_count("partitions", partitions)
        self.shared_files = shared_files
        self.last_job: Report | None = None
        """Where the records of the latest job were mapped, once it has succeeded."""

    def open_source(self, source: Source[Any] | Iterable[Any]) -> Source[Any]:
        from redlib.engines.spark.sources import Distributed

        return Distributed(source) if is_sparks(source) else super().open_source(source)

    def explain(self, run: Run) -> Explanation:
        from redlib.engines.spark import session

        context = self._context_for(run) or session.running_context()
        if context is not None:
            where = f"the Spark session at {context.master}"
        else:
            where = "spark-submit's cluster" if session.is_submitted() else "a new local Spark"
        return self._plan(run).explain("spark", where, unkeyed="in a tree of merges")

    def _plan(self, run: Run) -> Plan:
        from redlib.engines.cluster.plan import choose_plan
        from redlib.engines.spark.sources import Distributed

        obstacle = run.source.obstacle() if isinstance(run.source, Distributed) else None
        return choose_plan(run, obstacle)

    def _prepare(self, run: Run, plan: Plan, stack: ExitStack) -> Submission:
        from redlib.engines.spark.session import default_context
        from redlib.engines.spark.submission import Submission

        self.last_job = None
        return Submission(self, self._context_for(run) or default_context(), run, stack)

    def _context_for(self, run: Run) -> Context:
        from redlib.engines.spark.sources import Distributed

        return run.source.context if isinstance(run.source, Distributed) else self._context


def _context_given(given: object) -> Context:
    from redlib.engines.spark.session import context_of

    context = context_of(given)
    if context is None and given is not None:
        raise TypeError(f"Spark takes a SparkSession or a SparkContext, not {given!r:.80}")
    return context
