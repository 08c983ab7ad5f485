"""One run on Spark, from its input to its output's blocks."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, Any

from redlib.engines.cluster import messages
from redlib.engines.cluster.tasks import Spool, Tasks
from redlib.engines.errors import EngineError
from redlib.engines.spark.code import shipped_code
from redlib.engines.spark.monitor import Monitor
from redlib.engines.spark.session import Context, has_died
from redlib.engines.spark.sources import Distributed
from redlib.engines.spark.stages import Stages

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.engines.cluster.messages import Message
    from redlib.engines.cluster.plan import Plan
    from redlib.engines.spark.engine import Spark


class Submission:
    tasks: Tasks | Distributed

    def __init__(self, engine: Spark, context: Context, run: Run, stack: ExitStack):
        self._engine, self._context, self._run = engine, context, run
        stack.enter_context(_translated(context))
        self._spool = stack.enter_context(closing(Spool(shipped_code(context).folder)))
        if isinstance(run.source, Distributed):
            self.tasks = run.source
        else:
            self.tasks = Tasks(run, self._spool, run.workers_asked or context.defaultParallelism)

    @contextmanager
    def submit(self, plan: Plan) -> Iterator[Iterator[Message]]:
        with _new_driver(self._context) as driver:
            stages = Stages(self._context, driver, self._run, plan, self._spool, self._engine)
            last = stages.build(self.tasks)
            driver.submit(last)
            monitor = Monitor(driver, self._run, plan, self.tasks)
            monitor.wait()
            self._engine.last_job = monitor.report
            with closing(self._blocks(driver, last.getNumPartitions())) as blocks:
                yield blocks

    def _blocks(self, driver: Any, partitions: int) -> Generator[Message, None, None]:
        path = self._spool.path.with_suffix(".blocks")
        try:
            for partition in range(partitions):
                driver.save(partition, str(path))
                with path.open("rb") as file:
                    yield from messages.receive_all(file)
        finally:
            path.unlink(missing_ok=True)


@contextmanager
def _new_driver(context: Context) -> Iterator[Any]:
    from py4j.protocol import Py4JNetworkError

    driver = shipped_code(context).new_driver()
    try:
        yield driver
    finally:
        try:
            driver.close()
        except Py4JNetworkError:
            # After Ctrl-C during a call, Py4J has the JVM drop its connections, even a new one.
            driver.close()


@contextmanager
def _translated(context: Context) -> Iterator[None]:
    """Spark refused a call, as it does for a `textFile` that does not exist, or has gone."""
    from py4j.protocol import Py4JError, Py4JJavaError

    try:
        yield
    except Py4JJavaError as error:
        raise EngineError(f"Spark failed: {error.java_exception.toString()}") from error
    except (Py4JError, ConnectionError) as error:
        if has_died(context, patience=1):
            raise EngineError("Spark's JVM has ended; it may have run out of memory") from error
        raise
