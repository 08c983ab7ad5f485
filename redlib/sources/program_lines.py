"""Any source as the lines that a `.mr` program reads, each with its position if that is wanted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from redlib.sources.base import BadRecord, Batch, Chunk, Layout, Source, Split
from redlib.sources.iterables import values_chunk


def program_lines(source: Source[Any], is_numbered: bool, fields: Sequence[str]) -> Source[Any]:
    """The source itself where it already gives what is wanted, since Java may then read it.

    A mapping that has all the `fields` gives just those, in that order.
    """
    if not is_numbered and all(type(record) is str for record in source.examples()):
        return source
    return _ProgramLines(source, is_numbered, fields)


def as_line(record: Any, fields: Sequence[str] = ()) -> str:
    """A record's text, or else its values with spaces between them."""
    record = getattr(record, "text", record)
    if isinstance(record, str):
        return record
    if isinstance(record, bytes):
        return record.decode()
    if fields and isinstance(record, Mapping) and all(name in record for name in fields):
        record = [record[name] for name in fields]
    if isinstance(record, Iterable):
        return " ".join(map(as_line, record.values() if isinstance(record, Mapping) else record))
    return str(record).lower() if isinstance(record, bool) else str(record)


class _ProgramLines(Source[Any]):
    def __init__(self, source: Source[Any], is_numbered: bool, fields: Sequence[str]) -> None:
        self.unit, self.one_shot = source.unit, source.one_shot
        self._source = source
        self._is_numbered = is_numbered
        self._fields = fields

    def __repr__(self) -> str:
        return repr(self._source)

    def size(self) -> int | None:
        return self._source.size()

    def examples(self) -> Sequence[Any]:
        return [(0, "")] if self._is_numbered else [""]

    def splits(self, size: int | None = None) -> Iterator[Split[Any]]:
        return self._wrapped(self._source.splits(size))

    def cluster_splits(self, size: int | None = None) -> Iterator[Split[Any]]:
        return self._wrapped(self._source.cluster_splits(size))

    def _wrapped(self, splits: Iterator[Split[Any]]) -> Iterator[Split[Any]]:
        position = 0
        for split in splits:
            yield _LinesSplit(split, position if self._is_numbered else None, self._fields)
            if self._is_numbered:
                position += sum(map(_count, split.read()))


@dataclass(slots=True)
class _LinesSplit:
    inner: Split[Any]
    start: int | None
    fields: Sequence[str]

    @property
    def size(self) -> int:
        return self.inner.size

    def read(self) -> Iterator[Batch[Any] | BadRecord]:
        position = self.start or 0
        for item in self.inner.read():
            if isinstance(item, Batch):
                lines = [r if type(r) is str else as_line(r, self.fields) for r in item.records]
                records = lines if self.start is None else list(enumerate(lines, position))
                yield Batch(records, item.place)
            else:
                yield item
            position += _count(item)

    def chunks(self, layout: Layout) -> Iterator[Chunk[Any] | Batch[Any] | BadRecord]:
        for item in self.read():
            yield values_chunk(item, layout) if isinstance(item, Batch) else item


def _count(item: Batch[Any] | BadRecord) -> int:
    return len(item.records) if isinstance(item, Batch) else 1
