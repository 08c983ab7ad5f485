"""The k largest or smallest values."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable
from typing import Any

from redlib.reductions.base import BuiltIn
from redlib.reductions.errors import brief, expect, wrong_kind
from redlib.reductions.order import ORDERED_TYPES, compare, ordered
from redlib.reductions.values import copied, plain

# Once the list is full, most values lose to its last at one comparison.
_SHORTCUT = """
    held = STATE
    if len(held) == leaf.k:
        last = held[-1]
        if type(value) is type(last) and last{position} {beats} value{position}:
            continue
"""


class _Ranking(BuiltIn[Any, list[Any], list[Any]]):
    """The state is the best `k` values so far, best first."""

    closed = False
    direction: int
    k: int
    by: int | None

    def __init__(self, k: int, by: int | None = None) -> None:
        k, by = plain(k), plain(by)
        if type(k) is not int or k < 1:
            raise ValueError(f"k must be an integer from 1, not {brief(k)}")
        if by is not None and type(by) is not int:
            raise TypeError(f"by must be a position in a tuple, not {brief(by)}")
        self._set(
            k=k,
            by=by,
            batch_types=ORDERED_TYPES if by is None else frozenset(),
            shortcut=_SHORTCUT.format(
                position="" if by is None else "[leaf.by]", beats=">" if self.direction > 0 else "<"
            ),
        )

    def start(self) -> list[Any]:
        return []

    def check(self, state: list[Any], value: Any) -> None:
        self._place(state, self._checked(value))

    def add(self, state: list[Any], value: Any) -> list[Any]:
        value = self._checked(value)
        place = self._place(state, value)
        if place < self.k:
            state.insert(place, value)
            del state[self.k :]
        return state

    def add_batch(self, state: list[Any], values: list[Any]) -> list[Any]:
        if type(values[0]) is not float or not math.isnan(sum(values)):
            values = (heapq.nlargest if self.direction > 0 else heapq.nsmallest)(self.k, values)
        return super().add_batch(state.copy(), values)  # An interrupted fold is run again.

    def merge(self, first: list[Any], second: list[Any]) -> list[Any]:
        return super().add_batch(first, second)

    def finish(self, state: list[Any]) -> list[Any]:
        return [copied(value) for value in state]

    def load(self, form: Any) -> list[Any]:
        return self.merge([], expect(form, list))

    def _checked(self, value: Any) -> Any:
        if self.by is not None:
            if not isinstance(value, tuple | list) or not -len(value) <= self.by < len(value):
                raise wrong_kind(self, f"tuples that have a position {self.by}", value)
            if type(value[self.by]) not in ORDERED_TYPES:
                ordered(self, value[self.by])
        return ordered(self, value)

    def _place(self, state: list[Any], value: Any) -> int:
        """Where `value` belongs in the state."""
        if not state or not self._beats(value, state[-1]):
            return len(state)
        low, high = 0, len(state) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if self._beats(value, state[middle]) else (middle + 1, high)
        return low

    def _beats(self, value: Any, rival: Any) -> bool:
        # Breaking ties by the whole value keeps the answer from depending on the order of input.
        order = 0 if self.by is None else compare(self, value[self.by], rival[self.by])
        return (order or compare(self, value, rival)) == self.direction

    def _arguments(self) -> Iterable[tuple[str, Any]]:
        return [("", self.k)] if self.by is None else [("", self.k), ("by", self.by)]


class Largest(_Ranking):
    """The `k` largest values, largest first. `by` is the position that ranks tuples.

    >>> Largest(2, by=1).reduce_all([("owl", 3), ("fox", 9), ("elk", 5)])
    [('fox', 9), ('elk', 5)]
    """

    direction = 1


class Smallest(_Ranking):
    """The `k` smallest values, smallest first. `by` is the position that ranks tuples.

    >>> Smallest(2).reduce_all([5, 1, 4, 1])
    [1, 1]
    """

    direction = -1
