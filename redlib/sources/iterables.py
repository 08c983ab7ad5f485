"""Any iterable as a source."""

from __future__ import annotations

import marshal
import sys
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import chain, islice
from typing import Generic, NamedTuple

from redlib.sources.base import BadRecord, Batch, Chunk, Layout, Record, Source, check_split_size
from redlib.sources.places import Index
from redlib.sources.reuse import Witness, steadied

_BATCH = 4096
_DEFAULT_SPLIT = 16384
_MOST_DRAWN = 65536
_MOST_BYTES_DRAWN = 4 << 20
_EXAMPLES = 32


class Items(Source[Record]):
    """The items of an iterable. Jobs wrap one by themselves: use this to fix `split_size`.

    Anything but a list, a tuple or a range is drawn from a split at a time, as workers need it.
    """

    unit = "records"

    def __init__(self, items: Iterable[Record], *, split_size: int | None = None) -> None:
        if not isinstance(items, Iterable) and not hasattr(items, "__getitem__"):
            raise TypeError(f"a source or an iterable is needed, not {type(items).__name__}")
        self.split_size = check_split_size(split_size)
        self.one_shot = not isinstance(items, Sized) or isinstance(items, Iterator)
        self._items = items
        self._peeked: list[Record] = []
        self._rest: Iterator[Record] | None = None
        self._begun = False
        """Once splits are being drawn, `examples` must not draw: what it took would be lost."""

    def __repr__(self) -> str:
        return f"Items(<{type(self._items).__name__}>)"

    def size(self) -> int | None:
        return len(self._items) if isinstance(self._items, Sized) else None

    def examples(self) -> Sequence[Record]:
        if not self.one_shot:
            return list(islice(self._items, _EXAMPLES))
        if self._rest is None and not self._begun:
            self._rest = steadied(iter(self._items))
            self._peeked = draw(self._rest, _EXAMPLES)
        return self._peeked

    def splits(self, size: int | None = None) -> Iterator[ItemSplit[Record]]:
        size = self.split_size or size or _DEFAULT_SPLIT
        items = self._items
        if isinstance(items, list | tuple | range) and type(items) in (list, tuple, range):
            return (ItemSplit(items[at : at + size], at) for at in range(0, len(items), size))
        return self._drawn_splits(min(size, _MOST_DRAWN))

    def _drawn_splits(self, size: int) -> Iterator[ItemSplit[Record]]:
        items = chain(self._peeked, self._rest or steadied(iter(self._items)))
        self._peeked, self._rest, self._begun = [], None, True
        # With no length to go by, start small: a few slow records still reach every worker.
        gradual = self.size() is None and self.split_size is None
        start = 0
        while records := draw(items, min(size, start // 8 + 1) if gradual else size):
            if self.one_shot and start < _EXAMPLES:
                self._peeked += records[: _EXAMPLES - start]
            yield ItemSplit(records, start)
            start += len(records)


def draw(items: Iterator[Record], count: int) -> list[Record]:
    """Up to `count` items, or fewer if they are large."""
    witness = Witness(items)
    room = _MOST_BYTES_DRAWN
    records: list[Record] = []
    while room > 0 and (wanted := min(count - len(records), len(records) + 1, 256)):
        step = witness.take(wanted)
        if not step:
            break
        records += step
        room -= len(step) * _rough_size(step[-1])
    witness.check()
    return records


def _rough_size(item: object) -> int:
    if type(item) is dict:
        return sys.getsizeof(item) + sum(map(sys.getsizeof, islice(item.values(), 16)))
    if type(item) is tuple or type(item) is list:
        return sys.getsizeof(item) + sum(map(sys.getsizeof, item[:16]))
    return sys.getsizeof(item, 64)


class ItemSplit(NamedTuple, Generic[Record]):
    items: Sequence[Record]
    start: int

    @property
    def size(self) -> int:
        return len(self.items)

    def read(self) -> Iterator[Batch[Record]]:
        for at in range(0, len(self.items), _BATCH):
            yield indexed(list(self.items[at : at + _BATCH]), self.start + at)

    def chunks(self, layout: Layout) -> Iterator[Chunk[Record] | Batch[Record]]:
        return (values_chunk(batch, layout) for batch in self.read())


def indexed(records: list[Record], start: int) -> Batch[Record]:
    """A batch whose first record is at index `start`."""
    return Batch(records, lambda index: Index(start + index))


def values_chunk(batch: Batch[Record], layout: Layout) -> Chunk[Record] | Batch[Record]:
    """A batch for Java's reader of plain values, or the batch itself if it holds anything else."""
    try:
        data = marshal.dumps(batch.records, 2)
    except ValueError:
        return batch

    def replay(index: int, _: bytes) -> Iterator[Batch[Record] | BadRecord]:
        yield Batch([batch.records[index]], lambda _: batch.place(index))

    return Chunk(["values", layout], data, 0, len(data), replay)
