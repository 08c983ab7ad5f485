"""Tells a header from the titles, comments and export details that people put above it."""

import re
from collections import Counter
from typing import NamedTuple

_NUMBER = re.compile(r"\s*[-+]?[$€£]?\d[\d.,:/ -]*(?:[eE][-+]?\d+)?%?\s*")
_FRACTION = re.compile(r"-?\d+[.,]\d+")
_MOST_TITLES = 32


class SampleRow(NamedTuple):
    """A row that is not blank, on the sample's lines from `start` up to `end`."""

    cells: list[str]
    start: int
    end: int


def is_number(cell: str) -> bool:
    """Whether a cell looks like a number, a date or a time, which names seldom do."""
    return len(cell) < 64 and _NUMBER.fullmatch(cell) is not None


def looks_like_data(header: list[str]) -> bool:
    """Years and dates may name some columns, but not all of them, and fractions seldom do."""
    filled = [cell.strip() for cell in header if cell.strip()]
    return all(map(is_number, filled)) or any(map(_FRACTION.fullmatch, filled))


def span(cells: list[str]) -> int:
    """The number of cells up to the last that is filled."""
    length = len(cells)
    while length and not cells[length - 1].strip():
        length -= 1
    return length


def count_titles(rows: list[SampleRow]) -> tuple[int, bool]:
    """How many rows are above the header, and whether that is in doubt.

    The first row is the header unless it does not fit the table, and a later one shows signs of
    being a header. Short of that, rows of another width are reported as ragged.
    """
    candidates = _possible_headers(rows)
    for at in candidates:
        if _heads_numbers(rows[at].cells, rows[at + 1 :]):
            return at, False
    for at in candidates:
        cells, titles = rows[at].cells, [row.cells for row in rows[:at]]
        set_apart = rows[at - 1].end < rows[at].start
        if all(span(title) == 1 or _is_comment(title) for title in titles):
            lone_word = len(titles[0]) == 1 and " " not in titles[0][0].strip()
            like_header = len(titles[-1]) == len(cells) == span(titles[-1])
            return at, not set_apart and (like_header or (lone_word and len(cells) == 2))
        if set_apart and not any(map(is_number, cells)):
            return at, False
    return 0, False


def _possible_headers(rows: list[SampleRow]) -> list[int]:
    """The rows after the first that are as wide as the table and unlike all above them."""
    widths = Counter(len(row.cells) for row in rows if not _is_comment(row.cells))
    width = max(widths, key=lambda length: (widths[length], length), default=0)
    found = []
    widest_above = 1
    for at, (cells, _, _) in enumerate(rows[:_MOST_TITLES]):
        filled = span(cells)
        if _is_comment(cells) or filled > width:
            continue
        wider = at > 0 and len(cells) == width and filled > widest_above
        if wider and not all(map(is_number, filter(None, cells))):
            found.append(at)
        if filled == width:
            break
        widest_above = max(widest_above, filled)
    return found


def _heads_numbers(cells: list[str], below: list[SampleRow]) -> bool:
    """Whether these cells are words, and one of them stands over a column of numbers."""
    if any(map(is_number, cells)):
        return False
    columns = zip(*(row.cells for row in below[:8] if len(row.cells) == len(cells)), strict=True)
    return any(
        cell and any(column) and all(map(is_number, filter(None, column)))
        for cell, column in zip(cells, columns, strict=False)
    )


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith(("# ", "##", "```", "// "))
