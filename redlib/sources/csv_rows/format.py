"""Reads the rows of a CSV file, and cuts it between them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, repeat
from operator import itemgetter
from typing import Any

from redlib.sources import formats
from redlib.sources.base import BadRecord, Batch, Layout, SourceError
from redlib.sources.csv_rows.dialect import QuotingError
from redlib.sources.csv_rows.row import Row, find_column
from redlib.sources.csv_rows.table import Table, is_blank
from redlib.sources.csv_rows.titles import is_number
from redlib.sources.decoding import BLOCK, Encoding
from redlib.sources.files import File, OpenFile
from redlib.sources.formats import Format
from redlib.sources.places import LinePlace, count_lines

_TOTAL = r"\s*((Grand|GRAND) +(?i:total)|Total|TOTAL|Totals|TOTALS|Sum|SUM):?\s*"
"""Compiled only for a file whose last line has such a word."""


class CsvFormat(Format[Row]):
    too_long_hint = "is a quote left open?"

    def __init__(self, encoding: Encoding, table: Table, totals: str | None) -> None:
        super().__init__(encoding)
        self.dialect, self.names, self.width, _, self.header = table
        self.totals = totals

    def java_reader(self, layout: Layout, file: File) -> Sequence[Any] | None:
        if isinstance(layout, str) or layout[0] != "fields":
            return None
        columns = [self._column(*field) for field in layout[1:]]
        if None in columns:
            return None
        delimiter, quote, padded = self.dialect
        marks = [ord(delimiter), ord(quote) if quote else -1, padded]
        header = self.header and [self.header.column, *self.header.spellings(quote)]
        return ["csv", *marks, self.width, len(self.names), columns, header]

    def _column(self, name: str, layout: Layout) -> int | None:
        """A field's position, -1 for an absent optional one, or None if Python must read."""
        may_lack = layout[0] == "missing"
        try:
            column = find_column(self.names, name)
        except ValueError:
            return None
        if column is None:
            return -1 if may_lack else None
        return self.names.index(column) if (layout[1] if may_lack else layout) == "text" else None

    def parse(self, data: bytes, place: LinePlace) -> Iterator[Batch[Row] | BadRecord]:
        try:
            text = self.encoding.decode(data)
            reader = self.dialect.reader(text)
            rows = list(reader)
        except (UnicodeDecodeError, QuotingError):
            return self._checked(self._one_by_one(data), place)
        if reader.line_num != len(rows):
            return self._checked(self._numbered(text), place)
        if self._are_regular(rows):
            return iter([Batch(self._records(rows), place.down)])
        return self._checked(enumerate(rows), place)

    def _are_regular(self, rows: list[list[str]]) -> bool:
        """A quick test that no row is ragged, blank or a header."""
        header = self.header
        return (
            set(map(len, rows)) == {len(self.names)} == {self.width}
            and all(map(str.strip, map(itemgetter(0), rows)))
            and (not header or header.words.isdisjoint(map(itemgetter(header.column), rows)))
        )

    def _records(self, rows: list[list[str]]) -> list[Row]:
        return list(map(Row, map(zip, repeat(self.names), rows)))

    def _numbered(self, text: str) -> Iterator[tuple[int, list[str]]]:
        reader = self.dialect.reader(text)
        line = 0
        for cells in reader:
            yield line, cells
            line = reader.line_num

    def _one_by_one(self, data: bytes) -> Iterator[tuple[int, list[str] | Exception]]:
        line = 0
        for start, end in pairwise([0, *self.dialect.record_ends(data), len(data)]):
            record = data[start:end]
            try:
                yield line, next(self.dialect.reader(self.encoding.decode(record)), [])
            except UnicodeDecodeError as error:
                yield line, self.encoding.explain(error)
            except QuotingError as error:
                yield line, _quoting_error(error, len(record.splitlines()))
            line += count_lines(record)

    def _checked(
        self, rows: Iterator[tuple[int, list[str] | Exception]], place: LinePlace
    ) -> Iterator[Batch[Row] | BadRecord]:
        good: list[list[str]] = []
        lines: list[int] = []
        named = len(self.names)
        for line, cells in rows:
            if isinstance(cells, list):
                if is_blank(cells) or self._is_header(cells, place, line):
                    continue
                if len(cells) == self.width and (named == self.width or is_blank(cells[named:])):
                    good.append(cells)
                    lines.append(line)
                    continue
            if good:
                yield self._batch(good, lines, place)
                good, lines = [], []
            error = self._ragged(cells) if isinstance(cells, list) else cells
            yield BadRecord(error, place.down(line))
        if good:
            yield self._batch(good, lines, place)

    def _is_header(self, cells: list[str], place: LinePlace, line: int) -> bool:
        try:
            return self.header is not None and self.header.is_repeated_by(cells)
        except ValueError as error:  # Not for `on_error`: every later row would be misread.
            raise SourceError(f"{place.down(line)}: {error}") from None

    def _batch(self, rows: list[list[str]], lines: list[int], place: LinePlace) -> Batch[Row]:
        return Batch(self._records(rows), lambda index: place.down(lines[index]))

    def _ragged(self, cells: list[str]) -> ValueError:
        shown = f"{self.dialect.delimiter.join(cells)[:100]!r}"
        if len(cells) == self.width:
            return ValueError(f"the row has a value in a column with no name: {shown}")
        cause = "if the header was misread, pass delimiter=, skip= or header="
        if len(cells) > self.width:
            comma = "a decimal comma or " if self.dialect.delimiter == "," else ""
            cause = (
                f"is there {comma}an unquoted {self.dialect.delimiter!r} in a value? Or, {cause}"
            )
        fields = f"{len(cells)} field{'s' * (len(cells) != 1)}"
        return ValueError(f"the row has {fields} where {self.width} are expected: {shown}; {cause}")

    def footer(self, tail: bytes, file: File) -> int:
        """A total under the data would silently double every sum."""
        body = tail.rstrip(b" \t\r\n" + self.dialect.delimiter.encode())
        start = super().last_boundary(body)
        line = body[start:].decode("utf-8", "replace")
        has_word = "total" in line.lower() or "sum" in line.lower()
        if self.totals == "keep" or not start or not has_word:
            return 0
        label, *cells = filter(str.strip, next(self.dialect.reader(line, strict=False)))
        if not (re.fullmatch(_TOTAL, label) and cells and all(map(is_number, cells))):
            return 0
        if self.totals == "drop":
            return len(tail) - start
        raise SourceError(
            f"{file.path}: the last row, {line!r:.100}, looks like a total of the others; "
            'pass totals="drop" to leave it out, or totals="keep" if it is data'
        )

    def last_boundary(self, data: bytes) -> int:
        end = super().last_boundary(data)
        for _ in range(8):
            if self.dialect.quote is None or not self._ends_inside(_slices(data), 0, end):
                return end
            end = super().last_boundary(data[: data.rfind(self.dialect.quote.encode(), 0, end) + 1])
        return max(self.dialect.record_ends(data[:end]), default=0)

    def next_boundary(self, opened: OpenFile, start: int, target: int) -> int:
        end = super().next_boundary(opened, start, target)
        if self.dialect.quote is None or not self._ends_inside(opened.between, start, end):
            return end
        opening, size = self.dialect.quote.encode() + b" ", 1024
        while True:
            data = opened.between(end, end + size)
            length = next(self.dialect.record_ends(opening + data), size + 2) - len(opening)
            if length < size or len(data) < size:
                return end + min(length, len(data))
            if size > formats.MAX_RECORD:
                raise self.too_long_at(opened, start, target)
            size = min(size * 4, formats.MAX_RECORD + 1)

    def _ends_inside(self, read: Callable[[int, int], bytes], start: int, end: int) -> bool:
        """Whether the lines from a record's `start` up to `end` leave a quote open."""
        inside, size = False, 512
        while end > start:
            first = max(start, end - size)
            data = read(first, end)
            # A window is whole lines, so that it cuts no run of quotes and no field's start.
            partial = 0 if first == start else (data.find(b"\n") + 1 or data.find(b"\r") + 1)
            if first > start and partial in (0, len(data)):
                size *= 2
                continue
            flips, settled = self.dialect.look_back(data[partial:])
            inside ^= flips
            if settled:
                break
            end, size = first + partial, min(size * 4, BLOCK)
        return inside


def _slices(data: bytes) -> Callable[[int, int], bytes]:
    return lambda start, end: data[start:end]


def _quoting_error(error: Exception, lines: int) -> ValueError:
    cause = "is never closed" if "end of data" in str(error) else "has text after its closing quote"
    extent = f", so {lines} lines read as one row" if lines > 1 else ""
    return ValueError(
        f"a quoted field {cause}{extent}; double each quote inside a field, "
        "or pass quote=None if quotes in this file are ordinary text"
    )
