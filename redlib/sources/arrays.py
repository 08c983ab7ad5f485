"""Items or rows of a NumPy array. NumPy is imported only by the user."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from redlib.sources.base import Batch, Chunk, Layout, Source, check_split_size
from redlib.sources.iterables import indexed, values_chunk

_BATCH_ITEMS = 8192
_CHUNK_BYTES = 16 << 20
_DEFAULT_SPLIT_ITEMS = 1 << 20
_JAVA_TYPES = frozenset({"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8"})


class ArrayRows(Source[Any]):
    """Each item of a 1-D NumPy array as a Python number, or each row of a 2-D one as a tuple.

    Compiled mappers read the array's memory directly. `split_size` fixes the rows in a split.
    """

    unit = "records"
    java_reads = True

    def __init__(self, array: Any, *, split_size: int | None = None) -> None:
        import numpy

        self.array = array if numpy.ma.isMaskedArray(array) else numpy.asarray(array)
        self.split_size = check_split_size(split_size)
        if self.array.ndim not in (1, 2):
            raise ValueError(
                f"ArrayRows takes a 1-D or 2-D array, not one of shape {self.array.shape}; "
                "array.reshape(-1, array.shape[-1]) makes rows of its last axis"
            )
        if self.array.dtype.kind in "mM":
            raise TypeError(
                f"ArrayRows takes numbers, not {self.array.dtype}; convert with array.astype(...)"
            )

    def __repr__(self) -> str:
        return f"ArrayRows(<{self.array.dtype} array of shape {self.array.shape}>)"

    def size(self) -> int:
        return len(self.array)

    def examples(self) -> Sequence[Any]:
        return _records(self.array[:8])

    def splits(self, size: int | None = None) -> Iterator[ArraySplit]:
        size = self.split_size or size or _rows_in(self.array, _DEFAULT_SPLIT_ITEMS)
        return (ArraySplit(self.array[at : at + size], at) for at in range(0, self.size(), size))


class ArraySplit(NamedTuple):
    rows: Any
    """A view, which pickles as only its own rows."""
    start: int

    @property
    def size(self) -> int:
        return len(self.rows)

    def read(self) -> Iterator[Batch[Any]]:
        step = _rows_in(self.rows, _BATCH_ITEMS)
        for at in range(0, self.size, step):
            yield indexed(_records(self.rows[at : at + step]), self.start + at)

    def chunks(self, layout: Layout) -> Iterator[Chunk[Any] | Batch[Any]]:
        code = self.rows.dtype.str[1:].replace("f2", "f4")
        if code not in _JAVA_TYPES or hasattr(self.rows, "mask") or not self.rows.size:
            yield from (values_chunk(batch, layout) for batch in self.read())
            return
        step = _rows_in(self.rows, _CHUNK_BYTES // self.rows.itemsize)
        for at in range(0, self.size, step):
            rows = self.rows[at : at + step].astype("<" + code, order="C", copy=False)
            yield _chunk(rows, self.start + at, code)


def _chunk(rows: Any, start: int, code: str) -> Chunk[Any]:
    row_bytes = rows.nbytes // len(rows)

    def replay(position: int, _: bytes) -> Iterator[Batch[Any]]:
        index = position // row_bytes
        yield indexed(_records(rows[index : index + 1]), start + index)

    reader = ["array", code, rows.shape[1] if rows.ndim == 2 else None]
    return Chunk(reader, memoryview(rows.reshape(-1).view("u1")), 0, rows.nbytes, replay)


def _records(rows: Any) -> list[Any]:
    if rows.dtype.char == "g":  # tolist would leave these as NumPy's long doubles.
        rows = rows.astype(float)
    items: list[Any] = rows.tolist()
    return list(map(tuple, items)) if rows.ndim == 2 else items


def _rows_in(array: Any, items: int) -> int:
    return max(1, items // max(1, array.shape[1])) if array.ndim == 2 else items
