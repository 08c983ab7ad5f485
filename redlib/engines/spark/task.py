"""The stages that Python workers run. They take and give `redlib.cluster.Message`s."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import IO, Any, NamedTuple

from redlib.engines.cluster import messages
from redlib.engines.cluster.buckets import merge_parts, part_messages
from redlib.engines.cluster.messages import Message
from redlib.engines.cluster.mounts import Mounted
from redlib.engines.cluster.workers import Order, failure_of, map_splits
from redlib.engines.errors import describe
from redlib.engines.shipping import pickling
from redlib.engines.shipping.shipment import unship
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
            yield messages.encode(*message)
    except GeneratorExit:
        raise
    except BaseException as error:
        failure = failure_of(error)
        content = codec.dumps([describe(failure.error), pickling.dumps(failure)])
        yield messages.encode("failed", content)


def map_fed(order: Order, _: int, fed: Iterator[bytes]) -> Iterator[Message]:
    """Java sends the list of deliveries, then their pieces, and then the splits."""
    with _mounted(pickling.loads(next(fed)), fed):
        yield from _map(order, map(pickling.loads, fed))


def map_partition(order: Order, index: int, records: Iterator[Any]) -> Iterator[Message]:
    return _map(order, [Partition(index, records)])


def merge(shipment: bytes, last: bool, _: int, blocks: Iterator[bytes]) -> Iterator[Message]:
    """Merge what Java cannot: for the caller if this is the last level, or else for the next."""
    for merged in merge_parts(unship(shipment)[1], map(messages.decode, blocks)):
        if isinstance(merged, tuple):
            yield merged
        elif last:
            yield "merged", pickling.dumps(merged)
        else:
            yield from part_messages(merged, 1)


def _map(order: Order, splits: Iterable[Split[Any]]) -> Iterator[Message]:
    mapped = 0

    def advance(records: int, _: int) -> None:
        nonlocal mapped
        mapped += records

    yield from map_splits(order, splits, advance)
    yield "mapped", codec.dumps(mapped)


@contextmanager
def _mounted(deliveries: list[Delivery], fed: Iterator[bytes]) -> Iterator[None]:
    with tempfile.TemporaryFile() as store:
        try:
            for location, start, pieces in deliveries:
                offset = store.tell()
                store.writelines(islice(fed, pieces))
                end = start + store.tell() - offset
                files.MOUNTS[location] = Mounted(partial(_read, store, offset, start), end)
            yield
        finally:
            for delivery in deliveries:
                files.MOUNTS.pop(delivery.location, None)


def _read(store: IO[bytes], offset: int, start: int, position: int, length: int) -> bytes:
    """From a file whose bytes from `start` on lie at an offset in the store."""
    if position < start:
        raise OSError("this task was not sent that part of the file")
    store.seek(offset + position - start)
    return store.read(length)
