"""A pool of Python processes, kept warm between jobs. They are started afresh, never forked."""

from __future__ import annotations

import os
import signal
import sys
import tempfile
import threading
import time
from concurrent.futures import Future
from contextlib import ExitStack
from typing import NamedTuple

from loky import BrokenProcessPool, ProcessPoolExecutor

from redlib.engines.base import Explanation, PythonEngine, Run
from redlib.engines.pool.crews import ProcessCrew
from redlib.engines.pool.dealer import Dealer
from redlib.engines.pool.worker import Order, fold_pickled, process_identity
from redlib.engines.shipping.shipment import Shipment

_IDLE_SECONDS = 120
_LARGEST_SHIPMENT_IN_A_TASK = 1 << 16
_HASH_SEED = str(int.from_bytes(os.urandom(4)))
"""One for all workers, so that neither `hash` nor a set's order depends on who gets a record."""

_idle: list[_Pool] = []
"""At most one pool. A job takes it for itself, so that it may kill the workers if it fails."""
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


class Processes(PythonEngine):
    def fold(self, run: Run) -> None:
        with ExitStack() as stack:
            crew = ProcessCrew(run, lambda order, splits: pool.submit(order, splits))
            data = crew.order.shipment
            if isinstance(data, bytes) and len(data) > _LARGEST_SHIPMENT_IN_A_TASK:
                path = os.path.join(stack.enter_context(tempfile.TemporaryDirectory()), "job")
                with open(path, "wb") as file:
                    file.write(data)
                crew.order = crew.order._replace(shipment=path)
            pool = _take_pool(run.workers)
            stack.callback(pool.release)
            Dealer(run, crew).fold()

    def explain(self, run: Run) -> Explanation:
        Shipment(run.mapper, run.reduction)
        return Explanation("processes", f"asked for; {run.workers} Python processes")


def is_warm(workers: int) -> bool:
    return any(pool.workers == workers and time.monotonic() < pool.expiry for pool in _idle)


class _Surroundings(NamedTuple):
    """What a process inherits at its start, and a warm one must therefore be told."""

    folder: str
    import_path: list[str]
    environment: dict[str, str]
    recursion_limit: int

    def enter(self) -> None:
        os.chdir(self.folder)
        sys.path[:] = self.import_path
        sys.setrecursionlimit(self.recursion_limit)
        if os.environ != self.environment:
            os.environ.clear()
            os.environ.update(self.environment)


class _Pool:
    def __init__(self, workers: int) -> None:
        self.workers = workers
        self.expiry = 0.0
        """When its idle workers will have left."""
        self._executor = ProcessPoolExecutor(
            workers,
            timeout=_IDLE_SECONDS,
            initializer=_prepare_worker,
            initargs=(os.getpid(),),
            env={"PYTHONHASHSEED": os.environ.get("PYTHONHASHSEED") or _HASH_SEED},
        )
        self._running: set[Future[bytes]] = set()
        self._surroundings: _Surroundings | None = None

    def is_sound(self) -> bool:
        """Whether no worker has died, as one may while the pool is idle."""
        try:
            self._executor.submit(process_identity).result()
        except BrokenProcessPool:
            return False
        return True

    def submit(self, order: Order, splits: bytes) -> Future[bytes]:
        if self._surroundings is None:
            self._surroundings = _Surroundings(
                os.getcwd(), sys.path.copy(), dict(os.environ), sys.getrecursionlimit()
            )
        future: Future[bytes] = self._executor.submit(_work, self._surroundings, order, splits)
        self._running.add(future)
        future.add_done_callback(self._running.discard)
        return future

    def release(self) -> None:
        """Keep the pool for the next job, unless some worker is still busy with this one."""
        self._surroundings = None
        self.expiry = time.monotonic() + _IDLE_SECONDS
        if all(future.done() for future in self._running.copy()) and not _idle:
            _idle.append(self)
        else:
            self.close()

    def close(self) -> None:
        self._executor.shutdown(wait=True, kill_workers=True)


def _take_pool(workers: int) -> _Pool:
    while True:
        try:
            pool = _idle.pop()
        except IndexError:
            return _Pool(workers)
        if pool.workers == workers and pool.is_sound():
            return pool
        pool.close()


def _work(surroundings: _Surroundings, order: Order, splits: bytes) -> bytes:
    surroundings.enter()
    return fold_pickled(order, splits)


def _prepare_worker(parent: int) -> None:
    # Ctrl-C reaches the whole process group, and it is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
