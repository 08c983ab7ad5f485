"""A result as a table: a column for each level of keys, then the value or its named parts."""

from __future__ import annotations

import heapq
from collections import OrderedDict
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import chain, repeat
from numbers import Real
from typing import Any, NamedTuple

from redlib import Each, MapIntersection, MapUnion, SkipNone, Together
from redlib.cli.json_text import in_order, sort_key, types_of

Column = list[Any]


class Shape(NamedTuple):
    depth: int
    """The levels of keys."""
    parts: dict[str, str | int]
    """If a value has a column for each part, their names and where they are in it."""

    @classmethod
    def of(cls, reduction: object, result: Any = None) -> Shape:
        depth = 0
        while isinstance(reduction, MapUnion | MapIntersection | SkipNone):
            depth += not isinstance(reduction, SkipNone)
            reduction = reduction.inner
        if isinstance(reduction, Together):
            return cls(depth, {name: name for name in reduction.parts})
        if isinstance(reduction, Each):
            return cls(depth, {f"value{at + 1}": at for at in range(len(reduction.parts))})
        return cls(depth or int(isinstance(result, dict)), {})


class Table(NamedTuple):
    keys: list[Column]
    values: Column
    parts: dict[str, str | int]

    @classmethod
    def of(cls, result: Any, shape: Shape, top: int | None) -> Table:
        """Sorted by key; or with `top`, the largest values first. A list keeps its order."""
        if shape.depth:
            table = cls(*_flattened(result, shape.depth, list if top else in_order), shape.parts)
            return table.largest(top) if top else table
        if isinstance(result, set | frozenset):
            table = cls([], in_order(result), {})
            return table.largest(top) if top else table
        return cls([], result[:top] if isinstance(result, list) else [result], shape.parts)

    def header(self) -> list[str]:
        depth = len(self.keys)
        keys = ["key"] if depth == 1 else [f"key{at + 1}" for at in range(depth)]
        return keys + list(self.parts or ["value"])

    def columns(self) -> list[Column]:
        return self.keys + (list(map(self._part, self.parts.values())) or [self.values])

    def largest(self, count: int) -> Table:
        """The rows whose first value cells are largest. Ties go by key."""
        cells = self._part(next(iter(self.parts.values()))) if self.parts else self.values
        ranks: Column = cells if _are_ordered_numbers(cells) else list(map(_rank, cells))
        least = min(heapq.nlargest(count, ranks), default=0)
        rows = [row for row, rank in enumerate(ranks) if rank >= least]
        rows.sort(key=lambda row: [sort_key(column[row]) for column in self.keys])
        rows.sort(key=ranks.__getitem__, reverse=True)
        *keys, values = ([each[row] for row in rows[:count]] for each in [*self.keys, self.values])
        return Table(keys, values, self.parts)

    def nested(self) -> Any:
        """The rows in a result's own shape."""
        if not self.keys:
            return self.values
        whole: dict[Any, Any] = OrderedDict()
        for *outer, last, value in zip(*self.keys, self.values, strict=True):
            level = whole
            for key in outer:
                level = level.setdefault(key, {})
            level[last] = value
        return whole

    def _part(self, part: str | int) -> Column:
        return [None if value is None else value[part] for value in self.values]


def _flattened(
    result: Any, depth: int, listed: Callable[[Any], list[Any]]
) -> tuple[list[Column], Column]:
    """The columns of keys and of values, with each map's keys as `listed` gives them."""
    columns: list[Column] = []
    values = [result]
    for _ in range(depth):
        keys = [listed(each or ()) for each in values]
        counts = list(map(len, keys))
        columns = [list(chain.from_iterable(map(repeat, column, counts))) for column in columns]
        columns.append(list(chain.from_iterable(keys)))
        values = [each[key] for each, own in zip(values, keys, strict=True) for key in own]
    return columns, values


def _are_ordered_numbers(values: Sequence[Any]) -> bool:
    return types_of(values) <= {int, float} and all(value == value for value in values)


def _rank(value: Any) -> tuple[Any, ...]:
    """Collections rank by size, and a NaN or None is last."""
    if isinstance(value, set | frozenset | list | dict):
        return (1, sort_key(len(value)))
    missing = value is None or (isinstance(value, Real | Decimal) and value != value)
    return (0,) if missing else (1, sort_key(value))
