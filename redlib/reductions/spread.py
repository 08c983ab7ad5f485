"""Variance and standard deviation, from exact sums of the values and of their squares."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from itertools import repeat
from typing import Any

from redlib.reductions.count import not_a_result
from redlib.reductions.errors import brief, expect, expect_count, no_values
from redlib.reductions.kinds import Numeric
from redlib.reductions.totals import divided

# (count, sum, squares, d): the values add up to sum / d and their squares to squares / d².
# d is 0 once a value was NaN or infinite.
_Moments = tuple[int, int, int, int]


class _Spread(Numeric[Any, _Moments, float]):
    closed = False
    ddof: int

    def __init__(self, ddof: int = 0) -> None:
        if type(ddof) is not int or ddof < 0:
            raise ValueError(f"ddof must be an integer from 0, not {brief(ddof)}")
        self._set(ddof=ddof, sure_types=self.batch_types)

    def start(self) -> _Moments:
        return 0, 0, 0, 1

    def add(self, state: _Moments, value: Any) -> _Moments:
        number = self._operand(value)
        try:
            numerator, denominator = number.as_integer_ratio()
        except (OverflowError, ValueError):
            numerator = denominator = 0
        return self.merge(state, (1, numerator, numerator * numerator, denominator))

    def add_batch(self, state: _Moments, values: list[Any]) -> _Moments:
        wholes, denominator = values, 1
        if type(values[0]) is float:
            # The power of two that makes the smallest value whole makes them all whole.
            smallest = min(filter(None, map(abs, values)), default=1.0)
            denominator = 1 << max(0, 53 - math.frexp(smallest)[1])
            try:
                wholes = list(
                    map(math.trunc, map(operator.mul, values, repeat(float(denominator))))
                )
            except (OverflowError, ValueError):
                return super().add_batch(state, values)
        squares = sum(map(operator.mul, wholes, wholes))
        return self.merge(state, (len(values), sum(wholes), squares, denominator))

    def merge(self, first: _Moments, second: _Moments) -> _Moments:
        count, common = first[0] + second[0], math.lcm(first[3], second[3])
        if not common:
            return count, 0, 0, 0
        ours, theirs = common // first[3], common // second[3]
        total = first[1] * ours + second[1] * theirs
        return count, total, first[2] * ours * ours + second[2] * theirs * theirs, common

    def finish(self, state: _Moments) -> float:
        count, total, squares, denominator = state
        if not count:
            raise no_values(self)
        if not denominator or count <= self.ddof:
            return math.nan
        return self._from_variance(
            count * squares - total * total, count * (count - self.ddof) * denominator**2
        )

    def save(self, state: _Moments) -> Any:
        return list(state)

    def load(self, form: Any) -> _Moments:
        count, total, squares, denominator = expect(form, list)
        if expect_count(count) * expect_count(squares) < expect(total, int) ** 2 and denominator:
            raise ValueError("no values have these sums")
        return count, total, squares, expect_count(denominator)

    def lift_plain(self, value: Any, strict: bool) -> _Moments:
        if strict:
            raise not_a_result(self, value)
        return self.add(self.start(), value)

    def _from_variance(self, numerator: int, denominator: int) -> float:
        return divided(numerator, denominator)

    def _arguments(self) -> Iterable[tuple[str, Any]]:
        return [("ddof", self.ddof)] if self.ddof else []


class Variance(_Spread):
    """The exact variance, rounded once. `ddof=1` gives the sample variance.

    >>> Variance().reduce_all([1e9 + 1, 1e9 + 2, 1e9 + 3, 1e9 + 4])
    1.25
    """


class StandardDeviation(_Spread):
    """The exact square root of the variance, rounded once.

    >>> StandardDeviation(ddof=1).reduce_all([2, 4, 6])
    2.0
    """

    def _from_variance(self, numerator: int, denominator: int) -> float:
        # Take 64 bits or more of the root. Setting the lowest if any were left over keeps the
        # result on the right side of every halfway point when it is rounded to 53.
        shift = max(0, (denominator.bit_length() - numerator.bit_length()) // 2 + 66)
        scaled = numerator << 2 * shift
        root = math.isqrt(scaled // denominator)
        return divided(root | (root * root * denominator != scaled), 1 << shift)
