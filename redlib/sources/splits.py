"""A split of text files, read as batches for Python or as chunks for Java."""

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
                if reader is None or buffer.is_full:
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
        self._blocks: list[Block[Record]] = []
        self._parts: list[Sequence[Any]] = []
        self._starts = [0]

    @property
    def is_full(self) -> bool:
        return self._starts[-1] >= _BUFFER

    def add(self, block: Block[Record], reader: Sequence[Any]) -> None:
        """Each block is read apart, so a file's last record never runs into the next file."""
        self._blocks.append(block)
        self._parts.append([reader, len(block.data)])
        self._starts.append(self._starts[-1] + len(block.data))

    def drain(self) -> Iterator[Chunk[Record]]:
        if self._blocks:
            # Java reads a view in place. Bytes would be copied, and fill its heap with garbage.
            data = memoryview(bytearray().join(block.data for block in self._blocks))
            replay = _BlockReplay(self._blocks, self._starts)
            chunk = Chunk(["parts", *self._parts], data, 0, len(data), replay)
            self._blocks, self._parts, self._starts = [], [], [0]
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
