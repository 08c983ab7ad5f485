"""Puts what a job needs where its tasks can reach it, and submits it."""

from __future__ import annotations

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from redlib.engines.cluster.code import copy_as_jar
from redlib.engines.cluster.plan import bucket_count
from redlib.engines.cluster.tasks import Spool, Tasks
from redlib.engines.cluster.workers import Order
from redlib.engines.hadoop import code
from redlib.engines.hadoop.hdfs import root_of
from redlib.jvm.kernel import plan_bytes
from redlib.jvm.runtime import CORE_JAR
from redlib.reductions import codec
from redlib.sources.files import is_local

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.engines.cluster.plan import Plan
    from redlib.engines.hadoop.driver import Driver
    from redlib.engines.hadoop.engine import Hadoop

_CODE_LINK, _ENVIRONMENT_LINK = "redlib-code", "environment"
_MAPS_PER_REDUCER = 4
_SMALL_FILE = 1 << 20


class Stage:
    """One submission's folders: one on this machine and, for a cluster, one on its file system."""

    def __init__(self, driver: Driver, folder: Path, run: Run, engine: Hadoop) -> None:
        self._driver, self._folder, self._run, self._engine = driver, folder, run, engine
        self._staging: str = driver.call("begin", str(folder))
        self._copies: dict[str, tuple[str, int]] = {}

    def submit(self, plan: Plan, tasks: Tasks) -> tuple[str, str]:
        """The job's id and its tracking URL."""
        spool = tasks.spool
        buckets = bucket_count(len(tasks.all))
        if plan.program is None:
            program = codec.dumps(list(Order.of(self._run, buckets)))
            work = self._for_python(tasks)
        else:
            program = plan_bytes(plan.program, self._run.reduction)
            work = self._for_java(plan, tasks)
        index = [[*spool.put(data), *start] for data, start in work]
        used = [plan.drafts, *(file.location for file in tasks.files())]
        settings = {
            "compiled": plan.program is not None,
            "plan": plan.for_java(buckets),
            "staging": self._staging,
            "program": list(spool.put(program)),
            "tasks": list(spool.put(codec.dumps(index))),
            "file systems": sorted({root_of(url) for url in used if url and not is_local(url)}),
            "code": str(self._folder / "code.zip") if self._driver.is_local else _CODE_LINK,
            "pythons": self._pythons(),
        }
        if self._driver.is_local:
            (self._folder / "spool").symlink_to(spool.path)
        else:
            self._driver.call("upload", self._spool, str(spool.path))
            for path, (url, _) in self._copies.items():
                if url != self._spool:
                    self._driver.call("upload", url, path)
        job_id, url = self._driver.call("submit", settings, self._properties(plan, len(index)))
        return job_id, url

    @property
    def _spool(self) -> str:
        return f"{self._staging}/spool"

    def _locate(self, spool: Spool, location: str) -> tuple[str, int]:
        """The file that tasks read for this one, and its offset there.

        A cluster gets a copy of one that is on this machine. Small ones go along in the spool,
        since each upload costs several calls to the name node.
        """
        if self._driver.is_local or not is_local(location):
            return location, 0
        if location not in self._copies:
            if (path := Path(location)).stat().st_size < _SMALL_FILE:
                self._copies[location] = self._spool, spool.put(path.read_bytes())[0]
            else:
                self._copies[location] = f"{self._staging}/input/{len(self._copies)}", 0
        return self._copies[location]

    def _for_java(self, plan: Plan, tasks: Tasks) -> Iterator[tuple[bytes, list[Any]]]:
        """Each task's work, and the file and position at which its input starts."""
        assert plan.program is not None
        locate = partial(self._locate, tasks.spool)
        for chunks in tasks.chunks(plan.program.layout, locate, self._spool):
            starts = ([chunk[1], chunk[2] + chunk[3]] for chunk in chunks if chunk)
            yield codec.dumps(chunks), next(starts, [None, 0])

    def _for_python(self, tasks: Tasks) -> Iterator[tuple[bytes, list[Any]]]:
        passed: dict[str, int] = {}
        for task in tasks.all:
            located = {
                file.location: self._locate(tasks.spool, file.location) for file in task.files
            }
            mounts = {location: at for location, at in located.items() if not is_local(at[0])}
            work = {"splits": task.splits, "size": task.size, "spool": self._spool}
            first = next((url for url, _ in mounts.values()), self._spool)
            # Roughly where the task starts in its file, which is all that placing it needs.
            passed[first] = passed.get(first, 0) + task.size
            yield codec.dumps(work | {"mounts": mounts}), [first, passed[first] - task.size]

    def _pythons(self) -> list[str]:
        if self._engine.python is not None:
            return [self._engine.python]
        if self._engine.environment is not None and not self._driver.is_local:
            return [f"{_ENVIRONMENT_LINK}/bin/python"]
        return [sys.executable, f"python{code.PYTHON_VERSION}"]

    def _properties(self, plan: Plan, maps: int) -> dict[str, str]:
        engine, local = self._engine, self._driver.is_local
        mapper = getattr(self._run.mapper, "__name__", type(self._run.mapper).__name__)
        reducers = -(-maps // _MAPS_PER_REDUCER)
        defaults: dict[str, Any] = {
            "mapreduce.job.name": f"RedLib {mapper} {self._run.reduction!r:.100}",
            "mapreduce.job.reduces": min(reducers, self._run.workers) if local else reducers,
        }
        if local:
            properties = defaults | self._for_local_runner(plan) | engine.properties
        else:
            properties = defaults | engine.properties | self._for_cluster(plan)
        if engine.reducers is not None or not plan.keyed:
            properties["mapreduce.job.reduces"] = engine.reducers if plan.keyed else 1
        if engine.queue is not None:
            properties["mapreduce.job.queuename"] = engine.queue
        return {name: str(value) for name, value in properties.items()}

    def _for_local_runner(self, plan: Plan) -> dict[str, Any]:
        if plan.program is None:
            code.pack_for_this_machine(self._folder / "code.zip")
        return {
            "mapreduce.local.map.tasks.maximum": self._run.workers,
            "mapreduce.local.reduce.tasks.maximum": self._run.workers,
            # Tasks combine as they go, so a larger buffer would only take time to allocate.
            "mapreduce.task.io.sort.mb": 32,
            "mapreduce.task.progress-report.interval": 250,
            "mapreduce.cluster.local.dir": self._folder / "local",
            "mapreduce.jobtracker.staging.root.dir": self._folder / "submitted",
            "mapreduce.jobtracker.system.dir": self._folder / "system",
        }

    def _for_cluster(self, plan: Plan) -> dict[str, Any]:
        jars = [CORE_JAR, self._driver.streaming_jar]
        for number, entry in enumerate(map(Path, plan.class_path)):
            jar = self._folder / f"redlib-user-{number}.jar"
            copy_as_jar(entry, jar)
            jars.append(jar)
        archives = []
        if plan.program is None:
            code.pack_for_nodes(self._folder / "code.zip", self._run.mapper)
            archives.append(f"{(self._folder / 'code.zip').as_uri()}#{_CODE_LINK}")
            if (environment := self._engine.environment) is not None:
                url = environment if "://" in environment else Path(environment).as_uri()
                archives.append(f"{url}#{_ENVIRONMENT_LINK}")
        shipped = {"tmpjars": [jar.as_uri() for jar in jars], "tmparchives": archives}
        return {"mapreduce.job.jar": self._driver.adapter_jar.as_uri()} | {
            name: ",".join(filter(None, [self._engine.properties.get(name), *urls]))
            for name, urls in shipped.items()
            if urls
        }


@contextmanager
def staged(driver: Driver, run: Run, engine: Hadoop) -> Iterator[Stage]:
    """On the way out, a job that still runs is killed, and both folders are removed."""
    folder = Path(tempfile.mkdtemp(dir=driver.scratch))
    driver.clear_log()
    try:
        yield Stage(driver, folder, run, engine)
    finally:
        try:
            if driver.alive and driver.call("end"):
                driver.close()
        finally:
            shutil.rmtree(folder, ignore_errors=True)
