"""Sums, means and subtractions: all exact, and rounded once, at the end."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from typing import Any, TypeVar, cast

from redlib.reductions.errors import WrongKindError, brief, expect, expect_count, no_values
from redlib.reductions.kinds import Numeric
from redlib.reductions.totals import (
    Exact,
    Total,
    exact,
    exact_sum,
    from_terms,
    rounded,
    to_terms,
)
from redlib.reductions.values import PLAIN_KEYS

V = TypeVar("V")
S = TypeVar("S")
R = TypeVar("R")

_ZEROS: dict[type | None, Total] = {float: Total(0, 1, 0.0), Decimal: Total(0, 1, Decimal(0))}


def _sum_if_ints(values: Iterable[Any]) -> int | None:
    try:
        total = sum(values)
    except (TypeError, ValueError, ArithmeticError, Warning):
        return None
    return total if type(total) is int else None  # Any other kind would have left its mark.


class _Totalling(Numeric[V, S, R]):
    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.sure_types |= {int}

    def _plus(self, total: Exact, value: Any) -> Exact:
        term = exact(self._operand(value))
        try:
            return total + term
        except TypeError:
            raise self._mixed(value) from None

    def _merged(self, first: Exact, second: Exact) -> Exact:
        try:
            return first + second
        except TypeError:
            raise self._mixed(rounded(second)) from None

    def _mixed(self, value: Any) -> WrongKindError:
        return WrongKindError(f"{self!r} cannot mix Decimals with floats or Fractions: {value!r}")

    def _rounded(self, total: Exact, count: int | None = None) -> R:
        if type(total) is int and self.family in _ZEROS:
            total = _ZEROS[self.family] + total
        result: R = rounded(total, count)
        return result

    def _from_terms(self, terms: list[Any]) -> Exact:
        total = from_terms(terms)
        if isinstance(total, Total) and self.family not in (None, type(total.rest)):
            raise ValueError(f"{brief(terms)} is a total of another kind of number")
        return total


class SumOf(_Totalling[V, Exact, R]):
    """A sum. The state is the exact total."""

    checks_late = True
    bare_types = frozenset({int})
    shortcut = """
        if type(value) is int:
            STATE += value
            continue
    """

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.transparent = cls.family is int

    def start(self) -> Exact:
        return 0

    def add(self, state: Exact, value: Any) -> Exact:
        return state + value if type(value) is int else self._plus(state, value)

    def add_unchecked(self, state: Exact, values: Any) -> Exact:
        if type(values[0]) is int and (total := _sum_if_ints(values)) is not None:
            return state + total
        return super().add_unchecked(state, values)

    def add_entries(self, table: dict[Any, Exact], entries: dict[Any, Any]) -> bool:
        # These checks also bring the keys and values into the cache, many at a time.
        if not PLAIN_KEYS.issuperset(map(type, entries)) or _sum_if_ints(entries.values()) is None:
            return False
        for key, value in entries.items():
            table[key] = table.get(key, 0) + value
        return True

    def add_batch(self, state: Exact, values: list[V]) -> Exact:
        return state + exact_sum(values)

    def merge(self, first: Exact, second: Exact) -> Exact:
        return self._merged(first, second)

    def finish(self, state: Exact) -> R:
        return state if self.transparent else self._rounded(state)  # type: ignore[return-value]

    def save(self, state: Exact) -> Any:
        return state if self.family is int else to_terms(state)

    def load(self, form: Any) -> Exact:
        if self.family is int:
            return cast(int, expect(form, int))
        return self._from_terms(expect(form, list))


class AverageOf(_Totalling[V, tuple[int, Exact], R]):
    """A mean. The state is the count and the exact total."""

    closed = False
    checks_late = True

    def start(self) -> tuple[int, Exact]:
        return 0, 0

    def add(self, state: tuple[int, Exact], value: V) -> tuple[int, Exact]:
        return state[0] + 1, self._plus(state[1], value)

    def add_batch(self, state: tuple[int, Exact], values: list[V]) -> tuple[int, Exact]:
        return state[0] + len(values), state[1] + exact_sum(values)

    def merge(self, first: tuple[int, Exact], second: tuple[int, Exact]) -> tuple[int, Exact]:
        return first[0] + second[0], self._merged(first[1], second[1])

    def finish(self, state: tuple[int, Exact]) -> R:
        count, total = state
        if not count:
            raise no_values(self)
        if self.family is int and isinstance(total, int):
            return cast(R, total // count if total >= 0 else -(-total // count))
        return self._rounded(total, count)

    def save(self, state: tuple[int, Exact]) -> Any:
        return [state[0], *to_terms(state[1])]

    def load(self, form: Any) -> tuple[int, Exact]:
        count, *terms = expect(form, list)
        return expect_count(count), self._from_terms(terms)


_Subtracting = tuple[Any, Exact] | None


class SubtractionOf(_Totalling[V, _Subtracting, R]):
    """The first value minus all the rest. The state is the first, and the total of the rest."""

    commutative = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.batch_types = frozenset()

    def start(self) -> _Subtracting:
        return None

    def add(self, state: _Subtracting, value: V) -> _Subtracting:
        if state is None:
            return self._operand(value), 0
        return state[0], self._plus(state[1], value)

    def merge(self, first: _Subtracting, second: _Subtracting) -> _Subtracting:
        if first is None or second is None:
            return first or second
        return first[0], first[1] + exact(second[0]) + second[1]

    def finish(self, state: _Subtracting) -> R:
        if state is None:
            raise no_values(self)
        return self._rounded(exact(state[0]) + -state[1])

    def save(self, state: _Subtracting) -> Any:
        return None if state is None else [state[0], *to_terms(state[1])]

    def load(self, form: Any) -> _Subtracting:
        if form is None:
            return None
        first, *terms = expect(form, list)
        return self._operand(self._loaded(first)), self._from_terms(terms)


class Sum(SumOf[Any, Any]):
    """The exact sum of ints, floats, Decimals or Fractions, in the type that `+` would give.

    >>> Sum().reduce_all([1e16, 1.0, -1e16])
    1.0
    """


class Average(AverageOf[Any, Any]):
    """The exact mean of ints, floats, Decimals or Fractions, in the type that `/` would give.

    >>> Average().reduce_all([1, 2])
    1.5
    """
