"""Exact sums.

A total is an `int` until it meets another kind of number. Then it is a tuple of terms, whose exact
sum it stands for: first an `int`, `Fraction` or `Decimal`, and then any floats. It is a float total
if it has floats. As in Python, a `Decimal` mixes only with ints; any other mix is a `TypeError`.
"""

from __future__ import annotations

import decimal
import math
import struct
import sys
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import filterfalse
from typing import Any, TypeAlias

from redlib.reductions.errors import expect

Number: TypeAlias = int | float | Decimal | Fraction
Exact: TypeAlias = int | tuple[Any, ...]


def _context(precision: int) -> decimal.Context:
    return decimal.Context(
        precision, decimal.ROUND_HALF_EVEN, decimal.MIN_EMIN, decimal.MAX_EMAX, clamp=0, traps=[]
    )


EXACT = _context(decimal.MAX_PREC)
DECIMAL_MEAN = _context(34)

MAX_DECIMAL_EXPONENT = 10_000

_MOST_TERMS = 8
"""Adding a float only appends it, until a total has so many terms."""
_MOST_PASSES = 4
"""Floats whose sum needs more terms than this are summed as a fraction."""
_SHORT = 32
"""Up to this many floats, one more pass of `fsum` is quicker than proving it needless."""

# For each limit, a table of whether a byte's low seven bits are below it.
_IS_BELOW = [(b"\1" * limit).ljust(128, b"\0") * 2 for limit in range(129)]
_TOP_BYTE = 7 if sys.byteorder == "little" else 0


def plus(total: Exact, number: Any) -> Exact:
    """`total` with one more number."""
    if isinstance(total, int):
        if type(number) is float:
            return total, number
        return total + number if type(number) is int else (_add(number, total),)
    if type(number) is float and type(total[0]) is not Decimal:
        if len(total) < _MOST_TERMS:
            return total + (number,)  # noqa: RUF005 - twice as fast as unpacking
        return _shortened(total[0], [*total[1:], number])
    if type(number) is Decimal and len(total) > 1:
        raise TypeError
    return _add(total[0], number), *total[1:]


def plus_all(total: Exact, numbers: list[Any]) -> Exact:
    """`total` with one or more numbers of one type. It borrows the end of the list."""
    if type(numbers[0]) is Decimal:
        return plus(total, reduce(EXACT.add, numbers))
    if type(numbers[0]) is not float:
        return plus(total, sum(numbers))
    return merged(total, (0, *numbers) if len(numbers) < _MOST_TERMS else _shortened(0, numbers))


def merged(first: Exact, second: Exact) -> Exact:
    """The sum of two totals."""
    if isinstance(second, int):
        return plus(first, second) if second else first
    if isinstance(first, int):
        return plus(second, first) if first else second
    whole, floats = _add(first[0], second[0]), first[1:] + second[1:]
    if floats and type(whole) is Decimal:
        raise TypeError
    return (whole, *floats) if len(floats) < _MOST_TERMS else _shortened(whole, list(floats))


def negated(total: Exact) -> Exact:
    """The total of the opposite sign."""
    if isinstance(total, int):
        return -total
    return tuple(EXACT.minus(term) if type(term) is Decimal else -term for term in total)


def type_of(total: Exact) -> type:
    """The type of number that `total` is."""
    return int if isinstance(total, int) else type(total[-1])


def rounded(total: Exact, count: int | None = None) -> Any:
    """`total`, or its mean over `count` values, as the type of number that went into it."""
    if isinstance(total, int):
        return total if count is None else divided(total, count)
    whole = total[0]
    if len(total) == 1:
        if count is None:
            return whole
        return DECIMAL_MEAN.divide(whole, count) if type(whole) is Decimal else whole / count
    try:
        if not whole:
            if (count or 1) == 1:
                return math.fsum(total)
            if mean := _certain_mean(total, count or 1):
                return mean
        numerator, denominator = _ratio(whole, total[1:])
    except (OverflowError, ValueError):  # NaN, an infinity, or a partial sum out of range.
        if special := _non_finite(total[1:]):
            return special
        numerator, denominator = _ratio(whole, total[1:])
    return divided(numerator, denominator * (count or 1))


def divided(numerator: int, denominator: int) -> float:
    """The nearest float to a ratio with a positive denominator; infinite if out of range."""
    try:
        return numerator / denominator
    except OverflowError:
        return math.inf if numerator > 0 else -math.inf


def to_terms(total: Exact) -> list[Any]:
    """Plain numbers whose exact sum is `total`, and whose types give its type."""
    if isinstance(total, int):
        return [total] if total else []
    whole, *floats = total if len(total) <= 3 else _shortened(total[0], list(total[1:]))
    if floats:
        return [*_portable_terms(whole), *floats] if whole else floats
    # The codec writes a decimal NaN or infinity as a float, which alone would lose the type.
    return [Decimal(0), whole] if type(whole) is Decimal and not whole.is_finite() else [whole]


def from_terms(terms: list[Any]) -> Exact:
    """The total of saved terms."""
    types = set(map(type, terms))
    if types == {float}:
        return plus_all(0, list(terms))
    total: Exact = 0
    for term in terms:
        if type(expect(term, int, float, Decimal, Fraction)) is Decimal:
            check_exponent(term)
        elif Decimal in types and type(term) is float and not math.isfinite(term):
            term = Decimal.from_float(term)
        total = plus(total, term)
    return total


def is_moderate(number: Decimal) -> bool:
    """Whether the exact sum of a decimal and 1 has no more digits than a real use needs."""
    if abs(number.adjusted()) + len(str(number)) < MAX_DECIMAL_EXPONENT:
        return True  # A bound that costs a third of what the exponent does.
    exponent = number.as_tuple().exponent
    return not isinstance(exponent, int) or abs(exponent) <= MAX_DECIMAL_EXPONENT


def check_exponent(number: Decimal) -> None:
    """Refuse a decimal that is not moderate."""
    if not is_moderate(number):
        raise ValueError(
            f"the exponent of {number:.6E} is outside the limit for exact arithmetic, "
            f"-{MAX_DECIMAL_EXPONENT} to {MAX_DECIMAL_EXPONENT}"
        )


def _add(first: Any, second: Any) -> Any:
    if type(first) is not Decimal and type(second) is not Decimal:
        return first + second
    return first if type(second) is int and not second else EXACT.add(first, second)


def _shortened(whole: int | Fraction, floats: list[float]) -> tuple[Any, ...]:
    """The total of `whole` and `floats`, in few terms. It borrows the end of the list."""
    # Take a rough sum away, and fsum gives what that lost, rounded once. Taking this away too and
    # asking again ends when nothing is left, or sooner if the rounding provably lost nothing.
    count, terms = len(floats), [sum(floats)]
    try:
        while math.isfinite(terms[-1]) and len(terms) <= _MOST_PASSES:
            floats.append(-terms[-1])
            if not (lost := math.fsum(floats)):
                return whole, *terms
            terms.append(lost)
            if count > _SHORT and _all_exceed(floats, lost):
                return whole, *terms
    except OverflowError:
        pass
    finally:
        del floats[count:]
    if special := _non_finite(floats):
        return 0, special
    return Fraction(*_ratio(whole, floats)), 0.0


def _all_exceed(floats: list[float], bound: float) -> bool:
    """True only if every one of `floats` is zero or at least as large in exponent as `bound`.

    Any sum of them is then a multiple of the last bit of `bound`, so one of that size is a float.
    """
    # The top byte of a float is its sign and its biased exponent, in sixteens.
    least = max(1, (math.frexp(bound)[1] + 1022 + 15) // 16)
    tops = struct.Struct(f"{len(floats)}d").pack(*floats)[_TOP_BYTE::8]
    small = tops.translate(_IS_BELOW[least])
    at = small.find(1)
    while at >= 0 and not floats[at]:
        at = small.find(1, at + 1)
    return at < 0


def _certain_mean(terms: tuple[float, ...], count: int) -> float | None:
    """The nearest float to the sum over `count`, where float arithmetic can prove it."""
    rough = math.fsum(terms) / count
    if not 1e-200 < abs(rough) < 1e200 or count >= 2**26:
        return None
    if not count & (count - 1):
        return rough
    # Each half of `rough` has 26 bits, so its product with the count is exact (Dekker's split).
    # The correction is then good to 2^-51 of itself, and if the two ends of a wider interval round
    # alike, so does the true mean between them.
    spread = rough * (2.0**27 + 1)
    high = spread - (spread - rough)
    correction = math.fsum((*terms, -high * count, (high - rough) * count)) / count
    mean = rough + correction * (1 - 2.0**-48)
    return mean if mean == rough + correction * (1 + 2.0**-48) else None


def _non_finite(floats: Iterable[float]) -> float:
    """The sum of the infinities and NaNs, which is 0 if there are none."""
    return sum(filterfalse(math.isfinite, floats))


def _ratio(whole: int | Fraction, floats: Iterable[float]) -> tuple[int, int]:
    """The exact sum, as a numerator and a denominator."""
    numerator, denominator = 0, 1
    for term in floats:
        top, bottom = term.as_integer_ratio()
        if bottom > denominator:  # Both are powers of two.
            numerator, denominator = numerator * (bottom // denominator) + top, bottom
        else:
            numerator += top * (denominator // bottom)
    if not whole:
        return numerator, denominator
    top, bottom = whole.as_integer_ratio()
    return numerator * bottom + top * denominator, denominator * bottom


def _portable_terms(whole: int | Fraction) -> list[Any]:
    """`whole` as an int and floats if it is a sum of them, since Java has no fractions."""
    numerator, denominator = whole.as_integer_ratio()
    if denominator & (denominator - 1) or denominator.bit_length() > 1075:
        return [whole]
    integer, numerator = divmod(numerator, denominator)
    terms: list[Any] = [integer]
    while numerator:
        terms.append(numerator / denominator)
        taken, scale = terms[-1].as_integer_ratio()
        numerator -= taken * (denominator // scale)
    return terms
