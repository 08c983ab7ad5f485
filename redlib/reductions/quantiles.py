"""Approximate quantiles from fixed buckets, so that the answer does not depend on the split."""

from __future__ import annotations

import math
import sys
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import accumulate, repeat
from operator import rshift
from typing import Any

from redlib.reductions.errors import brief, expect, expect_count, no_values
from redlib.reductions.extremes import MaximumOf, MinimumOf
from redlib.reductions.kinds import Numeric, nearest_float
from redlib.reductions.typed import DoubleMaximum, DoubleMinimum
from redlib.reductions.values import plain

_DEFAULT_ERROR = 0.01
_BIAS = 1075
_INFINITE_EXPONENT = 1024
_LEAST: MinimumOf[float, float] = DoubleMinimum()
_GREATEST: MaximumOf[float, float] = DoubleMaximum()

# The least value, the greatest, and the count in each bucket; None for no values.
_Histogram = tuple[float, float, dict[int, int]] | None


class Quantiles(Numeric[Any, _Histogram, list[float]]):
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

    def __init__(self, *quantiles: float, error: float = _DEFAULT_ERROR) -> None:
        if not quantiles:
            raise ValueError("Quantiles takes one or more quantiles, such as 0.5 and 0.99")
        error = _within("error", error, 1e-6, 0.5)
        self._set(
            quantiles=tuple(_within("a quantile", quantile, 0, 1) for quantile in quantiles),
            error=error,
            sure_types=self.batch_types,
            _bits=-math.frexp(error)[1],
        )

    def start(self) -> _Histogram:
        return None

    def check(self, state: _Histogram, value: Any) -> None:
        self._number(value)

    def add(self, state: _Histogram, value: Any) -> _Histogram:
        number = nearest_float(self._number(value))
        return self._including(state, number, number, {self._bucket(number): 1})

    def add_batch(self, state: _Histogram, values: list[Any]) -> _Histogram:
        if type(values[0]) is not float:
            values = list(map(nearest_float, values))
        least, greatest = _LEAST.add_batch(None, values), _GREATEST.add_batch(None, values)
        counts: Mapping[int, int]
        if least >= sys.float_info.min:
            # The leading bits of a positive, normal float are its bucket, but for the bias.
            words = memoryview(array("d", values)).cast("B").cast("q")
            leading = Counter(map(rshift, words, repeat(52 - self._bits)))
            offset = (_BIAS - 1023) << self._bits
            counts = {bits + offset: count for bits, count in leading.items()}
        else:
            counts = Counter(map(self._bucket, values))
        return self._including(state, least, greatest, counts)

    def merge(self, first: _Histogram, second: _Histogram) -> _Histogram:
        return first if second is None else self._including(first, *second)

    def finish(self, state: _Histogram) -> list[float]:
        if state is None:
            raise no_values(self)
        least, greatest, counts = state
        buckets = sorted(counts)
        ranks = list(accumulate(counts[bucket] for bucket in buckets))
        results = []
        for quantile in self.quantiles:
            rank = math.ceil(Fraction(repr(quantile)) * ranks[-1])
            if rank <= 1 or math.isnan(least):
                results.append(least)
            elif rank == ranks[-1]:
                results.append(greatest)
            else:
                middle = self._middle(buckets[bisect_left(ranks, rank)])
                results.append(min(max(middle, least), greatest))
        return results

    def save(self, state: _Histogram) -> Any:
        return None if state is None else list(state)

    def load(self, form: Any) -> _Histogram:
        if form is None:
            return None
        least, greatest, counts = expect(form, list)
        if not expect(counts, dict):
            raise ValueError("expected at least one bucket")
        buckets = {expect(bucket, int): expect_count(count, 1) for bucket, count in counts.items()}
        return expect(least, float), expect(greatest, float), buckets

    def _including(
        self, state: _Histogram, least: float, greatest: float, counts: Mapping[int, int]
    ) -> _Histogram:
        if state is None:
            return least, greatest, dict(counts)
        held = state[2]
        for bucket, count in counts.items():
            held[bucket] = held.get(bucket, 0) + count
        if state[0] < least and greatest < state[1]:
            return state
        return _LEAST.merge(state[0], least), _GREATEST.merge(state[1], greatest), held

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
