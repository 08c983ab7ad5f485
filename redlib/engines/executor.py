"""Any `concurrent.futures.Executor`, whether its workers are threads or processes."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import TYPE_CHECKING, Any

from redlib.engines import pickling
from redlib.engines.base import Explanation, PythonEngine, Run
from redlib.engines.errors import NotPortableError, describe
from redlib.engines.pool import Dealer
from redlib.engines.shipping import Shipment
from redlib.engines.threads import fold_on_threads
from redlib.engines.worker import Order, Outcome, fold_pickled, process_identity

if TYPE_CHECKING:
    from redlib.sources.base import Split


class OnExecutor(PythonEngine):
    """Runs on the user's own pool, and leaves it open."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def fold(self, run: Run) -> None:
        run.workers_asked = run.workers_asked or getattr(self._executor, "_max_workers", None)
        if self._executor.submit(process_identity).result() == process_identity():
            fold_on_threads(run, self._executor)
        else:
            crew = ProcessCrew(run, lambda *task: self._executor.submit(fold_pickled, *task))
            Dealer(run, crew).fold()

    def explain(self, run: Run) -> Explanation:
        return Explanation("executor", f"asked for; your {type(self._executor).__name__}")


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
