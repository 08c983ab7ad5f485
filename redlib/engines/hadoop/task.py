"""A map or reduce task under Hadoop Streaming. The other end is `redlib.hadoop.engine.Python`."""

from __future__ import annotations

import os
import sys
import threading
import time
import traceback
from contextlib import suppress
from functools import partial
from typing import IO, Any, BinaryIO

from redlib.engines.cluster import messages
from redlib.engines.cluster.workers import Mounted, failure_of, map_splits, merge_parts, open_job
from redlib.engines.errors import describe
from redlib.engines.hadoop.streams import open_remote
from redlib.engines.shipping import pickling
from redlib.reductions import codec
from redlib.sources import files
from redlib.sources.files import File

_HEARTBEAT_SECONDS = 1.0


def main(phase: str, source: IO[bytes], sink: IO[bytes]) -> None:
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
    def __init__(self, source: IO[bytes], sink: IO[bytes]) -> None:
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

    def read(self, location: str, position: int, length: int) -> bytes:
        self.send("read", codec.dumps([location, position, length]))
        return self.receive()

    def open(self, location: str, file: File) -> BinaryIO:
        return open_remote(file.size or 0, partial(self.read, location))

    def beat(self) -> None:
        """Keeps Hadoop from timing a slow record out, and ends this process if Hadoop has gone."""
        with suppress(OSError):
            while True:
                time.sleep(_HEARTBEAT_SECONDS)
                self.send("alive")
        os._exit(1)


def _map(link: _Link) -> None:
    plan, work = link.receive(), pickling.loads(link.receive())
    mapper, reduction, keep_going = _open(plan)
    for location, staged in work["mounts"].items():
        files.MOUNTS[location] = Mounted(partial(link.open, staged))
    done = 0

    def advance(records: int, size: int) -> None:
        nonlocal done
        done += size
        link.send("progress", codec.dumps([done / max(1, work["size"]), records]))

    splits = (pickling.loads(link.read(work["spool"], *span)) for span in work["splits"])
    for message in map_splits(mapper, reduction, splits, keep_going, advance):
        link.send(*message)


def _reduce(link: _Link) -> None:
    _, reduction, _ = _open(link.receive())
    while True:
        try:
            block = link.receive()
        except EOFError:
            return
        link.send("merged", pickling.dumps(merge_parts(reduction, block)))


def _open(plan: bytes) -> tuple[Any, Any, bool]:
    shipment, keep_going = codec.loads(plan)
    return *open_job(shipment), keep_going
