"""AND, OR and XOR, over the bits of integers and over booleans."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any, TypeVar, cast

from redlib.reductions.base import BuiltIn
from redlib.reductions.errors import expect, wrong_kind
from redlib.reductions.values import plain

V = TypeVar("V", bound=int)

_OPERATORS = {"&": operator.and_, "|": operator.or_, "^": operator.xor}


class _Bits(BuiltIn[V, V, V]):
    """The state is the result so far."""

    pure = transparent = True
    _family: type
    _neutral: V
    _operator: Callable[[Any, Any], V]

    def __init_subclass__(cls, family: type = int, symbol: str = "", **options: Any) -> None:
        super().__init_subclass__(**options)
        if not symbol:
            return
        cls._family, cls._operator = family, _OPERATORS[symbol]
        cls._neutral = family(-1 if symbol == "&" else 0)
        cls.bare_types = cls.sure_types = cls.batch_types = frozenset({family})
        cls.shortcut = f"""
            if type(value) is {family.__name__}:
                STATE {symbol}= value
                continue
        """

    def start(self) -> V:
        return self._neutral

    def add(self, state: V, value: V) -> V:
        bits = plain(value)
        if not isinstance(bits, self._family):
            raise wrong_kind(self, "booleans" if self._family is bool else "integers", value)
        return self._operator(state, self._family(bits))

    def add_batch(self, state: V, values: list[V]) -> V:
        return functools.reduce(self._operator, values, state)

    def merge(self, first: V, second: V) -> V:
        return self._operator(first, second)

    def finish(self, state: V) -> V:
        return state

    def load(self, form: Any) -> V:
        return cast(V, expect(form, self._family))


class BooleanAND(_Bits[bool], family=bool, symbol="&"):
    """Whether every value is true."""


class BooleanOR(_Bits[bool], family=bool, symbol="|"):
    """Whether any value is true."""


class BooleanXOR(_Bits[bool], family=bool, symbol="^"):
    """Whether an odd number of values are true."""


class BooleanBitwiseAND(_Bits[bool], family=bool, symbol="&"):
    """Whether every value is true."""


class BooleanBitwiseOR(_Bits[bool], family=bool, symbol="|"):
    """Whether any value is true."""


class BooleanBitwiseXOR(_Bits[bool], family=bool, symbol="^"):
    """Whether an odd number of values are true."""


class ByteBitwiseAND(_Bits[int], symbol="&"):
    """The bits set in every integer."""


class ByteBitwiseOR(_Bits[int], symbol="|"):
    """The bits set in any integer."""


class ByteBitwiseXOR(_Bits[int], symbol="^"):
    """The bits set in an odd number of the integers."""


class ShortBitwiseAND(_Bits[int], symbol="&"):
    """The bits set in every integer."""


class ShortBitwiseOR(_Bits[int], symbol="|"):
    """The bits set in any integer."""


class ShortBitwiseXOR(_Bits[int], symbol="^"):
    """The bits set in an odd number of the integers."""


class IntegerBitwiseAND(_Bits[int], symbol="&"):
    """The bits set in every integer."""


class IntegerBitwiseOR(_Bits[int], symbol="|"):
    """The bits set in any integer."""


class IntegerBitwiseXOR(_Bits[int], symbol="^"):
    """The bits set in an odd number of the integers."""


class LongBitwiseAND(_Bits[int], symbol="&"):
    """The bits set in every integer."""


class LongBitwiseOR(_Bits[int], symbol="|"):
    """The bits set in any integer."""


class LongBitwiseXOR(_Bits[int], symbol="^"):
    """The bits set in an odd number of the integers."""
