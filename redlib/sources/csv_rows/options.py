"""What a user can say about a CSV file."""

from collections.abc import Sequence
from typing import NamedTuple, Self

DELIMITERS = ",;\t|"
"""Those that need not be named."""


class Options(NamedTuple):
    """What the user has said. None leaves it to the file."""

    delimiter: str | None
    header: bool | tuple[str, ...] | None
    skip: int | None
    totals: str | None
    quote: str | None

    @classmethod
    def checked(
        cls,
        delimiter: str | None,
        header: bool | Sequence[str] | None,
        skip: int | None,
        totals: str | None,
        quote: str | None,
    ) -> Self:
        for name, mark in (("delimiter", delimiter), ("quote", quote)):
            if mark is not None and not _is_mark(mark):
                raise ValueError(f"{name} must be one ASCII mark, such as ';', not {mark!r}")
        if quote is not None and (quote in (delimiter or DELIMITERS) or quote.isspace()):
            raise ValueError(f"quote cannot be a delimiter or a space, as {quote!r} is")
        if header is not None and not isinstance(header, bool):
            if isinstance(header, str | int) or {type(name) for name in header} != {str}:
                raise TypeError(f"header must be True, False or a list of names, not {header!r}")
            header = tuple(header)
        if skip is not None and (not isinstance(skip, int) or skip < 0):
            raise ValueError(f"skip must be a number of lines, not {skip!r}")
        if totals not in (None, "keep", "drop"):
            raise ValueError(f'totals must be "keep" or "drop", not {totals!r}')
        return cls(delimiter, header, skip, totals, quote)


def _is_mark(mark: object) -> bool:
    if not isinstance(mark, str) or len(mark) != 1:
        return False
    return mark.isascii() and not mark.isalnum() and mark not in "_\0\r\n"
