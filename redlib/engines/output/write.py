"""`job.write` on this machine. Keys beyond a cap wait on disk, spread over buckets by hash."""

from __future__ import annotations

import errno
import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from redlib.engines.fold import merge_into
from redlib.engines.output.parts import entries, part_name, success_text, write_part
from redlib.engines.shipping import pickling
from redlib.reductions import MapUnion

if TYPE_CHECKING:
    from redlib.engines.base import Run

KEYS_IN_MEMORY = 200_000
BUCKETS = 251


def write_result(compute: Callable[[], Any], folder: str) -> None:
    """Write a result that fits in memory. It is computed once the folder is known to be free."""
    write_results(lambda: [compute()], folder)


def write_folded(run: Run, fold: Callable[[Run], None], folder: str) -> None:
    """Write what `fold` leaves in the run's accumulator, in bounded memory for a `MapUnion`."""

    def results() -> Iterator[Any]:
        spill = _Spill(run, os.path.join(folder, "_temporary"))
        if isinstance(run.reduction, MapUnion):
            run.after_merge = spill.relieve
        fold(run)
        yield from spill.results()

    write_results(results, folder)


def write_results(results: Callable[[], Iterable[Any]], folder: str) -> None:
    """Write each result as a part of a new folder. They are drawn once it is known to be free."""
    with new_folder(folder):
        count = 0
        for result in results():
            with open(os.path.join(folder, part_name(count)), "xb") as part:
                write_part(part, entries(result))
            count += 1
        with open(os.path.join(folder, "_SUCCESS"), "x", encoding="utf-8") as marker:
            marker.write(success_text(count))


@contextmanager
def new_folder(folder: str) -> Iterator[None]:
    """Make the folder, and remove it if the block fails or the process is told to end."""
    if "://" in folder:
        raise ValueError(f"{folder} is not on this machine; write to it with a cluster's engine")
    if os.path.lexists(folder):
        raise FileExistsError(errno.EEXIST, "job.write makes a new folder", folder)
    os.makedirs(folder)
    remove = partial(shutil.rmtree, os.path.abspath(folder), ignore_errors=True)
    try:
        with _before_termination(remove):
            yield
    except BaseException:
        remove()
        raise


@contextmanager
def _before_termination(clean_up: Callable[[], None]) -> Iterator[None]:
    """SIGTERM still ends the process, but after `clean_up`. A handler of the user's is left be."""
    owner = os.getpid()

    def terminate(number: int, _: object) -> None:
        if os.getpid() == owner:  # A child that the mapper forks has this handler too.
            clean_up()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    if threading.current_thread() is threading.main_thread() and (
        signal.getsignal(signal.SIGTERM) is signal.SIG_DFL
    ):
        signal.signal(signal.SIGTERM, terminate)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGTERM) is terminate:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


class _Spill:
    """A bucket is a file of partial states in input order, and all of a key's are in one."""

    def __init__(self, run: Run, folder: str) -> None:
        self._run = run
        self._folder = folder

    def relieve(self) -> None:
        if len(self._run.accumulator.state) >= KEYS_IN_MEMORY:
            self._spill()

    def results(self) -> Iterator[Any]:
        if not os.path.exists(self._folder):
            yield self._run.accumulator.result()
            return
        self._spill()
        for name in sorted(os.listdir(self._folder)):
            yield self._merged(os.path.join(self._folder, name))
        os.rmdir(self._folder)

    def _spill(self) -> None:
        buckets: list[dict[Any, Any]] = [{} for _ in range(BUCKETS)]
        for key, state in self._run.take_accumulator().state.items():
            buckets[hash(key) % BUCKETS][key] = state
        os.makedirs(self._folder, exist_ok=True)
        for index, bucket in enumerate(buckets):
            if bucket:
                part = self._run.reduction.accumulator()
                part.state = bucket
                data = pickling.dumps(part)
                with open(os.path.join(self._folder, f"{index:03d}"), "ab") as file:
                    file.write(len(data).to_bytes(8) + data)

    def _merged(self, path: str) -> Any:
        total = self._run.reduction.accumulator()
        with open(path, "rb") as file:
            while length := file.read(8):
                merge_into(total, pickling.loads(file.read(int.from_bytes(length))))
        os.remove(path)
        return total.result()
