"""The least and the greatest value."""

from __future__ import annotations

import math
from decimal import Decimal
from typing import Any, TypeVar, cast

from redlib.reductions.errors import no_values
from redlib.reductions.kinds import Numeric, nearest_float
from redlib.reductions.order import ORDERED_TYPES, compare, ordered
from redlib.reductions.values import copied, is_nan

V = TypeVar("V")
R = TypeVar("R")

_INT_SHORTCUT = """
    if type(value) is int:
        if value {beats} STATE:
            STATE = value
        continue
"""
# Zeros, whose sign matters, and NaN fall through. So does a best value that must be copied.
_SHORTCUT = """
    held = STATE
    if type(value) is type(held):
        if held {beats}= value and value:
            continue
        if value {beats} held and type(value) in leaf.bare_types:
            STATE = value
            continue
"""


class _Extreme(Numeric[V, Any, R]):
    """The state is the best value so far, or None."""

    direction = 0
    transparent = True
    checks_late = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        beats = "<" if cls.direction < 0 else ">"
        cls.shortcut = (_INT_SHORTCUT if cls.family is int else _SHORTCUT).format(beats=beats)
        if cls.family is None:
            cls.batch_types = ORDERED_TYPES
        cls.bare_types = cls.batch_types & {cls.family} if cls.family else ORDERED_TYPES

    def start(self) -> Any:
        return None

    def add(self, state: Any, value: V) -> Any:
        if type(value) not in self.bare_types:
            value = self._converted(value)
        return value if state is None else self.merge(state, value)

    def add_batch(self, state: Any, values: list[Any]) -> Any:
        best = min(values) if self.direction < 0 else max(values)
        if type(best) is float and (not best or math.isnan(sum(values))):
            rivals = [value for value in values if value == best or value != value]
            return super().add_batch(state, rivals)
        return self.add(state, best)

    def merge(self, first: Any, second: Any) -> Any:
        if first is None or second is None:
            return second if first is None else first
        if type(first) is type(second) and type(first) in ORDERED_TYPES:
            if first < second:
                return first if self.direction < 0 else second
            if second < first:
                return second if self.direction < 0 else first
        order = compare(self, second, first)
        if order == 0 and not first:
            order = _is_negative_zero(first) - _is_negative_zero(second)
        elif self.direction < 0 and (is_nan(first) or is_nan(second)):
            order = -order
        return second if order == self.direction else first

    def finish(self, state: Any) -> R:
        if state is None:
            raise no_values(self)
        return cast(R, copied(state))

    def load(self, form: Any) -> Any:
        if form is None:
            return None
        return self._converted(self._loaded(form) if self.family else form)

    def _converted(self, value: Any) -> Any:
        if self.family is None:
            return ordered(self, value)
        number = self._number(value)
        return nearest_float(number) if self.family is float else self.family(number)


def _is_negative_zero(zero: Any) -> bool:
    return isinstance(zero, float | Decimal) and math.copysign(1, zero) < 0


class MinimumOf(_Extreme[V, R]):
    """The least value. NaN wins, and -0.0 is less than 0.0."""

    direction = -1


class MaximumOf(_Extreme[V, R]):
    """The greatest value. NaN wins, and 0.0 is greater than -0.0."""

    direction = 1


class Minimum(MinimumOf[Any, Any]):
    """The least of any ordered values: numbers, strings, tuples, dates.

    >>> Minimum().reduce_all([(7, "b"), (7, "a"), (9, "a")])
    (7, 'a')
    """


class Maximum(MaximumOf[Any, Any]):
    """The greatest of any ordered values: numbers, strings, tuples, dates.

    >>> Maximum().reduce_all([2, float("nan"), 3])
    nan
    """
