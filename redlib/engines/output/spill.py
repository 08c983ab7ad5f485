"""Keeps a `MapUnion` with too many keys on disk, spread over buckets by hash."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from redlib.engines.fold import merge_state
from redlib.engines.shipping import pickling
from redlib.reductions.values import loaded_key

if TYPE_CHECKING:
    from redlib.engines.base import Run

KEYS_IN_MEMORY = 200_000
BUCKETS = 251


class Spill:
    """A bucket is a file of saved states in input order, and all of a key's are in one."""

    def __init__(self, run: Run, folder: str) -> None:
        self._run = run
        self._folder = folder
        self._files: set[str] = set()

    @property
    def has_begun(self) -> bool:
        return bool(self._files)

    def relieve(self) -> None:
        """Move the run's accumulator to disk, if it is large."""
        if self._run.accumulator.key_count() >= KEYS_IN_MEMORY:
            self._write_accumulator()

    def takes(self, saved: dict[Any, Any]) -> bool:
        """Write a saved state that is bound for disk anyway, and so spare loading it."""
        if len(saved) < KEYS_IN_MEMORY and not self.has_begun:
            return False
        self._write_accumulator()
        self._write(saved)
        return True

    def results(self) -> Iterator[Any]:
        """Once it has begun: the run's result, in pieces with no key in common."""
        self._write_accumulator()
        yield from map(self._merged, sorted(self._files))
        os.rmdir(self._folder)

    def _write_accumulator(self) -> None:
        self._write(self._run.reduction.save(self._run.take_accumulator().state))

    def _write(self, saved: dict[Any, Any]) -> None:
        buckets: list[dict[Any, Any]] = [{} for _ in range(BUCKETS)]
        for key, form in saved.items():
            buckets[hash(loaded_key(key)) % BUCKETS][key] = form
        for index, bucket in enumerate(buckets):
            if bucket:
                self._append(os.path.join(self._folder, f"{index:03d}"), pickling.dumps(bucket))

    def _append(self, path: str, data: bytes) -> None:
        """What someone has removed is not made again, since the result would lack its values."""
        if not self.has_begun:
            os.mkdir(self._folder)
        with open(path, "r+b" if path in self._files else "xb") as file:
            file.seek(0, os.SEEK_END)
            file.write(len(data).to_bytes(8) + data)
        self._files.add(path)

    def _merged(self, path: str) -> Any:
        reduction = self._run.reduction
        total = reduction.accumulator()
        with open(path, "rb") as file:
            while length := file.read(8):
                state = reduction.load(pickling.loads(file.read(int.from_bytes(length))))
                if total.state:
                    merge_state(total, state)
                else:
                    total.state = state
        os.remove(path)
        return total.result()
