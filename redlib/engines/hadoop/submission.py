"""One run on Hadoop, from its input to its output's blocks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING

from redlib.engines.cluster.tasks import Spool, Tasks
from redlib.engines.hadoop.driver import Client, borrow
from redlib.engines.hadoop.monitor import Monitor
from redlib.engines.hadoop.staging import staged

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.engines.cluster.messages import Message
    from redlib.engines.cluster.plan import Plan
    from redlib.engines.hadoop.engine import Hadoop

_MAPS_ON_A_CLUSTER = 16
"""For an input that is too small to give more tasks of the usual size."""


class Submission:
    def __init__(self, engine: Hadoop, client: Client, run: Run, plan: Plan, stack: ExitStack):
        self._engine, self._client, self._run, self._stack = engine, client, run, stack
        self._driver = stack.enter_context(borrow(client, plan.class_path))
        # In the driver's folder, the spool is removed even if this process is killed.
        spool = stack.enter_context(closing(Spool(self._driver.scratch)))
        wanted = run.workers if self._driver.is_local else run.workers_asked or _MAPS_ON_A_CLUSTER
        self.tasks = Tasks(run, spool, wanted)

    @contextmanager
    def submit(self, plan: Plan) -> Iterator[Iterator[Message]]:
        if not self._driver.alive:  # That is how the local runner was stopped.
            self._driver = self._stack.enter_context(borrow(self._client, plan.class_path))
            self.tasks.spool.move_to(self._driver.scratch)
        with staged(self._driver, self._run, self._engine) as stage:
            job_id, url = stage.submit(plan, self.tasks)
            monitor = Monitor(self._driver, self._run, plan, self.tasks, job_id, url)
            try:
                monitor.wait()
            finally:
                self._engine.last_job = monitor.report
            yield map(tuple, iter(lambda: self._driver.call("next"), None))
