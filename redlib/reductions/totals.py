"""Exact sums. A total is an `int` until it meets another kind of number, and then a `Total`."""

from __future__ import annotations

import decimal
import math
import struct
import sys
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from redlib.reductions.errors import expect


def _context(precision: int) -> decimal.Context:
    return decimal.Context(
        precision, decimal.ROUND_HALF_EVEN, decimal.MIN_EMIN, decimal.MAX_EMAX, clamp=0, traps=[]
    )


EXACT = _context(decimal.MAX_PREC)
DECIMAL_MEAN = _context(34)

MAX_DECIMAL_EXPONENT = 10_000

# For each limit, a table of whether a byte's low seven bits are below it.
_IS_BELOW = [(b"\1" * limit).ljust(128, b"\0") * 2 for limit in range(129)]

_TOP_BYTE = 7 if sys.byteorder == "little" else 0
_SHORT = 32
"""Up to this many floats, one more pass of `fsum` is quicker than proving it needless."""

Number: TypeAlias = int | float | Decimal | Fraction


class Total:
    """The immutable, exact value `numerator / denominator + rest`.

    `rest` has the type of the result. It holds the decimals, NaN and the infinities, and is
    otherwise zero. As in Python, adding a decimal total to a float or fraction one is a TypeError.
    """

    __slots__ = ("denominator", "numerator", "rest")

    def __init__(self, numerator: int, denominator: int, rest: Any) -> None:
        self.numerator, self.denominator, self.rest = numerator, denominator, rest

    def __add__(self, other: int | Total) -> Total:
        if isinstance(other, int):
            if not other:
                return self
            return Total(self.numerator + other * self.denominator, self.denominator, self.rest)
        if type(self.rest) is Decimal and type(other.rest) is Decimal:
            rest = EXACT.add(self.rest, other.rest)
        else:
            rest = self.rest + other.rest
        finer, coarser = (self, other) if self.denominator >= other.denominator else (other, self)
        scale, remainder = divmod(finer.denominator, coarser.denominator)
        if not remainder:  # As always for floats, whose denominators are powers of two.
            return Total(finer.numerator + coarser.numerator * scale, finer.denominator, rest)
        ours, theirs = self.denominator, other.denominator
        common = math.lcm(ours, theirs)
        numerator = self.numerator * (common // ours) + other.numerator * (common // theirs)
        return Total(numerator, common, rest)

    __radd__ = __add__

    def __neg__(self) -> Total:
        rest = EXACT.minus(self.rest) if type(self.rest) is Decimal else -self.rest
        return Total(-self.numerator, self.denominator, rest)

    def __reduce__(self) -> tuple[Any, ...]:
        return Total, (self.numerator, self.denominator, self.rest)


Exact: TypeAlias = int | Total


def exact(number: Number) -> Exact:
    """The total of one number."""
    if isinstance(number, float):
        try:
            numerator, denominator = number.as_integer_ratio()
        except (OverflowError, ValueError):
            return Total(0, 1, number)
        return Total(numerator, denominator, 0.0)
    if isinstance(number, int):
        return number
    if isinstance(number, Decimal):
        return Total(0, 1, number)
    return Total(number.numerator, number.denominator, Fraction(0))


def exact_sum(numbers: list[Any]) -> Exact:
    """The total of one or more ints, or of one or more floats. It borrows the end of the list."""
    if type(numbers[0]) is not float:
        whole: int = sum(numbers)
        return whole
    # Take a rough sum away, and fsum gives what that lost, rounded once. Taking this away too and
    # asking again ends when nothing is left, or sooner if the rounding provably lost nothing.
    count = len(numbers)
    try:
        term = sum(numbers) if count > 1 else numbers[0]
        numerator, denominator = term.as_integer_ratio()
        while count > 1:
            numbers.append(-term)
            if not (term := math.fsum(numbers)):
                break
            top, bottom = term.as_integer_ratio()
            if bottom > denominator:
                numerator, denominator = numerator * (bottom // denominator), bottom
            numerator += top * (denominator // bottom)
            if count > _SHORT and _all_exceed(numbers, term):
                break
    except (OverflowError, ValueError):  # NaN, an infinity, or a partial sum out of range.
        return sum(map(exact, numbers[:count]), Total(0, 1, 0.0))
    finally:
        del numbers[count:]
    return Total(numerator, denominator, 0.0)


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


def divided(numerator: int, denominator: int) -> float:
    """The nearest float to a ratio with a positive denominator; infinite if out of range."""
    try:
        return numerator / denominator
    except OverflowError:
        return math.inf if numerator > 0 else -math.inf


def rounded(total: Exact, count: int | None = None) -> Any:
    """`total`, or its mean over `count` values, as the type of number that went into it."""
    if isinstance(total, int):
        return total if count is None else divided(total, count)
    if type(total.rest) is Decimal:
        value = EXACT.add(total.rest, total.numerator) if total.numerator else total.rest
        return value if count is None else DECIMAL_MEAN.divide(value, count)
    denominator = total.denominator * (count or 1)
    if type(total.rest) is Fraction:
        return Fraction(total.numerator, denominator)
    return total.rest or divided(total.numerator, denominator)


def to_terms(total: Exact) -> list[Any]:
    """Plain numbers whose exact sum is `total`, and whose types give its type."""
    if isinstance(total, int):
        return [total] if total else []
    if type(total.rest) is not float:
        value = rounded(total)
        # The codec writes a decimal NaN or infinity as a float, which alone would lose the type.
        return [Decimal(0), value] if type(value) is Decimal and not value.is_finite() else [value]
    if total.rest or not total.numerator:
        return [total.rest]
    numerator, denominator = total.numerator, total.denominator
    if denominator & (denominator - 1) or denominator.bit_length() > 1075:
        return [0.0, Fraction(numerator, denominator)]
    terms: list[Any] = []
    if numerator.bit_length() - denominator.bit_length() > 1020:
        whole, numerator = divmod(numerator, denominator)
        terms += [whole, 0.0]
    while numerator:
        terms.append(numerator / denominator)
        taken, scale = terms[-1].as_integer_ratio()
        numerator -= taken * (denominator // scale)
    return terms


def from_terms(terms: list[Any]) -> Exact:
    """The total of saved terms."""
    if [*map(type, terms)] == [float, float]:  # The usual form.
        return exact(terms[0]) + exact(terms[1])
    decimals = Decimal in map(type, terms)
    total: Exact = 0
    for term in terms:
        if type(expect(term, int, float, Decimal, Fraction)) is Decimal:
            check_exponent(term)
        elif decimals and type(term) is float and not math.isfinite(term):
            term = Decimal.from_float(term)
        total += exact(term)
    return total


def check_exponent(number: Decimal) -> None:
    """Refuse a decimal whose exact sum with 1 would have more digits than any real use needs."""
    exponent = number.as_tuple().exponent
    if isinstance(exponent, int) and abs(exponent) > MAX_DECIMAL_EXPONENT:
        raise ValueError(
            f"the exponent of {number:.6E} is outside the limit for exact arithmetic, "
            f"-{MAX_DECIMAL_EXPONENT} to {MAX_DECIMAL_EXPONENT}"
        )
