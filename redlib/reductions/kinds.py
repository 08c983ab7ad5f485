"""The kinds of number that the typed families take."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

from redlib.reductions.base import BuiltIn
from redlib.reductions.errors import wrong_kind
from redlib.reductions.totals import Number, check_exponent
from redlib.reductions.values import plain

V = TypeVar("V")
S = TypeVar("S")
R = TypeVar("R")

_TYPES: dict[type | None, tuple[type, ...]] = {
    int: (int,),
    float: (float, int),
    Decimal: (Decimal, int),
    None: (int, float, Decimal, Fraction),
}
_NAMES = {int: "integers", float: "floats or integers", Decimal: "Decimals or integers"}


class Numeric(BuiltIn[V, S, R]):
    """A reduction over numbers: those of `family` and ints, or with no family, any."""

    family: type | None = None
    pure = checks_late = True

    def __init_subclass__(cls, family: type | None = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.family = family or cls.family
        cls.batch_types = frozenset({int, float}).intersection(_TYPES[cls.family])
        # With no family, what a state takes depends on what it holds.
        cls.sure_types = cls.batch_types if cls.family else frozenset()

    def _number(self, value: Any) -> Any:
        """`value` as a plain number of a type that this reduction takes."""
        if type(value) in _TYPES[self.family]:
            return value
        number = plain(value)
        for kind in _TYPES[self.family]:
            if isinstance(number, kind):
                return number if type(number) is kind else kind(number)
        raise wrong_kind(self, _NAMES[self.family] if self.family else "numbers", value)

    def _operand(self, value: Any) -> Any:
        """`_number`, for exact arithmetic."""
        number = self._number(value)
        if type(number) is Decimal:
            check_exponent(number)
        return number

    def _loaded(self, form: Any) -> Any:
        """A saved number, whose decimal NaN or infinity the codec wrote as a float."""
        if self.family is Decimal and type(form) is float and not math.isfinite(form):
            return Decimal.from_float(form)
        return self._number(form)


def nearest_float(number: Number) -> float:
    """`number` rounded to a float; infinite if out of range."""
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf
    except ValueError:  # A signalling NaN.
        return math.nan
