"""Sums, means and subtractions: all exact, and rounded once, at the end."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from itertools import islice
from typing import Any, TypeVar, cast

from redlib.reductions.errors import WrongKindError, brief, expect, expect_count, no_values
from redlib.reductions.kinds import Numeric
from redlib.reductions.totals import (
    Exact,
    from_terms,
    merged,
    negated,
    plus,
    plus_all,
    rounded,
    to_terms,
    type_of,
)
from redlib.reductions.values import PLAIN_KEYS, as_key

V = TypeVar("V")
S = TypeVar("S")
R = TypeVar("R")

# A decimal that `add` would refuse must find no batch.
_KIND = "(type(value) if type(value) is not Decimal or is_moderate(value) else None)"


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
        cls.kind_source = _KIND if cls.family in (None, Decimal) else ""

    def can_batch(self, kind: Any) -> bool:
        return kind in self.batch_types or kind is Decimal

    def _plus(self, total: Exact, value: Any) -> Exact:
        number = value if type(value) in self.batch_types else self._operand(value)
        try:
            return plus(total, number)
        except TypeError:
            raise self._mixed(value) from None

    def _merged(self, first: Exact, second: Exact) -> Exact:
        try:
            return merged(first, second)
        except TypeError:
            raise self._mixed(rounded(second)) from None

    def _mixed(self, value: Any) -> WrongKindError:
        return WrongKindError(f"{self!r} cannot mix Decimals with floats or Fractions: {value!r}")

    def _rounded(self, total: Exact, count: int | None = None) -> R:
        if type(total) is int and self.family:
            total = plus(total, self.family(0))
        result: R = rounded(total, count)
        return result

    def _from_terms(self, terms: list[Any]) -> Exact:
        total = from_terms(terms)
        if self.family and type_of(total) not in (int, self.family):
            raise ValueError(f"{brief(terms)} is a total of another kind of number")
        return total


class SumOf(_Totalling[V, Exact, R]):
    """A sum. The state is the exact total."""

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
        if type(value) is int and type(state) is int:
            return state + value
        return self._plus(state, value)

    def add_unchecked(self, state: Exact, values: Any) -> Exact:
        if type(values[0]) is int and (total := _sum_if_ints(values)) is not None:
            return state + total if type(state) is int else plus(state, total)
        return super().add_unchecked(state, values)

    def add_entries(self, table: dict[Any, Exact], entries: dict[Any, Any]) -> bool:
        if _sum_if_ints(entries.values()) is None:
            return False
        size = len(table)
        for key, value in entries.items():
            try:
                table[key] = table.get(key, 0) + value
            except TypeError:  # The total so far is no int.
                table[key] = self.add(table[key], value)
        # A key that was found needs no check, and those that were not are the table's last.
        new_keys = list(islice(reversed(table), len(table) - size))
        if not PLAIN_KEYS.issuperset(map(type, new_keys)):
            for key in new_keys:
                if (grouped := as_key(key)) is not key:
                    total = table.pop(key)
                    table[grouped] = merged(table.get(grouped, 0), total)
        return True

    def add_batch(self, state: Exact, values: list[V]) -> Exact:
        return plus_all(state, values)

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

    def start(self) -> tuple[int, Exact]:
        return 0, 0

    def add(self, state: tuple[int, Exact], value: V) -> tuple[int, Exact]:
        return state[0] + 1, self._plus(state[1], value)

    def add_batch(self, state: tuple[int, Exact], values: list[V]) -> tuple[int, Exact]:
        return state[0] + len(values), plus_all(state[1], values)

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
        cls.batch_types, cls.kind_source = frozenset(), ""

    def start(self) -> _Subtracting:
        return None

    def add(self, state: _Subtracting, value: V) -> _Subtracting:
        if state is None:
            return self._operand(value), 0
        return state[0], self._plus(state[1], value)

    def merge(self, first: _Subtracting, second: _Subtracting) -> _Subtracting:
        if first is None or second is None:
            return first or second
        return first[0], merged(plus(first[1], second[0]), second[1])

    def finish(self, state: _Subtracting) -> R:
        if state is None:
            raise no_values(self)
        return self._rounded(plus(negated(state[1]), state[0]))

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
