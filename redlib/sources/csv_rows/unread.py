"""Samples the start of a CSV file, as much of it as is needed to find the table."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from redlib.sources.base import BadRecord, Batch, SourceError
from redlib.sources.csv_rows.format import CsvFormat
from redlib.sources.csv_rows.options import Options
from redlib.sources.csv_rows.row import Row
from redlib.sources.csv_rows.table import SAMPLE_ROWS, Table, find_table
from redlib.sources.decoding import BLOCK, Encoding
from redlib.sources.files import File
from redlib.sources.formats import Format
from redlib.sources.places import LinePlace

_SAMPLE_SIZES = (8 << 10, 64 << 10, 512 << 10, 4 << 20)
_OTHER_FILES = {b"PK\x03\x04": "an Excel workbook or a zip file", b"\xd0\xcf\x11\xe0": "a workbook"}


class UnreadCsv(Format[Row]):
    """CSV before its header has been seen. `begin` gives the format of the rows."""

    def __init__(self, encoding: Encoding, options: Options) -> None:
        super().__init__(encoding)
        self.options = options

    def parse(self, data: bytes, place: LinePlace) -> Iterator[Batch[Row] | BadRecord]:
        """Only a file with no rows stays in this format."""
        return iter(())

    def begin(self, head: Callable[[int], bytes], file: File) -> tuple[Format[Row], int]:
        if kind := _OTHER_FILES.get(head(4)):
            raise SourceError(f"{file.path} is {kind}, not text; save it as CSV")
        for size in _SAMPLE_SIZES:
            data = head(size)
            whole = len(data) < size
            sample = data if whole else data[: self.last_boundary(data)]
            lines = sample.splitlines(keepends=True)
            last_try = whole or size == _SAMPLE_SIZES[-1]
            if not last_try and not self._is_enough(sample, len(lines), size):
                continue
            table = self._find_table(lines, file)
            if table and (last_try or table.lines_above < len(lines)):
                rows = CsvFormat(self.encoding, table, self.options.totals)
                return rows, sum(map(len, lines[: table.lines_above]))
            if whole:
                return self, len(data)
        raise SourceError(
            f"{file.path}: no whole row was found in the first {_SAMPLE_SIZES[-1] >> 20} MiB; "
            "is this CSV?"
        )

    def _is_enough(self, sample: bytes, lines: int, size: int) -> bool:
        lines -= self.options.skip or 0
        if size >= BLOCK:
            return lines > 2
        ends_in_quotes = self.options.quote and sample.count(self.options.quote.encode()) % 2
        return lines > SAMPLE_ROWS and not ends_in_quotes

    def _find_table(self, lines: list[bytes], file: File) -> Table | None:
        # Bad bytes below the header are for the rows that hold them to report.
        sample = [line.decode("utf-8", "replace") for line in lines]
        start = self.options.skip or 0
        if sample and "\0" in sample[0] and not start:
            advice = 'for UTF-16, pass encoding="utf-16", or "utf-16-le" if there is no BOM'
            raise SourceError(f"{file.path}, line 1: the header holds NUL bytes; {advice}")
        table = find_table(sample, self.options, file.path)
        for index in range(start, table.lines_above if table else 0):
            try:
                self.encoding.decode(lines[index])
            except UnicodeDecodeError as error:
                place = LinePlace(file, 0, index)
                raise SourceError(f"{place}: {self.encoding.explain(error)}") from error
        return table
