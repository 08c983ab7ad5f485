"""Results that remember their state, so that chaining `reduce` never gives a mean of means."""

from __future__ import annotations

from copy import deepcopy
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from redlib.reductions.base import BuiltIn


class Carrier:
    """Mixed into the type of a result. Arithmetic on a carrier gives plain values."""

    _base: type
    _reduction: BuiltIn[Any, Any, Any]
    _state: Any

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return _reopened, (self._base(self), self._reduction, self._reduction.save(self._state))

    def __copy__(self) -> Any:
        return carrying(self._base(self), self._reduction, self._state)

    def __deepcopy__(self, memo: object) -> Any:
        return carrying(deepcopy(self._base(self)), self._reduction, self._state)


_CARRIERS = {
    base: type(f"Carried{base.__name__.title()}", (Carrier, base), {"_base": base})
    for base in (int, float, Decimal, Fraction, str, tuple, list, dict, set, frozenset)
}


def carrying(result: Any, reduction: BuiltIn[Any, Any, Any], state: Any) -> Any:
    """`result`, remembering `state` if its type allows. Nothing may change `state` afterwards."""
    if type(result) not in _CARRIERS:
        return result
    carrier = _CARRIERS[type(result)](result)
    carrier._reduction, carrier._state = reduction, state
    return carrier


def _reopened(result: Any, reduction: BuiltIn[Any, Any, Any], form: Any) -> Any:
    return carrying(result, reduction, reduction.load(form))
