"""Users' own reductions: any object with `reduce`, or a function."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar, overload

from redlib.reductions.base import MAX_NESTING, Adapter, Aggregation, BuiltIn, Reduction
from redlib.reductions.errors import brief, expect, no_values
from redlib.reductions.values import copied

V = TypeVar("V")
S = TypeVar("S")
R = TypeVar("R")


class _Pairwise(BuiltIn[V, list[V], V]):
    """Folds with a function of two values. The state is `[]`, or `[the result so far]`."""

    portable = False
    takes_collections = True
    function: Callable[[V, V], V]

    def start(self) -> list[V]:
        return []

    def add(self, state: list[V], value: V) -> list[V]:
        return [self.function(state[0], copied(value)) if state else copied(value)]

    def merge(self, first: list[V], second: list[V]) -> list[V]:
        return self.add(first, second[0]) if second else first

    def finish(self, state: list[V]) -> V:
        if not state:
            raise no_values(self)
        result: V = copied(state[0])
        return result

    def load(self, form: Any) -> list[V]:
        if len(expect(form, list)) > 1:
            raise ValueError(f"expected at most one value, found {brief(form)}")
        return list(form)


class Combine(_Pairwise[V]):
    """Reduces with an associative function, which may change and return its first argument.

    >>> import math
    >>> Combine(math.gcd, commutative=True).reduce_all([12, 18, 30])
    6
    """

    _stated: bool

    def __init__(self, function: Callable[[V, V], V], commutative: bool | None = None) -> None:
        if not callable(function):
            raise TypeError(f"Combine takes a function of two values, not {brief(function)}")
        self._set(function=function, commutative=bool(commutative), _stated=commutative is not None)

    def needs_order(self) -> bool:
        return self._stated and not self.commutative

    def _arguments(self) -> Iterable[tuple[str, Any]]:
        return ("", self.function), ("commutative", self.commutative)

    def __repr__(self) -> str:
        name = getattr(self.function, "__name__", type(self.function).__name__)
        return f"Combine({name}{', commutative=True' if self.commutative else ''})"


class _ReduceOnly(Adapter[V, list[V], V], _Pairwise[V]):
    def __init__(self, wrapped: Reduction[V]) -> None:
        super().__init__(wrapped)
        self._set(function=wrapped.reduce)


@overload
def as_aggregation(reduction: Aggregation[V, S, R]) -> BuiltIn[V, S, R]: ...
@overload
def as_aggregation(reduction: Reduction[V]) -> BuiltIn[V, Any, V]: ...
def as_aggregation(reduction: Any) -> BuiltIn[Any, Any, Any]:
    """Any reduction, as an aggregation that never changes or aliases its callers' values.

    A built-in is returned as it is. The wrapper around a user's own has it as `wrapped`.
    """
    if isinstance(reduction, Aggregation):
        return reduction.isolated()
    if isinstance(reduction, type):
        raise TypeError(f"expected a reduction, not a class; write {reduction.__name__}()")
    if not callable(getattr(reduction, "reduce", None)):
        hint = "; wrap a function in Combine(...)" if callable(reduction) else ""
        raise TypeError(f"expected a reduction, not {brief(reduction)}{hint}")
    return _ReduceOnly(reduction)


def inherited(*parts: BuiltIn[Any, Any, Any]) -> dict[str, Any]:
    """The fields that a reduction takes from those nested in it."""
    nesting = 1 + max(part.nesting for part in parts)
    if nesting > MAX_NESTING:
        raise ValueError(f"reductions nest at most {MAX_NESTING} deep")
    return {
        "nesting": nesting,
        "commutative": all(part.commutative for part in parts),
        "closed": all(part.closed for part in parts),
        "portable": all(part.portable for part in parts),
    }
