"""A map or reduce task under Hadoop Streaming. The other end is `redlib.hadoop.engine.Python`."""

from __future__ import annotations

import os
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BufferedReader
from typing import IO

from redlib.engines.cluster import messages
from redlib.engines.cluster.buckets import merge_parts
from redlib.engines.cluster.mounts import Mounted
from redlib.engines.cluster.workers import Order, failure_of, map_splits
from redlib.engines.errors import describe
from redlib.engines.shipping import pickling
from redlib.engines.shipping.shipment import unship
from redlib.reductions import codec
from redlib.sources import files

_HEARTBEAT_SECONDS = 1.0


def main(phase: str, source: BufferedReader, sink: IO[bytes]) -> None:
    link = _Link(source, sink)
    threading.Thread(target=link.beat, daemon=True).start()
    try:
        (_map if phase == "map" else _reduce)(link)
    except BaseException as error:
        failure = failure_of(error)
        traceback.print_exception(failure.error)
        link.send("error text", describe(failure.error).encode(errors="replace"))
        link.send_last("error", pickling.dumps(failure))
        sys.exit(1)
    link.send_last("done")


class _Link:
    def __init__(self, source: BufferedReader, sink: IO[bytes]) -> None:
        self._source, self._sink = source, sink
        self._sending = threading.Lock()

    def send(self, kind: str, content: bytes = b"") -> None:
        with self._sending:
            messages.send(self._sink, kind, content)

    def send_last(self, kind: str, content: bytes = b"") -> None:
        """Keeps the lock, so that no heartbeat is being written as Python shuts down."""
        self._sending.acquire()
        messages.send(self._sink, kind, content)

    def receive(self) -> bytes:
        return messages.receive(self._source)[1]

    def receive_all(self) -> Iterator[messages.Message]:
        return messages.receive_all(self._source)

    def read(self, location: str, offset: int, position: int, length: int) -> bytes:
        self.send("read", codec.dumps([location, offset + position, length]))
        return self.receive()

    def beat(self) -> None:
        """Keeps Hadoop from timing a slow record out, and ends this process if Hadoop has gone."""
        with suppress(OSError):
            while True:
                time.sleep(_HEARTBEAT_SECONDS)
                self.send("alive")
        os._exit(1)


def _map(link: _Link) -> None:
    order, work = Order(*codec.loads(link.receive())), codec.loads(link.receive())
    for location, (url, offset) in work["mounts"].items():
        files.MOUNTS[location] = Mounted(partial(link.read, url, offset))
    done = 0

    def advance(records: int, size: int) -> None:
        nonlocal done
        done += size
        link.send("progress", codec.dumps([done / max(1, work["size"]), records]))

    splits = (pickling.loads(link.read(work["spool"], 0, *span)) for span in work["splits"])
    for message in map_splits(order, splits, advance):
        link.send(*message)


def _reduce(link: _Link) -> None:
    _, reduction = unship(Order(*codec.loads(link.receive())).shipment)
    for merged in merge_parts(reduction, link.receive_all()):
        link.send("merged", pickling.dumps(merged))
