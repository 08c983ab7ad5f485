"""The stages that Python workers run. They take and give `redlib.spark.Message`s."""

from __future__ import annotations

import io
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import IO, Any, NamedTuple

from redlib.engines.cluster import messages, workers
from redlib.engines.cluster.workers import Message
from redlib.engines.errors import describe
from redlib.engines.shipping import pickling
from redlib.engines.spark.sources import Partition
from redlib.reductions import codec
from redlib.sources import files
from redlib.sources.base import Split


class Delivery(NamedTuple):
    """Part of a file that a worker cannot open, which its JVM sends it in `pieces`."""

    location: str
    start: int
    pieces: int


def reported(
    stage: Callable[[int, Iterator[Any]], Iterable[Message]], index: int, items: Iterator[Any]
) -> Iterator[bytes]:
    """Run a stage. An error goes to Java whole, where Spark would keep only its text."""
    try:
        for message in stage(index, items):
            messages.send(encoded := io.BytesIO(), *message)
            yield encoded.getvalue()
    except GeneratorExit:
        raise
    except BaseException as error:
        failure = workers.failure_of(error)
        content = codec.dumps([describe(failure.error), pickling.dumps(failure)])
        messages.send(encoded := io.BytesIO(), "failed", content)
        yield encoded.getvalue()


def map_fed(shipment: bytes, keep_going: bool, _: int, fed: Iterator[bytes]) -> Iterator[Message]:
    """Java sends the list of deliveries, then their pieces, and then the splits."""
    with _mounted(pickling.loads(next(fed)), fed):
        yield from _map(shipment, keep_going, map(pickling.loads, fed))


def map_partition(
    shipment: bytes, keep_going: bool, index: int, records: Iterator[Any]
) -> Iterator[Message]:
    return _map(shipment, keep_going, [Partition(index, records)])


def merge(shipment: bytes, last: bool, _: int, blocks: Iterator[bytes]) -> Iterator[Message]:
    """Merge what Java cannot: for the caller if this is the last level, or else for the next."""
    reduction = workers.open_job(shipment)[1]
    for kind, block in map(messages.receive, map(io.BytesIO, blocks)):
        if kind != "parts":
            yield kind, block
        elif last:
            yield "merged", pickling.dumps(workers.merge_parts(reduction, block))
        else:
            yield from workers.state_messages(workers.merge_parts(reduction, block))


def _map(shipment: bytes, keep_going: bool, splits: Iterable[Split[Any]]) -> Iterator[Message]:
    mapped = 0

    def advance(records: int, _: int) -> None:
        nonlocal mapped
        mapped += records

    yield from workers.map_splits(*workers.open_job(shipment), splits, keep_going, advance)
    yield "mapped", codec.dumps(mapped)


@contextmanager
def _mounted(deliveries: list[Delivery], fed: Iterator[bytes]) -> Iterator[None]:
    with tempfile.TemporaryFile() as store:
        try:
            for location, start, pieces in deliveries:
                offset = store.tell()
                store.writelines(islice(fed, pieces))
                extent = range(start, start + store.tell() - offset)
                files.MOUNTS[location] = workers.Mounted(partial(_open, store, offset, extent))
            yield
        finally:
            for delivery in deliveries:
                files.MOUNTS.pop(delivery.location, None)


def _open(store: IO[bytes], offset: int, extent: range, _: files.File) -> Any:
    return _Excerpt(store, offset, extent)


class _Excerpt(io.RawIOBase):
    """A file of which the bytes in `extent` lie at an offset in the store."""

    def __init__(self, store: IO[bytes], offset: int, extent: range) -> None:
        self._store, self._offset, self._extent = store, offset, extent
        self._position = 0

    def seek(self, position: int, whence: int = io.SEEK_SET) -> int:
        self._position = position + (0, self._position, self._extent.stop)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position not in self._extent and self._position != self._extent.stop:
            raise OSError("this task was not sent that part of the file")
        self._store.seek(self._offset + self._position - self._extent.start)
        data = self._store.read(min(len(buffer), self._extent.stop - self._position))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
