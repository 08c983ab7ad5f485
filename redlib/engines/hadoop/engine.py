"""Real Hadoop MapReduce: a cluster's, or its local runner."""

from __future__ import annotations

import errno
import os
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any

from redlib.engines.base import Engine, Explanation, Run
from redlib.engines.cluster import gather
from redlib.engines.cluster.plan import Plan, choose_plan
from redlib.engines.cluster.tasks import NeedsPython, Spool, Tasks
from redlib.engines.errors import EngineError
from redlib.engines.hadoop import hdfs
from redlib.engines.hadoop.driver import Client, Driver, borrow
from redlib.engines.hadoop.jars import find_installation
from redlib.engines.hadoop.monitor import Monitor, Report
from redlib.engines.hadoop.staging import staged
from redlib.engines.shipping.mutation import refuse_writer

if TYPE_CHECKING:
    from redlib.sources.base import Source

_MAPS_ON_A_CLUSTER = 16
"""For an input that is too small to give more tasks of the usual size."""


class Hadoop(Engine):
    """Runs jobs on the Hadoop that `conf_dir`, `HADOOP_CONF_DIR` or `HADOOP_HOME` names.

    With none of them, it uses Hadoop's local runner. `properties` are Hadoop's own. A mapper that
    does not compile needs Python on the nodes: `python` is its path there, or `environment` is an
    archive of one to ship, as conda-pack makes.
    """

    def __init__(
        self,
        conf_dir: str | os.PathLike[str] | None = None,
        *,
        reducers: int | None = None,
        queue: str | None = None,
        properties: Mapping[str, object] | None = None,
        python: str | os.PathLike[str] | None = None,
        environment: str | os.PathLike[str] | None = None,
    ) -> None:
        self.conf_dir = None if conf_dir is None else _existing(conf_dir)
        self.reducers = reducers
        self.queue = queue
        self.properties = {
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in (properties or {}).items()
        }
        self.python = None if python is None else os.fspath(python)
        self.environment = None if environment is None else _existing(environment)
        self.last_job: Report | None = None
        """The id, tracking URL, state and counters of the latest job, once it has ended."""
        for count in (reducers, self.properties.get("mapreduce.job.reduces")):
            if count is not None and not (str(count).isdecimal() and int(count) >= 1):
                raise ValueError(f"reducers must be a positive integer or None, not {count!r}")

    def open_source(self, source: Source[Any] | Iterable[Any]) -> Source[Any]:
        with hdfs.using(self._client()):
            return super().open_source(source)

    def run(self, run: Run) -> Any:
        with hdfs.using(self._client()), closing(self._results(run)) as results:
            return gather.whole(results)

    def write(self, run: Run, folder: str) -> None:
        with hdfs.using(self._client()), closing(self._results(run)) as results:
            gather.write(results, folder)

    def explain(self, run: Run) -> Explanation:
        launcher, conf_dir = self._client().installation
        named = conf_dir or launcher or self.properties.get("mapreduce.framework.name")
        where = f"the Hadoop of {named}" if named else "Hadoop's local runner"
        return choose_plan(run).explain("hadoop", where)

    def _client(self) -> Client:
        return Client(find_installation(self.conf_dir), tuple(self.properties.items()))

    def _results(self, run: Run) -> Generator[Any, None, None]:
        refuse_writer(run.mapper)
        plan, client = choose_plan(run), self._client()
        with ExitStack() as stack:
            driver = stack.enter_context(borrow(client, plan.class_path))
            # In the driver's folder, the spool is removed even if this process is killed.
            spool = stack.enter_context(closing(Spool(driver.scratch)))
            wanted = run.workers if driver.is_local else run.workers_asked or _MAPS_ON_A_CLUSTER
            tasks = Tasks(run, spool, wanted)
            try:
                yield from self._submit(driver, run, plan, tasks)
                return
            except NeedsPython as need:
                plan = plan.in_python(str(need))
            if not driver.alive:
                driver = stack.enter_context(borrow(client, plan.class_path))
                spool.move_to(driver.scratch)
            try:
                yield from self._submit(driver, run, plan, tasks)
            except EngineError as error:
                error.add_note(f"The mapper compiles, but it ran as Python: {plan.obstacle}.")
                raise

    def _submit(self, driver: Driver, run: Run, plan: Plan, tasks: Tasks) -> Iterator[Any]:
        with staged(driver, run, self) as stage:
            job = Report(*stage.submit(plan, tasks), "PREP", {})
            monitor = Monitor(driver, run, plan, tasks, job)
            try:
                monitor.wait()
            finally:
                self.last_job = monitor.report
            tasks.check_unchanged()
            yield from gather.results(run, plan, tasks, iter(lambda: driver.call("next"), None))


def _existing(path: str | os.PathLike[str]) -> str:
    location = os.fspath(path)
    if "://" in location:
        return location
    if not os.path.exists(location):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), location)
    return os.path.abspath(location)
