"""Where a record is. Lines are counted only when a message needs the number."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from redlib.sources.base import SourceError
from redlib.sources.files import File, OpenFile

_STRIDE = 1 << 15


class Index(NamedTuple):
    """A position in an iterable or an array."""

    number: int

    @property
    def path(self) -> None:
        return None

    def __str__(self) -> str:
        return f"index {self.number}"


class LinePlace(NamedTuple):
    """The line that is `lines` lines after the one starting at byte `offset` of a file."""

    file: File
    offset: int
    lines: int = 0
    lines_before: Callable[[int], int] | None = None
    """Counts the lines above `offset`, if that is a position in decoded text and not on disk."""

    def down(self, lines: int) -> "LinePlace":
        return LinePlace(self.file, self.offset, self.lines + lines, self.lines_before)

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def number(self) -> int:
        count = self.lines_before or partial(_lines_before, self.file)
        return (count(self.offset) if self.offset else 0) + self.lines + 1

    def __str__(self) -> str:
        try:
            return f"{self.path}, line {self.number}"
        except (OSError, SourceError):
            return f"{self.path}, after byte {self.offset}"


def count_lines(data: bytes, start: int = 0, end: int | None = None) -> int:
    """The number of line ends in a slice: LF, CRLF or CR."""
    count = data.count(b"\n", start, end)
    if data.find(b"\r", start, end) >= 0:
        count += data.count(b"\r", start, end) - data.count(b"\r\n", start, end)
    return count


@lru_cache(maxsize=16)
def _milestones(file: File) -> dict[int, int]:
    """The line ends before each multiple of the stride, as far as anyone has asked.

    With these, the places of any number of bad lines cost one pass over the file.
    """
    return {0: 0}


@lru_cache(maxsize=256)
def _lines_before(file: File, offset: int) -> int:
    milestones = _milestones(file)
    last = offset // _STRIDE
    with OpenFile(file) as opened:
        for step in range(len(milestones) - 1, last):
            ends = _line_ends(opened, step * _STRIDE, (step + 1) * _STRIDE)
            milestones[step + 1] = milestones[step] + ends
        return milestones[last] + _line_ends(opened, last * _STRIDE, offset)


def _line_ends(opened: OpenFile, start: int, end: int) -> int:
    if start == 0:
        return count_lines(opened.between(0, end))
    # Starting a byte early keeps a CRLF that straddles `start` from counting twice.
    data = opened.between(start - 1, end)
    return count_lines(data) - count_lines(data, 0, 1)
