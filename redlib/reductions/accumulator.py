"""Partial results: what is added to, merged, saved and sent between workers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from redlib.reductions.errors import EmptyError, brief
from redlib.reductions.tally import Tally
from redlib.reductions.values import MISSING

if TYPE_CHECKING:
    from redlib.reductions.base import Aggregation, BuiltIn

V = TypeVar("V")
R = TypeVar("R")
D = TypeVar("D")


class Accumulator(Generic[V, R]):
    """A partial result, for use by one thread at a time.

    >>> from redlib import Average
    >>> ours, theirs = Average().accumulator(), Average().accumulator()
    >>> ours.add_all([1, 2, 3])
    >>> theirs.add(10)
    >>> ours.merge(theirs).result()
    4.0
    """

    def __init__(self, reduction: Aggregation[V, Any, R], data: bytes | None = None) -> None:
        self.reduction = reduction
        self._own = reduction.isolated()
        self._tally = Tally(self._own)
        if data is not None:
            from redlib.reductions import saved

            self.state = saved.read(self._own, data)

    @property
    def state(self) -> Any:
        """The reduction's running state. It is not a copy."""
        return self._tally.settled()

    @state.setter
    def state(self, state: Any) -> None:
        self._tally = Tally(self._own, state)

    def key_count(self) -> int:
        """How many keys an outermost `MapUnion` has, or else 0. It is quicker than `state`."""
        return len(self._tally.state) if self._tally.depth else 0

    def add(self, *items: Any) -> None:
        """Add one value. Several items are one tuple: `add(key, value)`."""
        tally = self._tally
        tally.add(tally, one_value(items))

    def add_all(self, values: Iterable[V]) -> None:
        """Add each value before drawing the next. An error leaves those before it added."""
        self._tally.add_all(values)

    def add_mapped(
        self,
        mapper: Callable[[Any], Any],
        records: Iterable[Any],
        values_in: Callable[[Any], Iterable[Any]] | None = None,
    ) -> None:
        """`add_all` of what `mapper` yields for each record, but faster.

        With `values_in`, the mapper returns instead. A plain scalar, tuple, dict or set is one
        value, and anything else stands for the values that `values_in` finds in it.
        """
        self._tally.add_mapped(mapper, records, values_in)

    def merge(self, other: Accumulator[V, R]) -> Self:
        """Add the values of `other`, after this one's, and return this. `other` is unchanged."""
        if not isinstance(other, Accumulator):
            raise TypeError(f"merge takes an Accumulator, not {brief(other)}")
        if other._own != self._own and repr(other._own) != repr(self._own):
            raise ValueError(f"cannot merge the state of {other._own!r} into {self._own!r}")
        second = (other.copy() if other is self else other).state
        self._tally.state = self._own.merge(self._tally.state, second)
        return self

    @overload
    def result(self) -> R: ...
    @overload
    def result(self, default: D) -> R | D: ...
    def result(self, default: Any = MISSING) -> Any:
        """The result so far, or `default` in place of an `EmptyError`."""
        return result_of(self._own, self.state, default)

    def to_bytes(self) -> bytes:
        """The state, saved for `reduction.accumulator(data)` in either language."""
        from redlib.reductions import saved

        return saved.write(self._own, self.state)

    def copy(self) -> Accumulator[V, R]:
        """An independent accumulator with the same values."""
        return Accumulator(self.reduction).merge(self)

    __copy__ = copy

    def __reduce__(self) -> tuple[Any, ...]:
        # The saved form, since a pickled NaN key would come back as a key of its own.
        return _reopened, (self.reduction, self._own.save(self.state))

    def __repr__(self) -> str:
        return f"<Accumulator of {self._own!r}>"


def _reopened(reduction: Aggregation[V, Any, R], form: Any) -> Accumulator[V, R]:
    accumulator = Accumulator(reduction)
    accumulator.state = accumulator._own.load(form)
    return accumulator


def one_value(items: tuple[Any, ...]) -> Any:
    """The value that the arguments of `add` stand for."""
    if not items:
        raise TypeError("add takes a value, or keys and a value")
    return items[0] if len(items) == 1 else items


def result_of(reduction: BuiltIn[Any, Any, Any], state: Any, default: Any) -> Any:
    """The result of an outermost reduction, or `default` if it has none."""
    try:
        return reduction.finish_outermost(state)
    except EmptyError:
        if default is MISSING:
            raise
        return default


def reduce_all(reduction: BuiltIn[Any, Any, Any], values: Iterable[Any], default: Any) -> Any:
    """The result for `values`. An error discards the state, so a map may be left half added."""
    tally = Tally(reduction)
    tally.add_all(values, atomic=False)
    if tally.depth and tally.leaf.transparent:
        return tally.settled()
    return result_of(reduction, tally.settled(), default)
