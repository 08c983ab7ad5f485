"""Approximate quantiles from fixed buckets, so that the answer does not depend on the split."""

from __future__ import annotations

import math
import struct
import sys
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate, chain, repeat
from operator import add, neg, rshift
from typing import Any

from redlib.reductions.base import rebuild
from redlib.reductions.errors import brief, expect, expect_count, no_values
from redlib.reductions.extremes import MaximumOf, MinimumOf
from redlib.reductions.kinds import Numeric, nearest_float
from redlib.reductions.typed import DoubleMaximum, DoubleMinimum
from redlib.reductions.values import plain

_DEFAULT_ERROR = 0.01
_FINEST_BATCHED = 1e-4
"""A batch copies the buckets, which under a smaller error may be as many as the values."""
_BIAS = 1075
_INFINITE_EXPONENT = 1024
_LEAST_NORMAL = sys.float_info.min
_LEAST: MinimumOf[float, float] = DoubleMinimum()
_GREATEST: MaximumOf[float, float] = DoubleMaximum()

# The least value, the greatest, and the count in each bucket.
_Histogram = tuple[float, float, Counter[int]]


class Quantiles(Numeric[Any, _Histogram | None, list[float]]):
    """A list of the given quantiles, each within the relative `error` of the value at that rank.

    >>> median, top = Quantiles(0.5, 1).reduce_all(range(1, 1001))
    >>> abs(median - 500) <= 5, top
    (True, 1000.0)
    """

    pure = False
    closed = False
    quantiles: tuple[float, ...]
    error: float
    _bits: int
    _ratios: list[tuple[int, int]]
    """The quantiles, read as the shortest decimals that print them."""

    __setstate__ = rebuild

    def __init__(self, *quantiles: float, error: float = _DEFAULT_ERROR) -> None:
        if not quantiles:
            raise ValueError("Quantiles takes one or more quantiles, such as 0.5 and 0.99")
        error = _within("error", error, 1e-6, 0.5)
        quantiles = tuple(_within("a quantile", quantile, 0, 1) for quantile in quantiles)
        self._set(
            quantiles=quantiles,
            error=error,
            sure_types=self.batch_types,
            batch_types=self.batch_types if error >= _FINEST_BATCHED else frozenset(),
            _bits=-math.frexp(error)[1],
            _ratios=[Fraction(repr(quantile)).as_integer_ratio() for quantile in quantiles],
        )

    def start(self) -> _Histogram | None:
        return None

    def check(self, state: _Histogram | None, value: Any) -> None:
        self._number(value)

    def add(self, state: _Histogram | None, value: Any) -> _Histogram | None:
        number = nearest_float(self._number(value))
        state = self._widened(state, number, number)
        state[2][self._bucket(number)] += 1
        return state

    def add_batch(self, state: _Histogram | None, values: list[Any]) -> _Histogram | None:
        if state is not None:  # An interrupted fold is run again.
            state = state[0], state[1], state[2].copy()
        if type(values[0]) is not float:
            values = list(map(nearest_float, values))
        if math.isnan(sum(values)):
            return super().add_batch(state, values)
        values = sorted(values)
        least, greatest = values[0], values[-1]
        if not least or not greatest:  # Sorting does not tell the zeros apart.
            least, greatest = _LEAST.add_batch(None, values), _GREATEST.add_batch(None, values)
        state = self._widened(state, least, greatest)
        low, high = bisect_right(values, -_LEAST_NORMAL), bisect_left(values, _LEAST_NORMAL)
        negatives = map(neg, self._normal_buckets(list(map(neg, values[:low])))) if low else ()
        tiny = map(self._bucket, values[low:high])
        state[2].update(chain(negatives, tiny, self._normal_buckets(values[high:])))
        return state

    def merge(self, first: _Histogram | None, second: _Histogram | None) -> _Histogram | None:
        if second is not None:
            first = self._widened(first, second[0], second[1])
            first[2].update(second[2])
        return first

    def finish(self, state: _Histogram | None) -> list[float]:
        if state is None:
            raise no_values(self)
        least, greatest, counts = state
        buckets = sorted(counts)
        ranks = list(accumulate(map(counts.__getitem__, buckets)))
        results = []
        for numerator, denominator in self._ratios:
            rank = -(-numerator * ranks[-1] // denominator)
            if rank <= 1 or math.isnan(least):
                results.append(least)
            elif rank == ranks[-1]:
                results.append(greatest)
            else:
                middle = self._middle(buckets[bisect_left(ranks, rank)])
                results.append(min(max(middle, least), greatest))
        return results

    def save(self, state: _Histogram | None) -> Any:
        return None if state is None else [state[0], state[1], dict(state[2])]

    def load(self, form: Any) -> _Histogram | None:
        if form is None:
            return None
        least, greatest, counts = expect(form, list)
        if not expect(counts, dict):
            raise ValueError("expected at least one bucket")
        buckets = {expect(bucket, int): expect_count(count, 1) for bucket, count in counts.items()}
        return expect(least, float), expect(greatest, float), Counter(buckets)

    def _widened(self, state: _Histogram | None, least: float, greatest: float) -> _Histogram:
        if state is None:
            return least, greatest, Counter()
        if state[0] < least and greatest < state[1]:
            return state
        return _LEAST.merge(state[0], least), _GREATEST.merge(state[1], greatest), state[2]

    def _normal_buckets(self, positives: list[float]) -> Iterable[int]:
        """The leading bits of a positive, normal float are its bucket, but for the bias."""
        words = memoryview(struct.Struct(f"{len(positives)}d").pack(*positives)).cast("q")
        leading = map(rshift, words, repeat(52 - self._bits))
        return map(add, leading, repeat((_BIAS - 1023) << self._bits))

    def _bucket(self, number: float) -> int:
        if not number or number != number:
            return 0
        if math.isinf(number):
            bucket = (_INFINITE_EXPONENT + _BIAS) << self._bits
        else:
            half, exponent = math.frexp(abs(number))
            bucket = ((exponent + _BIAS - 2) << self._bits) + int(half * (2 << self._bits))
        return bucket if number > 0 else -bucket

    def _middle(self, bucket: int) -> float:
        if not bucket:
            return 0.0
        biased, step = divmod(abs(bucket), 1 << self._bits)
        if biased - _BIAS >= _INFINITE_EXPONENT:
            return math.copysign(math.inf, bucket)
        middle = math.ldexp(1 + (step + 0.5) / (1 << self._bits), biased - _BIAS)
        return math.copysign(middle, bucket)

    def _arguments(self) -> Iterable[tuple[str, Any]]:
        error = [] if self.error == _DEFAULT_ERROR else [("error", self.error)]
        return [*(("", quantile) for quantile in self.quantiles), *error]


def _within(name: str, given: Any, low: float, high: float) -> float:
    number = plain(given)
    if not isinstance(number, int | float) or not low <= number <= high:
        raise ValueError(f"{name} must be a number from {low} to {high}, not {brief(given)}")
    return abs(float(number))
