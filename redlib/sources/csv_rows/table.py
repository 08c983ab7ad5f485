"""Finds the table in the first lines of a CSV file: its delimiter, its header and its width."""

import re
from itertools import pairwise
from typing import NamedTuple

from redlib.sources.base import SourceError
from redlib.sources.csv_rows.dialect import Dialect, QuotingError
from redlib.sources.csv_rows.header import Header
from redlib.sources.csv_rows.options import DELIMITERS, Options
from redlib.sources.csv_rows.row import column_names
from redlib.sources.csv_rows.titles import SampleRow, count_titles, looks_like_data, span

SAMPLE_ROWS = 64
MOST_COLUMNS = 250_000


class Table(NamedTuple):
    dialect: Dialect
    names: tuple[str, ...]
    width: int
    """The fields in a row. Any past the named ones come from trailing delimiters, and are empty."""
    lines_above: int
    """The lines before the first row of data."""
    header: Header | None = None
    """The header, if a row that repeats it would be recognised."""


class _Reading(NamedTuple):
    """The sample as one delimiter cuts it."""

    delimiter: str
    rows: list[SampleRow]
    """From the header on."""
    doubtful: bool
    """Whether what is above the header could as well be the header."""

    @property
    def width(self) -> int:
        return len(self.rows[0].cells) if self.rows else 0

    @property
    def fit(self) -> float:
        return sum(len(row.cells) == self.width for row in self.rows) / len(self.rows)


def is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip(" \t")


def find_table(lines: list[str], options: Options, path: str) -> Table | None:
    """The table that starts in these lines, or None if they have no rows."""
    above = options.skip or 0
    if options.skip is None and lines and (hint := _excels_delimiter(lines[0])):
        above, options = 1, options._replace(delimiter=options.delimiter or hint)
    lines = lines[above:]
    reading = _best_reading(lines, options, path)
    if not reading.rows:
        return None
    first, *rest = reading.rows
    where = f"{path}, line {above + first.start + 1}"
    if reading.width > MOST_COLUMNS:
        raise SourceError(f"{where}: there are more than {MOST_COLUMNS:,} columns; is this CSV?")
    if reading.doubtful:
        raise SourceError(
            f"{where}: is this the header, under a title, or a row of data? "
            f"Pass skip={above + first.start} if it is the header, and skip={above} if not"
        )
    text = "".join(lines[first.start : first.end])
    has_header = options.header is None or options.header is True
    body = rest if has_header else reading.rows

    def padding(row: SampleRow) -> int:
        return _padded_cells("".join(lines[row.start : row.end]), reading.delimiter)

    # Spaces in one column alone may well be data, such as tokens or indented text.
    rows_are_padded = len(body) > 1 and all(padding(row) > 1 for row in body)
    padded = rows_are_padded or (has_header and padding(first) > 0)
    dialect = Dialect(reading.delimiter, options.quote, padded)
    if options.header is False:
        options = options._replace(header=tuple(str(n + 1) for n in range(len(first.cells))))
    if isinstance(options.header, tuple):
        names = column_names(options.header)
        return Table(dialect, names, len(names), above)
    header = _header_cells(text, dialect, where)
    if options.header is None and looks_like_data(header):
        raise SourceError(
            f"{where}: the first row holds numbers, so the file seems to have no header. "
            "Pass header=[...] with the column names, or header=True if these are the names"
        )
    named, width = _widths(header, [row.cells for row in rest])
    repeatable = None if options.header else Header.of(header)
    return Table(dialect, column_names(header[:named]), width, above + first.end, repeatable)


def _excels_delimiter(line: str) -> str | None:
    """The delimiter that a first line such as `sep=;` names."""
    text = line.rstrip("\r\n").strip('"')
    return text[4] if len(text) == 5 and text.isascii() and text[:4].lower() == "sep=" else None


def _best_reading(lines: list[str], options: Options, path: str) -> _Reading:
    text = "".join(lines)
    if options.delimiter:
        return _read(text, options.delimiter, options)
    readings = [_read(text, delimiter, options) for delimiter in DELIMITERS if delimiter in text]
    tables = [reading for reading in readings if reading.width > 1]
    if isinstance(options.header, tuple):
        named = [reading for reading in tables if reading.width == len(options.header)]
        tables = named or (tables if len(options.header) > 1 else [])
    if not tables:
        return _read(text, ",", options)
    if len(tables) > 1:
        # A reading that has to pass over lines is weaker than one that explains them.
        best = max((reading.fit, -reading.rows[0].start) for reading in tables)
        tables = [reading for reading in tables if (reading.fit, -reading.rows[0].start) == best]
    return tables[0] if len(tables) == 1 else _break_tie(tables, lines, path)


def _break_tie(tables: list[_Reading], lines: list[str], path: str) -> _Reading:
    """Several delimiters fit. Take the sniffer's, if that also gives the most columns."""
    import csv

    widest, second, *_ = sorted(tables, key=lambda reading: -reading.width)
    start = widest.rows[0].start
    # The sniffer's patterns backtrack, so it gets little.
    sample = "\n".join(line.rstrip("\r\n") for line in lines[start : start + 16])[:2048]
    try:
        sniffed = csv.Sniffer().sniff(sample, widest.delimiter + second.delimiter).delimiter
    except csv.Error:
        sniffed = None
    if sniffed == widest.delimiter and widest.width > second.width:
        return widest
    choices = " or ".join(f"delimiter={reading.delimiter!r}" for reading in tables)
    raise SourceError(f"{path}, line {start + 1}: more than one delimiter fits; pass {choices}")


def _read(text: str, delimiter: str, options: Options) -> _Reading:
    reader = Dialect(delimiter, options.quote, padded=delimiter != " ").reader(text, strict=False)
    rows: list[SampleRow] = []
    start = 0
    for cells in reader:
        if not is_blank(cells):
            rows.append(SampleRow(cells, start, reader.line_num))
            if len(rows) == SAMPLE_ROWS:
                break
        start = reader.line_num
    if options.skip is not None or options.header is not None:
        return _Reading(delimiter, rows, False)
    titles, doubtful = count_titles(rows)
    return _Reading(delimiter, rows[titles:], doubtful)


def _padded_cells(row: str, delimiter: str) -> int:
    """How many cells start with a space, in a row typed `like, this`; in any other, 0."""
    if delimiter == " " or delimiter + " " not in row:
        return 0
    after = re.sub('"[^"]*"', '"', row.rstrip()).split(delimiter)[1:]
    starts = [cell[:1] for cell in after]
    return starts.count(" ") if {" ", '"', ""}.issuperset(starts) else 0


def _header_cells(text: str, dialect: Dialect, where: str) -> list[str]:
    try:
        return next(dialect.reader(text))
    except QuotingError as error:
        if text.count(dialect.quote or "\0") % 2 == 0:  # Such as a space after a closing quote.
            return next(dialect.reader(text, strict=False))
        advice = "pass quote=None if quotes in this file are ordinary text"
        raise SourceError(f"{where}: a quote in the header is not closed; {advice}") from error


def _widths(header: list[str], rows: list[list[str]]) -> tuple[int, int]:
    """How many columns get a name, and how many fields a row has, given trailing delimiters."""
    named = span(header)
    if named < len(header):
        named = max([named, *(span(row) for row in rows if len(row) == len(header))])
    lengths = set(map(len, rows))
    if len(lengths) != 1 or (width := lengths.pop()) == len(header):
        return named, len(header)
    # A decimal comma before an empty last field also looks like a trailing delimiter.
    split_numbers = width > len(header) and all(
        any(whole.lstrip("-").isdigit() and part.isdigit() for whole, part in pairwise(row))
        for row in rows
    )
    trailing = len(rows) > 1 and width >= named and all(span(row) <= named for row in rows)
    return named, width if trailing and not split_numbers else len(header)
