"""A split of text files, read as batches for Python or as chunks for Java."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple

from redlib.sources.base import BadRecord, Batch, Chunk, Layout, Record
from redlib.sources.files import check_unchanged, java_can_open
from redlib.sources.pieces import Block, Piece, Range
from redlib.sources.places import LinePlace, count_lines

_BUFFER = 1 << 20


class TextSplit(NamedTuple, Generic[Record]):
    pieces: list[Piece[Record]]
    size: int
    for_cluster: bool = False
    """Whether the Java that reads it can open a URL."""

    def read(self) -> Iterator[Batch[Record] | BadRecord]:
        for piece in self.pieces:
            for block in piece.blocks():
                yield from block.format.parse(block.data, block.place)

    def chunks(self, layout: Layout) -> Iterator[Chunk[Record] | Batch[Record] | BadRecord]:
        buffer = _Buffer[Record]()
        for piece in self.pieces:
            if isinstance(piece, Range) and java_can_open(piece.file, self.for_cluster):
                reader = piece.format.java_reader(layout, piece.file)
                if reader is not None:
                    yield from buffer.drain()
                    yield from _range_chunk(piece, reader)
                    continue
            for block in piece.blocks():
                reader = block.format.java_reader(layout, block.place.file)
                if reader != buffer.reader or buffer.is_full:
                    yield from buffer.drain()
                if reader is None:
                    yield from block.format.parse(block.data, block.place)
                else:
                    buffer.add(block, reader)
        yield from buffer.drain()


def _range_chunk(piece: Range[Record], reader: Sequence[Any]) -> Iterator[Chunk[Record]]:
    def replay(position: int, data: bytes) -> Iterator[Batch[Record] | BadRecord]:
        return piece.format.parse(data, LinePlace(piece.file, position))

    check = partial(check_unchanged, piece.file)
    check()
    if piece.start < piece.end:
        yield Chunk(reader, piece.file.location, piece.start, piece.end, replay, check)


class _Buffer(Generic[Record]):
    """Gathers blocks into one chunk, so that small files do not cost a call to Java each."""

    def __init__(self) -> None:
        self.reader: Sequence[Any] | None = None
        self.length = 0
        self.is_full = False
        self._blocks: list[Block[Record]] = []
        self._starts: list[int] = []
        self._parts: list[bytes] = []

    def add(self, block: Block[Record], reader: Sequence[Any]) -> None:
        # A file's last record must not run into the next file's first.
        data = block.data if block.data.endswith(b"\n") else block.data + b"\n"
        self.reader = reader
        self._blocks.append(block)
        self._starts.append(self.length)
        self._parts.append(data)
        self.length += len(data)
        # Nor may a quote that it leaves open.
        self.is_full = self.length >= _BUFFER or block.format.last_boundary(data) < len(data)

    def drain(self) -> Iterator[Chunk[Record]]:
        if self.reader is not None:
            replay = _BlockReplay(self._blocks, self._starts)
            # Java reads a view in place. Bytes would be copied, and fill its heap with garbage.
            data = memoryview(bytearray().join(self._parts))
            chunk = Chunk(self.reader, data, 0, self.length, replay)
            self.reader, self.length, self.is_full = None, 0, False
            self._blocks, self._starts, self._parts = [], [], []
            yield chunk


class _BlockReplay(Generic[Record]):
    """Finds the file and line of a position in a chunk made of blocks."""

    def __init__(self, blocks: list[Block[Record]], starts: list[int]) -> None:
        self._blocks = blocks
        self._starts = starts
        self._counted = (0, 0)
        """The last position asked for and its line in its block: counting goes on from there."""

    def __call__(self, position: int, data: bytes) -> Iterator[Batch[Record] | BadRecord]:
        index = bisect_right(self._starts, position) - 1
        block, start = self._blocks[index], self._starts[index]
        known, lines = self._counted if start <= self._counted[0] <= position else (start, 0)
        lines += count_lines(block.data, known - start, position - start)
        self._counted = (position, lines)
        return block.format.parse(data, block.place.down(lines))
