"""`job.write` on this machine. Keys beyond a cap wait on disk, spread over buckets by hash."""

from __future__ import annotations

import errno
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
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
    """Make the folder, and remove it if the block fails."""
    if "://" in folder:
        raise ValueError(f"{folder} is not on this machine; write to it with a cluster's engine")
    if os.path.lexists(folder):
        raise FileExistsError(errno.EEXIST, "job.write makes a new folder", folder)
    os.makedirs(folder)
    try:
        yield
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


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
                partial = self._run.reduction.accumulator()
                partial.state = bucket
                data = pickling.dumps(partial)
                with open(os.path.join(self._folder, f"{index:03d}"), "ab") as file:
                    file.write(len(data).to_bytes(8) + data)

    def _merged(self, path: str) -> Any:
        total = self._run.reduction.accumulator()
        with open(path, "rb") as file:
            while length := file.read(8):
                merge_into(total, pickling.loads(file.read(int.from_bytes(length))))
        os.remove(path)
        return total.result()
