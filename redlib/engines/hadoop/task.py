"""A map or reduce task under Hadoop Streaming. The other end is `redlib.hadoop.engine.Python`."""

from __future__ import annotations

import os
import sys
import threading
import time
import traceback
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import IO, Any, BinaryIO

from redlib.engines import pickling
from redlib.engines.cluster.workers import RecordFailed, map_splits, merge_parts
from redlib.engines.errors import Failure, NotPortableError, describe
from redlib.engines.hadoop import messages
from redlib.engines.hadoop.streams import open_remote
from redlib.engines.shipping import unship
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
        failure = error.failure if isinstance(error, RecordFailed) else Failure(None, error)  # type: ignore[arg-type]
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

    def beat(self) -> None:
        """Keeps Hadoop from timing a slow record out, and ends this process if Hadoop has gone."""
        with suppress(OSError):
            while True:
                time.sleep(_HEARTBEAT_SECONDS)
                self.send("alive")
        os._exit(1)


class _Mounted:
    """A file that the task's JVM reads. The caller checks afterwards that it has not changed."""

    def __init__(self, link: _Link, location: str) -> None:
        self._read = partial(link.read, location)

    def list(self, pattern: str) -> Iterable[File]:
        raise NotImplementedError("a task reads only the files that it was given")

    def open(self, file: File) -> BinaryIO:
        return open_remote(file.size or 0, self._read)

    def stat(self, file: File) -> File:
        return file


def _map(link: _Link) -> None:
    plan, work = link.receive(), pickling.loads(link.receive())
    mapper, reduction, keep_going = _open(plan)
    for location, staged in work["mounts"].items():
        files.MOUNTS[location] = _Mounted(link, staged)
    done = 0

    def advance(records: int, size: int) -> None:
        nonlocal done
        done += size
        link.send("progress", codec.dumps([done / max(1, work["size"]), records]))

    splits = (pickling.loads(link.read(work["spool"], *span)) for span in work["splits"])
    map_splits(mapper, reduction, splits, keep_going, link.send, advance)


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
    try:
        return *unship(shipment), keep_going
    except Exception as error:
        raise NotPortableError(f"a task could not load the job ({describe(error)})") from error
