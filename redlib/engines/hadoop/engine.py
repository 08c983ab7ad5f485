"""Real Hadoop MapReduce: a cluster's, or its local runner."""

from __future__ import annotations

import errno
import os
from typing import TYPE_CHECKING, Any

from redlib.engines.cluster.engine import ClusterEngine, check_count

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from contextlib import AbstractContextManager, ExitStack

    from redlib.engines.base import Explanation, Run
    from redlib.engines.cluster.engine import Submission
    from redlib.engines.cluster.plan import Plan
    from redlib.engines.hadoop.driver import Client
    from redlib.engines.hadoop.monitor import Report
    from redlib.sources.base import Source


class Hadoop(ClusterEngine):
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
        self.reducers = check_count("reducers", reducers)
        self.queue = queue
        self.properties = {
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in (properties or {}).items()
        }
        self.python = None if python is None else os.fspath(python)
        self.environment = None if environment is None else _existing(environment)
        self.last_job: Report | None = None
        """The id, tracking URL, state and counters of the latest job, once it has ended."""
        if (count := self.properties.get("mapreduce.job.reduces")) is not None:
            check_count("mapreduce.job.reduces", int(count))

    def open_source(self, source: Source[Any] | Iterable[Any]) -> Source[Any]:
        with self._using_its_hdfs():
            return super().open_source(source)

    def run(self, run: Run) -> Any:
        with self._using_its_hdfs():
            return super().run(run)

    def write(self, run: Run, folder: str) -> None:
        with self._using_its_hdfs():
            super().write(run, folder)

    def explain(self, run: Run) -> Explanation:
        launcher, conf_dir = self._client().installation
        named = conf_dir or launcher or self.properties.get("mapreduce.framework.name")
        where = f"the Hadoop of {named}" if named else "Hadoop's local runner"
        return self._plan(run).explain("hadoop", where)

    def _plan(self, run: Run) -> Plan:
        from redlib.engines.cluster.plan import choose_plan

        return choose_plan(run)

    def _prepare(self, run: Run, plan: Plan, stack: ExitStack) -> Submission:
        from redlib.engines.hadoop.submission import Submission

        self.last_job = None
        return Submission(self, self._client(), run, plan, stack)

    def _client(self) -> Client:
        from redlib.engines.hadoop.driver import Client
        from redlib.engines.hadoop.jars import find_installation

        return Client(find_installation(self.conf_dir), tuple(self.properties.items()))

    def _using_its_hdfs(self) -> AbstractContextManager[None]:
        from redlib.engines.hadoop import hdfs

        return hdfs.using(self._client())


def _existing(path: str | os.PathLike[str]) -> str:
    location = os.fspath(path)
    if "://" in location:
        return location
    if not os.path.exists(location):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), location)
    return os.path.abspath(location)
