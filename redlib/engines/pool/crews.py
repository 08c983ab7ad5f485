"""The two kinds of workers: threads, which share the job, and processes, which are sent it."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextvars import copy_context
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from redlib.engines.errors import NotPortableError, describe
from redlib.engines.pool.dealer import Dealer
from redlib.engines.pool.worker import Order, Outcome, Task
from redlib.engines.shipping import pickling
from redlib.engines.shipping.shipment import Shipment

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.sources.base import Split


def fold_on_threads(run: Run, pool: Executor) -> None:
    crew = _ThreadCrew(run, pool)
    try:
        Dealer(run, crew).fold()
    finally:
        for task in crew.tasks:
            task.stop()


class _ThreadCrew:
    def __init__(self, run: Run, pool: Executor) -> None:
        self.tasks: WeakSet[Task] = WeakSet()
        self._run = run
        self._pool = pool

    def submit(self, splits: list[Split[Any]]) -> Future[Outcome]:
        task = Task(self._run.mapper, self._run.reduction, splits, self._run.on_error is not None)
        self.tasks.add(task)
        # The caller's context holds, for one, the precision of `Decimal` arithmetic.
        return self._pool.submit(copy_context().run, task)

    def receive(self, reply: Outcome) -> Outcome:
        return reply


class ProcessCrew:
    """Workers in other processes. `send(order, splits)` must have one call `fold_pickled`."""

    def __init__(self, run: Run, send: Callable[[Order, bytes], Future[bytes]]) -> None:
        shipment = Shipment(run.mapper, run.reduction)
        self.order = Order(os.urandom(8), shipment.data, run.on_error is not None)
        self._shared_kinds = shipment.unequal_copies
        self._send = send

    def submit(self, splits: list[Split[Any]]) -> Future[bytes]:
        pickler = pickling.Pickler()
        try:
            data = pickler.dumps(splits)
        except Exception as error:
            raise NotPortableError(
                f"a record cannot be sent to another process ({describe(error)})"
            ) from error
        for kind in pickler.unequal_copies() & self._shared_kinds:
            raise NotPortableError(
                f"both the records and the mapper hold {kind.__name__} objects, which are equal "
                "only to themselves, so their copies in another process would never match"
            )
        return self._send(self.order, data)

    def receive(self, reply: bytes) -> Outcome:
        try:
            outcome: Outcome = pickling.loads(reply)
        except Exception as error:
            raise NotPortableError(
                f"a worker's values could not be loaded ({describe(error)})"
            ) from error
        return outcome
