"""The plain-data parts of a split of text files, and how each is read as blocks of records."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import chain
from typing import Generic, NamedTuple

from redlib.sources import formats
from redlib.sources.base import Record
from redlib.sources.decoding import BLOCK
from redlib.sources.files import File, OpenFile
from redlib.sources.formats import Format
from redlib.sources.places import LinePlace, count_lines

_TAIL = 4096
"""How much of a file's end is searched for a footer."""


class Block(NamedTuple, Generic[Record]):
    """Whole records in memory, as UTF-8."""

    format: Format[Record]
    data: bytes
    place: LinePlace
    size: int = 0
    """How many bytes of the stored file were used up to get it."""

    def blocks(self) -> Iterator[Block[Record]]:
        yield self


class Range(NamedTuple, Generic[Record]):
    """Whole records at known positions of an uncompressed UTF-8 file."""

    format: Format[Record]
    file: File
    start: int
    end: int
    size: int

    def blocks(self) -> Iterator[Block[Record]]:
        with OpenFile(self.file) as opened:
            opened.seek(self.start)
            pieces = iter(lambda: opened.read(min(BLOCK, self.end - opened.position)), b"")
            records = _whole_records(self.format, pieces)
            place = LinePlace(self.file, self.start)
            for data in records:
                if data is None:
                    raise self.format.too_long(place)
                yield Block(self.format, data, place)
                place = LinePlace(self.file, place.offset + len(data))


class WholeFile(NamedTuple, Generic[Record]):
    """A file that is read from its start: a small one, a pipe, or one that must be decoded."""

    format: Format[Record]
    file: File

    @property
    def size(self) -> int:
        return self.file.size or 0

    def blocks(self) -> Iterator[Block[Record]]:
        with OpenFile(self.file) as opened:
            text = _Text(self.format.encoding.stream(opened))
            format, header = self.format.begin(text.head, self.file)
            place = LinePlace(self.file, 0, count_lines(text.head(header)))
            used, previous = 0, b""
            for data in _whole_records(format, _without_footer(format, text, header, self.file)):
                place = place.down(count_lines(previous)) if previous else place
                if data is None:
                    raise format.too_long(place)
                yield Block(format, data, place, opened.position - used)
                used, previous = opened.position, data


Piece = Block[Record] | Range[Record] | WholeFile[Record]


def ranges(format: Format[Record], file: File, size: int) -> Iterator[Range[Record]]:
    """Cut a plain file at the first record boundary after every `size` bytes."""
    length = file.size or 0
    with OpenFile(file) as opened:
        text = _Text(format.encoding.stream(opened))
        format, header = format.begin(text.head, file)
        start, used = text.bom + header, 0
        last = length - format.footer(opened.between(max(start, length - _TAIL), length), file)
        while start < last:
            target = start + size - 1
            end = min(format.next_boundary(opened, start, target), last) if target < last else last
            yield Range(format, file, start, end, (length if end == last else end) - used)
            start = used = end


class _Text:
    """A stream without its byte order mark, whose start can be looked at before it is read."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces
        self._head = b""
        self.bom = len(BOM_UTF8) if self.head(len(BOM_UTF8)) == BOM_UTF8 else 0
        self._head = self._head[self.bom :]

    def head(self, count: int) -> bytes:
        if len(self._head) < count:
            parts, length = [self._head], len(self._head)
            while length < count and (piece := next(self._pieces, b"")):
                parts.append(piece)
                length += len(piece)
            self._head = b"".join(parts)
        return self._head[:count]

    def after(self, count: int) -> Iterator[bytes]:
        return chain([self._head[count:]], self._pieces)


def _without_footer(
    format: Format[Record], text: _Text, header: int, file: File
) -> Iterator[bytes]:
    tail = b""
    for piece in text.after(header):
        data = tail + piece
        tail = data[-_TAIL:]
        yield data[:-_TAIL]
    yield tail[: len(tail) - format.footer(tail, file)]


def _whole_records(format: Format[Record], pieces: Iterator[bytes]) -> Iterator[bytes | None]:
    """Regroup bytes at record boundaries. None stands for a record that is past the limit."""
    held: list[bytes] = []
    length = 0
    enough = BLOCK // 2
    for piece in pieces:
        held.append(piece)
        length += len(piece)
        if length < enough:
            continue
        data = b"".join(held)
        end = format.last_boundary(data)
        if end:
            yield data[:end]
        elif length > formats.MAX_RECORD:
            yield None
        held, length = [data[end:]], length - end
        # Doubling keeps the search for the end of a long record linear.
        enough = min(max(BLOCK // 2, 2 * length), formats.MAX_RECORD + 1)
    if length:
        yield b"".join(held)
