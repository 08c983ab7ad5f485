"""A run's input as map tasks. What they carry waits in one file, so that memory stays small."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from redlib.engines.errors import NotPortableError, describe
from redlib.engines.shipping import pickling
from redlib.sources.base import BadRecord, Batch, Chunk
from redlib.sources.files import File, check_unchanged, is_local
from redlib.sources.pieces import Range

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.sources.base import Layout, Split

Span = tuple[int, int]
"""The offset and the length of some bytes in a spool."""
Replay = Callable[[Iterable[tuple[int, int, bytes]]], Iterator[Batch[Any] | BadRecord]]
"""Reads in Python what one task handed back, which must come in order."""

_TASK_SIZES = {"B": (1 << 20, 128 << 20), "records": (1, 1 << 20), "pages": (1, 2000)}
_MOST_CARRIED = 128 << 20
_MOST_RECORDS_HERE = 10_000
_MOST_BYTES_CONVERTED = 64 << 20


class NeedsPython(Exception):
    """Compiling would leave too much to the caller. The message says what."""


class MapInput(Protocol):
    """What map tasks read, as the caller needs it once they have."""

    def replayer(self, index: int, layout: Layout) -> Replay: ...

    def check_unchanged(self) -> None: ...


class Spool:
    """Byte strings in a new file in a folder, which an engine may copy to its cluster."""

    def __init__(self, folder: Path) -> None:
        self._open(folder)

    def put(self, data: bytes | memoryview) -> Span:
        span = self._file.seek(0, os.SEEK_END), self._file.write(data)
        self._file.flush()
        return span

    def get(self, span: Span) -> bytes:
        self._file.seek(span[0])
        return self._file.read(span[1])

    def move_to(self, folder: Path) -> None:
        """This works even if the old folder has been removed."""
        if folder != self.path.parent:
            self.path.unlink(missing_ok=True)
            with self._file as old:
                self._open(folder)
                old.seek(0)
                shutil.copyfileobj(old, self._file)

    def close(self) -> None:
        self._file.close()
        self.path.unlink(missing_ok=True)

    def _open(self, folder: Path) -> None:
        descriptor, name = tempfile.mkstemp(prefix="spool-", dir=folder)
        self.path, self._file = Path(name), os.fdopen(descriptor, "w+b")


@dataclass
class Task:
    """Consecutive splits."""

    splits: list[Span] = field(default_factory=list)
    size: int = 0
    files: dict[File, None] = field(default_factory=dict)
    """Those that the splits name, in order."""
    extents: dict[File, tuple[int, int]] = field(default_factory=dict)
    """For those that are read only in part, from where to where."""


class Tasks:
    """Reads the source once, however often the job is then submitted."""

    def __init__(self, run: Run, spool: Spool, wanted: int) -> None:
        self.spool = spool
        self.all = list(self._cut(run, wanted)) or [Task()]

    def splits(self, task: Task) -> Iterator[Split[Any]]:
        return (pickling.loads(self.spool.get(span)) for span in task.splits)

    def files(self) -> list[File]:
        return list(dict.fromkeys(file for task in self.all for file in task.files))

    def check_unchanged(self) -> None:
        for file in self.files():
            check_unchanged(file)

    def chunks(
        self, layout: Layout, locate: Callable[[str], tuple[str, int]], spool_location: str
    ) -> Iterator[list[Any]]:
        """For each task, the input of a `redlib.cluster.CompiledTask`. Raises `NeedsPython`.

        `locate` tells in which file tasks will find a file's bytes, and from which position on.
        """
        records_here = converted = 0
        for task in self.all:
            remote = not all(is_local(file.location) for file in task.files)
            chunks: list[Any] = []
            for item in self._items(task, layout):
                if not isinstance(item, Chunk):
                    records_here += len(item.records) if isinstance(item, Batch) else 1
                    chunks.append(None)
                elif isinstance(item.data, str):
                    chunks.append([list(item.reader), *locate(item.data), item.start, item.end])
                else:
                    base, length = self.spool.put(item.data)
                    converted += length * remote
                    chunks.append([list(item.reader), spool_location, base, item.start, item.end])
                if records_here > _MOST_RECORDS_HERE:
                    raise NeedsPython("the records are not plain values")
                if converted > _MOST_BYTES_CONVERTED:
                    raise NeedsPython("only Python can read these files where they lie")
            yield chunks

    def replayer(self, index: int, layout: Layout) -> Replay:
        return _Replayer(self._items(self.all[index], layout))

    def _items(self, task: Task, layout: Layout) -> Iterator[Chunk[Any] | Batch[Any] | BadRecord]:
        return (item for split in self.splits(task) for item in split.chunks(layout))

    def _cut(self, run: Run, wanted: int) -> Iterator[Task]:
        size = getattr(run.source, "split_size", None) or run.split_size or _task_size(run, wanted)
        task, carried = Task(), 0
        for split in run.source.cluster_splits(size):
            pickler = _SplitPickler(task)
            try:
                data = pickler.dumps(split)
            except Exception as error:
                message = f"a record cannot be sent to another process ({describe(error)})"
                raise NotPortableError(message) from error
            task.splits.append(self.spool.put(data))
            task.size += split.size
            carried += len(data)
            if task.size >= size or carried >= _MOST_CARRIED:
                yield task
                task, carried = Task(), 0
        if task.splits:
            yield task


class _Replayer:
    def __init__(self, items: Iterator[Chunk[Any] | Batch[Any] | BadRecord]) -> None:
        self._items = enumerate(items)
        self._index = -1

    def __call__(
        self, handed_back: Iterable[tuple[int, int, bytes]]
    ) -> Iterator[Batch[Any] | BadRecord]:
        for index, position, data in handed_back:
            while self._index < index:
                self._index, self._item = next(self._items)
            if isinstance(self._item, Chunk):
                yield from self._item.replay(position, data)
            else:
                yield self._item


class _SplitPickler(pickling.Pickler):
    """Notes the files that a split names, whatever its source."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self._task = task

    def reducer_override(self, obj: Any) -> Any:
        if type(obj) is File and obj.size is not None:
            self._task.files[obj] = None
        elif type(obj) is Range:
            start, end = self._task.extents.get(obj.file, (obj.start, obj.end))
            self._task.extents[obj.file] = min(start, obj.start), max(end, obj.end)
        return super().reducer_override(obj)


def _task_size(run: Run, wanted: int) -> int:
    least, most = _TASK_SIZES[run.source.unit]
    total = run.source.size()
    return most // 4 if total is None else max(least, min(most, -(-total // wanted)))
