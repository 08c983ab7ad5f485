"""Products, one for each kind of number."""

from __future__ import annotations

import math
from decimal import Decimal
from typing import Any, cast

from redlib.reductions.errors import expect
from redlib.reductions.kinds import Numeric
from redlib.reductions.totals import EXACT

_Scaled = tuple[float, int]


class IntegerProduct(Numeric[int, int, int], family=int):
    """An exact product of integers. The state is the product."""

    def start(self) -> int:
        return 1

    def add(self, state: int, value: int) -> int:
        return cast(int, state * self._number(value))

    def add_batch(self, state: int, values: list[int]) -> int:
        # Multiplying neighbours keeps the operands of a size, which long multiplication is best at.
        while len(values) > 16:
            values = [math.prod(values[at : at + 4]) for at in range(0, len(values), 4)]
        return state * math.prod(values)

    def merge(self, first: int, second: int) -> int:
        return first * second

    def finish(self, state: int) -> int:
        return state

    def load(self, form: Any) -> int:
        return cast(int, expect(form, int))


class DecimalProduct(Numeric[Decimal | int, Decimal, Decimal], family=Decimal):
    """An exact product of decimals, whatever the context. The state is the product."""

    def start(self) -> Decimal:
        return Decimal(1)

    def add(self, state: Decimal, value: Decimal | int) -> Decimal:
        return EXACT.multiply(state, self._operand(value))

    def merge(self, first: Decimal, second: Decimal) -> Decimal:
        return EXACT.multiply(first, second)

    def finish(self, state: Decimal) -> Decimal:
        return state

    def load(self, form: Any) -> Decimal:
        return Decimal(self._loaded(form))


class FloatProduct(Numeric[float, _Scaled, float], family=float):
    """A product of floats. The state is a mantissa and a power of two, so it cannot overflow."""

    def start(self) -> _Scaled:
        return 1.0, 0

    def add(self, state: _Scaled, value: float) -> _Scaled:
        number = self._number(value)
        if type(number) is float:
            return self.merge(state, math.frexp(number))
        return self.merge(state, (number / (1 << number.bit_length()), number.bit_length()))

    def merge(self, first: _Scaled, second: _Scaled) -> _Scaled:
        mantissa, exponent = math.frexp(first[0] * second[0])
        return mantissa, first[1] + second[1] + exponent

    def finish(self, state: _Scaled) -> float:
        try:
            return math.ldexp(*state)
        except OverflowError:
            return math.copysign(math.inf, state[0])

    def save(self, state: _Scaled) -> Any:
        return list(state)

    def load(self, form: Any) -> _Scaled:
        mantissa, exponent = expect(form, list)
        return self.merge(self.start(), (expect(mantissa, float), expect(exponent, int)))
