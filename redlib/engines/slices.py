"""Cuts splits finer, by the clock, since a record may take a microsecond or a minute."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from redlib.sources.base import BadRecord, Batch
from redlib.sources.iterables import values_chunk

if TYPE_CHECKING:
    from redlib.sources.base import Chunk, Layout, Place, Source, Split

_GROWTH = 4
_LOOK_AHEAD = 8
"""Batches read ahead, to learn how a split's size is spread over its records."""
_LARGEST_SPLIT = {"B": 2 << 20, "records": 16384, "pages": 32}


def split_size(source: Source[Any], count: int, least: int = 1) -> int | None:
    """The size that cuts a source into `count` splits, or more if it is large."""
    total = source.size()
    if total is None or source.unit not in _LARGEST_SPLIT:
        return None
    return max(least, min(total // count, _LARGEST_SPLIT[source.unit]))


class Pace:
    """How much work takes about `seconds`. It starts at one unit and grows by measured steps."""

    def __init__(self, seconds: float, amount: int = 1) -> None:
        self.seconds = seconds
        self.amount = amount

    def observe(self, amount: int, seconds: float) -> None:
        if amount > 0:
            fitting = int(amount * self.seconds / max(seconds, 1e-9))
            self.amount = max(1, min(fitting, max(self.amount, amount * _GROWTH)))


class Slice:
    """A split that is already in memory: some records of one batch, or a bad record."""

    def __init__(self, item: Batch[Any] | BadRecord, size: int) -> None:
        self.item = item
        self.size = size

    def __len__(self) -> int:
        return _count(self.item)

    def read(self) -> Iterator[Batch[Any] | BadRecord]:
        yield self.item

    def chunks(self, layout: Layout) -> Iterator[Chunk[Any] | Batch[Any] | BadRecord]:
        yield values_chunk(self.item, layout) if isinstance(self.item, Batch) else self.item


class Slicer:
    """Reads splits here and now, and deals them out as slices of `pace.amount` records."""

    def __init__(self, splits: Iterable[Split[Any]], pace: Pace) -> None:
        self._splits = iter(splits)
        self._pace = pace
        self._current: Iterator[Slice] = iter(())

    def __iter__(self) -> Iterator[Slice]:
        # Through `chain`, so that a caller who leaves the loop does not close what is left.
        yield from chain(self._current)
        for split in self._splits:
            self._current = self._cut(split)
            yield from chain(self._current)

    def rest(self) -> Iterator[Split[Any]]:
        """What has not been dealt: slices to the end of the split in hand, then whole splits."""
        return chain(self._current, self._splits)

    def _cut(self, split: Split[Any]) -> Iterator[Slice]:
        items = split.read()
        ahead = list(islice(items, _LOOK_AHEAD))
        # The records of a longer split are not counted, so its size is credited at its end.
        total = sum(map(_count, ahead)) if len(ahead) < _LOOK_AHEAD else 0
        dealt = credited = 0
        for item in chain(ahead, items):
            for part in self._parts(item):
                dealt += _count(part)
                share = split.size * dealt // total - credited if total else 0
                credited += share
                yield Slice(part, share)
        if credited < split.size:
            yield Slice(Batch([], _nowhere), split.size - credited)

    def _parts(self, item: Batch[Any] | BadRecord) -> Iterator[Batch[Any] | BadRecord]:
        if isinstance(item, BadRecord) or len(item.records) <= self._pace.amount:
            yield item
            return
        start = 0
        while records := item.records[start : start + self._pace.amount]:
            yield Batch(records, _Shifted(item.place, start))
            start += len(records)


class _Shifted:
    def __init__(self, place: Any, start: int) -> None:
        self._place = place
        self._start = start

    def __call__(self, index: int) -> Place:
        place: Place = self._place(self._start + index)
        return place


def _count(item: Batch[Any] | BadRecord) -> int:
    return 1 if isinstance(item, BadRecord) else len(item.records)


def _nowhere(index: int) -> Place:
    raise IndexError(index)
