"""Real Spark: the user's session, or a local one."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from redlib.engines.base import Engine, Explanation, Run
from redlib.engines.cluster import gather, messages
from redlib.engines.cluster.plan import Plan, choose_plan
from redlib.engines.cluster.tasks import NeedsPython, Spool, Tasks
from redlib.engines.errors import EngineError
from redlib.engines.mutation import refuse_writer
from redlib.engines.spark import monitor, session
from redlib.engines.spark.outfit import outfit_of
from redlib.engines.spark.sources import Distributed
from redlib.engines.spark.stages import Stages
from redlib.sources import is_sparks

if TYPE_CHECKING:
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
        self.last_job: monitor.Report | None = None
        """Where the records of the latest job were mapped, once it has succeeded."""

    def open_source(self, source: Source[Any] | Iterable[Any]) -> Source[Any]:
        return Distributed(source) if is_sparks(source) else super().open_source(source)

    def run(self, run: Run) -> Any:
        with closing(self._results(run)) as results:
            return gather.whole(results)

    def write(self, run: Run, folder: str) -> None:
        with closing(self._results(run)) as results:
            gather.write(results, folder)

    def explain(self, run: Run) -> Explanation:
        context = self._context_for(run) or session.running_context()
        if context is not None:
            where = f"the Spark session at {context.master}"
        else:
            where = "spark-submit's cluster" if session.is_submitted() else "a new local Spark"
        return _plan(run).explain("spark", where, unkeyed="in a tree of merges")

    def _context_for(self, run: Run) -> session.Context:
        return run.source.context if isinstance(run.source, Distributed) else self._context

    def _results(self, run: Run) -> Generator[Any, None, None]:
        refuse_writer(run.mapper)
        plan = _plan(run)
        self.last_job = None
        context = self._context_for(run) or session.default_context()
        with _translated(), closing(Spool(outfit_of(context).folder)) as spool:
            if isinstance(run.source, Distributed):
                tasks: Tasks | Distributed = run.source
            else:
                tasks = Tasks(run, spool, run.workers_asked or context.defaultParallelism)
            try:
                yield from self._submit(context, run, plan, tasks, spool)
                return
            except NeedsPython as need:
                plan = plan.in_python(str(need))
            yield from self._submit(context, run, plan, tasks, spool)

    def _submit(
        self, context: Any, run: Run, plan: Plan, tasks: Tasks | Distributed, spool: Spool
    ) -> Iterator[Any]:
        with closing(outfit_of(context).new_driver()) as driver:
            driver.begin(context._jsc, plan.spec, plan.keyed, plan.ordered)
            last = Stages(context, driver, run, plan, spool, self).build(tasks)
            driver.submit(last)
            self.last_job = monitor.wait(driver, run, plan, tasks)
            blocks = _blocks(driver, last.getNumPartitions(), spool.path.with_suffix(".blocks"))
            with closing(blocks):
                yield from gather.results(run, plan, tasks, blocks)


def check_partitions(partitions: int | None) -> int | None:
    if partitions is not None and (type(partitions) is not int or partitions < 1):
        raise ValueError(f"partitions must be a positive integer or None, not {partitions!r}")
    return partitions


def _context_given(given: object) -> session.Context:
    context = session.context_of(given)
    if context is None and given is not None:
        raise TypeError(f"Spark takes a SparkSession or a SparkContext, not {given!r:.80}")
    return context


def _plan(run: Run) -> Plan:
    return choose_plan(run, run.source.obstacle() if isinstance(run.source, Distributed) else None)


def _blocks(driver: Any, partitions: int, path: Path) -> Generator[gather.Block, None, None]:
    try:
        for partition in range(partitions):
            driver.save(partition, str(path))
            with path.open("rb") as file:
                while file.peek(1):
                    yield messages.receive(file)
    finally:
        path.unlink(missing_ok=True)


@contextmanager
def _translated() -> Iterator[None]:
    """Spark refused a call, as it does for a `textFile` that does not exist."""
    from py4j.protocol import Py4JJavaError

    try:
        yield
    except Py4JJavaError as error:
        raise EngineError(f"Spark failed: {error.java_exception.toString()}") from error
