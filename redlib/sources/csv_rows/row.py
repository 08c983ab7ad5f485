"""A row, and how a name in a mapper finds its column."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

_MOST_LISTED = 40


class MissingColumnError(KeyError):
    """A row has no such column."""

    def __str__(self) -> str:
        name, columns = self.args
        listed = ", ".join(f"{column!r:.60}" for column in columns[:_MOST_LISTED])
        more = f" and {len(columns) - _MOST_LISTED} more" if len(columns) > _MOST_LISTED else ""
        return (
            f"no column {name!r}; the columns are {listed}{more} "
            "(if that is not the header, pass delimiter=, skip= or header=)"
        )


class Row(dict[str, str]):
    """A dict whose keys are also found in another letter case or with other spacing.

    >>> Row({"Unit Price": "3"})["unit price"]
    '3'
    """

    __slots__ = ()

    def __missing__(self, name: str) -> str:
        columns = tuple(self)
        column = find_column(columns, name)
        if column is None:
            raise MissingColumnError(name, columns)
        return self[column]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or find_column(tuple(self), name) is not None

    def get(self, name: str, default: Any = None, /) -> Any:
        return self[name] if name in self else default  # noqa: SIM401

    def copy(self) -> Row:
        return Row(self)


@lru_cache(maxsize=1024)
def find_column(columns: tuple[str, ...], name: object) -> str | None:
    """The column that a name means, if any. Raises if it could mean more than one."""
    if not isinstance(name, str):
        return None
    if name in columns:
        return name
    wanted = _plain(name)
    found = [
        column
        for column in columns
        if wanted in (_plain(column), _plain(re.sub(r"\(column \d+\)$", "", str(column))))
    ]
    if len(found) > 1:
        raise ValueError(f"column {name!r} is ambiguous: use {' or '.join(map(repr, found))}")
    return found[0] if found else None


def column_names(header: Sequence[str]) -> tuple[str, ...]:
    """Distinct keys for a header's cells: a repeated name gets its position, so none is lost."""
    names = [cell.strip() for cell in header]
    while len(set(names)) < len(names):
        counts = Counter(names)
        names = [
            f"{name} (column {position})".lstrip() if counts[name] > 1 else name
            for position, name in enumerate(names, 1)
        ]
    return tuple(names)


def _plain(name: object) -> str:
    import unicodedata

    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())
