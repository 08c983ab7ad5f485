"""What a text format tells the splitter: where records end, and what they hold."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic

from redlib.sources.base import BadRecord, Batch, Layout, Record, SourceError
from redlib.sources.decoding import BLOCK, Encoding
from redlib.sources.files import File, OpenFile
from redlib.sources.places import LinePlace

MAX_RECORD = 64 << 20
"""The most bytes that one record may have."""


class Format(ABC, Generic[Record]):
    """Records in UTF-8 text. Unless a subclass says otherwise, each is one line."""

    too_long_hint = "is this a text file, with line ends?"

    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding

    @abstractmethod
    def parse(self, data: bytes, place: LinePlace) -> Iterator[Batch[Record] | BadRecord]:
        """Read whole records, of which the first is at `place`."""

    def java_reader(self, layout: Layout, file: File) -> Sequence[Any] | None:
        """The Java reader that gives records in this layout, if there is one."""
        return None

    def begin(self, head: Callable[[int], bytes], file: File) -> tuple[Format[Record], int]:
        """The format of one file and the length of its header. `head(n)` is its first n bytes."""
        return self, 0

    def footer(self, tail: bytes, file: File) -> int:
        """How many of a file's last bytes, given as `tail`, are not records."""
        return 0

    def last_boundary(self, data: bytes) -> int:
        """How much of `data`, which starts with a record and has more to come, is whole records."""
        # A CR at the very end may be half of a CRLF.
        newline = data.rfind(b"\n")
        return max(newline, data.rfind(b"\r", newline + 1, -1)) + 1

    def next_boundary(self, opened: OpenFile, start: int, target: int) -> int:
        """The end of the record that holds byte `target`, given that one begins at `start`."""
        position, window = target, 512
        while data := opened.between(position, position + window + 1):
            found = re.search(rb"\r\n?|\n", data)
            if found and found.start() < window:
                return position + found.end()
            position += min(window, len(data))
            window = BLOCK
            if position - target > MAX_RECORD:
                raise self.too_long_at(opened, start, target)
        return position

    def too_long(self, place: LinePlace) -> SourceError:
        limit = f"{MAX_RECORD >> 20} MiB"
        return SourceError(f"{place}: a record is longer than {limit}; {self.too_long_hint}")

    def too_long_at(self, opened: OpenFile, start: int, target: int) -> SourceError:
        """The error for the record that holds byte `target`."""
        start += self.last_boundary(opened.between(start, target + 1))
        return self.too_long(LinePlace(opened.file, start))

    def lines(self, data: bytes, place: LinePlace) -> Iterator[tuple[list[str], int] | BadRecord]:
        """Runs of lines that decode, each with the number of lines before it, and the others."""
        try:
            text = self.encoding.decode(data)
        except UnicodeDecodeError:
            yield from self._lines_one_by_one(data, place)
            return
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        lines = text.split("\n")
        if data.endswith((b"\n", b"\r")):
            lines.pop()
        yield lines, 0

    def _lines_one_by_one(
        self, data: bytes, place: LinePlace
    ) -> Iterator[tuple[list[str], int] | BadRecord]:
        run: list[str] = []
        first = 0
        for index, line in enumerate(data.splitlines()):
            try:
                run.append(self.encoding.decode(line))
            except UnicodeDecodeError as error:
                if run:
                    yield run, first
                yield BadRecord(self.encoding.explain(error), place.down(index))
                run, first = [], index + 1
        if run:
            yield run, first
