"""Recognises a header that comes again, as it does in files that were joined with `cat`."""

from typing import NamedTuple, Self

from redlib.sources.csv_rows.titles import span

_MOST_WORDS = 32
"""They go to Java with each chunk, and a header may have thousands."""


class Header(NamedTuple):
    cells: tuple[str, ...]
    words: frozenset[str]
    """The cells that could hardly be values: those of more than one character."""
    column: int
    """Only a row with one of the words here needs a closer look."""

    @classmethod
    def of(cls, cells: list[str]) -> Self | None:
        """None if a row of data might well read the same, as in a file of one column."""
        words = {at: cell for at, cell in enumerate(cells[:_MOST_WORDS]) if len(cell.strip()) > 1}
        # Never the first column, to which a joined file's byte order mark sticks.
        column = min(words.keys() - {0}, default=None)
        return cls(_bare(cells), frozenset(words.values()), column) if column else None

    def spellings(self, quote: str | None) -> list[str]:
        """The ways in which a file may hold the words, for Java to hand such rows back."""
        quoted = [quote + word.replace(quote, 2 * quote) + quote for word in self.words if quote]
        return sorted([*self.words, *quoted])

    def is_repeated_by(self, cells: list[str]) -> bool:
        """Raises `ValueError` if the row has the same names in another order."""
        if len(cells) <= self.column or cells[self.column] not in self.words:
            return False
        names = _bare(cells)
        if names != self.cells and sorted(names) == sorted(self.cells):
            raise ValueError(
                "the header comes again with its columns in another order; pass the files "
                "apart if they were joined, or header=True if this row is data"
            )
        return names == self.cells


def _bare(cells: list[str]) -> tuple[str, ...]:
    return tuple(cell.strip('\ufeff" ') for cell in cells[: span(cells)])
