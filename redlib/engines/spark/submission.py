"""One job on a context, from its plan to its results."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from redlib.engines.cluster import gather, messages
from redlib.engines.cluster.plan import Plan, choose_plan
from redlib.engines.cluster.tasks import NeedsPython, Spool, Tasks
from redlib.engines.errors import EngineError
from redlib.engines.shipping.mutation import refuse_writer
from redlib.engines.spark import monitor
from redlib.engines.spark.outfit import outfit_of
from redlib.engines.spark.session import Context, default_context
from redlib.engines.spark.sources import Distributed
from redlib.engines.spark.stages import Stages

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.engines.spark.engine import Spark


def results(engine: Spark, context: Context | None, run: Run) -> Generator[Any, None, None]:
    """The pieces that `gather.results` gives. With no context, the default one is used."""
    refuse_writer(run.mapper)
    plan = plan_for(run)
    engine.last_job = None
    context = context or default_context()
    with _translated(), closing(Spool(outfit_of(context).folder)) as spool:
        if isinstance(run.source, Distributed):
            tasks: Tasks | Distributed = run.source
        else:
            tasks = Tasks(run, spool, run.workers_asked or context.defaultParallelism)
        try:
            yield from _submit(engine, context, run, plan, tasks, spool)
            return
        except NeedsPython as need:
            plan = plan.in_python(str(need))
        yield from _submit(engine, context, run, plan, tasks, spool)


def _submit(
    engine: Spark, context: Context, run: Run, plan: Plan, tasks: Tasks | Distributed, spool: Spool
) -> Iterator[Any]:
    with closing(outfit_of(context).new_driver()) as driver:
        driver.begin(context._jsc, plan.spec, plan.keyed, plan.ordered)
        last = Stages(context, driver, run, plan, spool, engine).build(tasks)
        driver.submit(last)
        engine.last_job = monitor.wait(driver, run, plan, tasks)
        blocks = _blocks(driver, last.getNumPartitions(), spool.path.with_suffix(".blocks"))
        with closing(blocks):
            yield from gather.results(run, plan, tasks, blocks)


def plan_for(run: Run) -> Plan:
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
