"""The plain-data parts of a split of text files, and how each is read as blocks of records."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import Generic, NamedTuple

from redlib.sources import formats
from redlib.sources.base import Record, SourceError
from redlib.sources.decoding import BLOCK, Encoding
from redlib.sources.files import File, OpenFile, changed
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

    def blocks(self) -> Iterator["Block[Record]"]:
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
            format, header, records = self._begin(opened)
            place = LinePlace(self.file, 0, count_lines(header))
            offset, used, previous = len(header), 0, b""
            for data in records:
                if previous:
                    place = self._place_after(place, previous, offset)
                if data is None:
                    raise format.too_long(place)
                yield Block(format, data, place, opened.position - used)
                offset, used, previous = offset + len(data), opened.position, data

    def _begin(self, opened: OpenFile) -> tuple[Format[Record], bytes, Iterator[bytes | None]]:
        """The format of this file, its header, and the rest as from `_whole_records`."""
        text = _Text(self.format.encoding.stream(opened))
        format, length = self.format.begin(text.head, self.file)
        body = _without_footer(format, text.after(length), self.file)
        return format, text.head(length), _whole_records(format, body)

    def _place_after(self, place: LinePlace, block: bytes, offset: int) -> LinePlace:
        """Counting lines costs as much as inflating them, so it waits until a record fails.

        Then more are likely to, and lines are counted as they pass. So are those of a pipe.
        """
        if self.file.size is not None and not _known_lines(self.file, self.format.encoding):
            return LinePlace(self.file, offset, 0, self._lines_before)
        return LinePlace(self.file, 0, place.number - 1 + count_lines(block))

    def _lines_before(self, offset: int) -> int:
        """For the offset of a block in the decoded text, which is read again to tell."""
        known = _known_lines(self.file, self.format.encoding)
        if offset not in known:
            # A fault further on is for the job to find. Twice as far keeps many errors linear.
            with suppress(SourceError), OpenFile(self.file) as opened:
                _, header, records = self._begin(opened)
                end = lines = 0
                for data in chain([header], records):
                    if data is None or end > 2 * offset:
                        break
                    end, lines = end + len(data), lines + count_lines(data)
                    known[end] = lines
        if offset not in known:
            raise changed(self.file)
        return known[offset]


@lru_cache(maxsize=16)
def _known_lines(file: File, encoding: Encoding) -> dict[int, int]:
    """The lines before some offsets in a file's decoded text, as far as anyone has asked."""
    return {}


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


def _without_footer(format: Format[Record], pieces: Iterator[bytes], file: File) -> Iterator[bytes]:
    tail = b""
    for piece in pieces:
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
