"""A result as sorted rows: a column for each level of keys, then the value or its named parts."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

from redlib import Each, MapIntersection, MapUnion, SkipNone, Together
from redlib.cli.json_text import sort_key

_Entry = tuple[tuple[Any, ...], Any]


@dataclass(frozen=True)
class Table:
    whole: Any
    depth: int
    """The levels of keys."""
    parts: list[Any]
    """The names or positions of a value's parts, if it has a column for each."""
    top: int | None

    @classmethod
    def of(cls, result: Any, reduction: object, top: int | None) -> Table:
        depth = 0
        while isinstance(reduction, MapUnion | MapIntersection | SkipNone):
            depth += not isinstance(reduction, SkipNone)
            reduction = reduction.inner
        if isinstance(reduction, Together):
            return cls(result, depth, list(reduction.parts), top)
        if isinstance(reduction, Each):
            return cls(result, depth, list(range(len(reduction.parts))), top)
        return cls(result, depth or int(isinstance(result, dict)), [], top)

    @property
    def header(self) -> list[str]:
        keys = ["key"] if self.depth == 1 else [f"key{at + 1}" for at in range(self.depth)]
        parts = [part if isinstance(part, str) else f"value{part + 1}" for part in self.parts]
        return keys + (parts or ["value"])

    def rows(self) -> list[list[Any]]:
        return [[*keys, *self._cells(value)] for keys, value in self._entries()]

    def result(self) -> Any:
        """The result in its own shape, less what `top` leaves out."""
        if self.top is None or not (self.depth or self._is_collection()):
            return self.whole
        if not self.depth:
            return [value for _, value in self._entries()]
        kept: dict[Any, Any] = {}
        for (*outer, last), value in self._entries():
            level = kept
            for key in outer:
                level = level.setdefault(key, {})
            level[last] = value
        return OrderedDict(kept)

    def _is_collection(self) -> bool:
        return not self.depth and isinstance(self.whole, list | set | frozenset)

    def _cells(self, value: Any) -> list[Any]:
        return [None if value is None else value[part] for part in self.parts] or [value]

    def _entries(self) -> list[_Entry]:
        """By key; or with `top`, largest value first. A list keeps its order."""
        if self._is_collection():
            items = self.whole if isinstance(self.whole, list) else sorted(self.whole, key=sort_key)
            return [((), item) for item in self._top_items(items)]
        entries = list(self._in_order())
        if self.top is not None:
            entries.sort(key=lambda entry: _rank(self._cells(entry[1])[0]), reverse=True)
        return entries[: self.top]

    def _in_order(self) -> Iterator[_Entry]:
        return _flattened(self.whole, self.depth, ())

    def _top_items(self, items: list[Any]) -> list[Any]:
        ranked = self.top is not None and not isinstance(self.whole, list)
        return (sorted(items, key=_rank, reverse=True) if ranked else items)[: self.top]


def _flattened(value: Any, depth: int, keys: tuple[Any, ...]) -> Iterator[_Entry]:
    if depth == 0:
        yield keys, value
    elif value:
        for key in sorted(value, key=sort_key):
            yield from _flattened(value[key], depth - 1, (*keys, key))


def _rank(value: Any) -> tuple[Any, ...]:
    """Collections rank by size, and a NaN or None is last."""
    if isinstance(value, set | frozenset | list | dict):
        return (1, sort_key(len(value)))
    missing = value is None or (isinstance(value, Real | Decimal) and value != value)
    return (0,) if missing else (1, sort_key(value))
