"""Real Spark: the user's session, or a local one."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Any

from redlib.engines.base import Engine, Explanation, Run
from redlib.sources import is_sparks

# The rest is imported by the methods, which keeps `from redlib import *` quick.
if TYPE_CHECKING:
    from redlib.engines.spark.monitor import Report
    from redlib.engines.spark.session import Context
    from redlib.sources.base import Source


class Spark(Engine):
    """Runs jobs on a `SparkSession` or a `SparkContext`, whose RDDs and DataFrames are sources too.

    With none, it takes the one that is running, or else starts a local one. `partitions` is the
    width of the shuffle by key. `shared_files` says that executors see this machine's files at the
    same paths, so that they need no copies.
    """

    def __init__(
        self, session: object = None, *, partitions: int | None = None, shared_files: bool = False
    ) -> None:
        self._context = _context_given(session)
        self.partitions = check_partitions(partitions)
        self.shared_files = shared_files
        self.last_job: Report | None = None
        """Where the records of the latest job were mapped, once it has succeeded."""

    def open_source(self, source: Source[Any] | Iterable[Any]) -> Source[Any]:
        from redlib.engines.spark.sources import Distributed

        return Distributed(source) if is_sparks(source) else super().open_source(source)

    def run(self, run: Run) -> Any:
        from redlib.engines.cluster import gather
        from redlib.engines.spark.submission import results

        with closing(results(self, self._context_for(run), run)) as pieces:
            return gather.whole(pieces)

    def write(self, run: Run, folder: str) -> None:
        from redlib.engines.cluster import gather
        from redlib.engines.spark.submission import results

        with closing(results(self, self._context_for(run), run)) as pieces:
            gather.write(pieces, folder)

    def explain(self, run: Run) -> Explanation:
        from redlib.engines.spark import session
        from redlib.engines.spark.submission import plan_for

        context = self._context_for(run) or session.running_context()
        if context is not None:
            where = f"the Spark session at {context.master}"
        else:
            where = "spark-submit's cluster" if session.is_submitted() else "a new local Spark"
        return plan_for(run).explain("spark", where, unkeyed="in a tree of merges")

    def _context_for(self, run: Run) -> Context:
        from redlib.engines.spark.sources import Distributed

        return run.source.context if isinstance(run.source, Distributed) else self._context


def check_partitions(partitions: int | None) -> int | None:
    if partitions is not None and (type(partitions) is not int or partitions < 1):
        raise ValueError(f"partitions must be a positive integer or None, not {partitions!r}")
    return partitions


def _context_given(given: object) -> Context:
    from redlib.engines.spark.session import context_of

    context = context_of(given)
    if context is None and given is not None:
        raise TypeError(f"Spark takes a SparkSession or a SparkContext, not {given!r:.80}")
    return context
