"""A reduction that any number of threads add to, with no lock shared between writers."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Generic, NoReturn, TypeVar, cast, overload

from redlib.reductions import Accumulator, Aggregation, BuiltIn, EmptyError, Reduction
from redlib.reductions.accumulator import result_of
from redlib.reductions.adders import adder
from redlib.reductions.carriers import Carrier, carrying
from redlib.reductions.custom import as_aggregation
from redlib.reductions.errors import brief
from redlib.reductions.frozen import frozen
from redlib.reductions.tally import is_flat, pieces
from redlib.reductions.threaded import Parts, Variable
from redlib.reductions.values import MISSING, copied, same

V = TypeVar("V")
R = TypeVar("R")
D = TypeVar("D")

_Any = BuiltIn[Any, Any, Any]


class Reducible(Generic[V, R]):
    """A shared result. Each thread folds its values into a part of its own.

    >>> from redlib import FloatAverage, MapUnion
    >>> latency = Reducible(MapUnion(FloatAverage()))
    >>> latency.add("/login", 12.5)
    >>> latency.add({"/login": 13.5})
    >>> latency.reduce()
    {'/login': 13.0}

    `initial` is what each thread's `get` starts from. `any_order` allows a reduction whose result
    depends on order, which threads do not have. A reduction of your own must be commutative.
    """

    @overload
    def __init__(
        self, reduction: Aggregation[V, Any, R], initial: Any = ..., any_order: bool = ...
    ) -> None: ...
    @overload
    def __init__(
        self: Reducible[V, V], reduction: Reduction[V], initial: Any = ..., any_order: bool = ...
    ) -> None: ...
    def __init__(self, reduction: Any, initial: Any = MISSING, any_order: bool = False) -> None:
        self.reduction = reduction
        self._own = as_aggregation(reduction)
        if self._own.needs_order() and not any_order:
            raise ValueError(
                f"{self._own!r} depends on the order of values, and threads have none; "
                "pass any_order=True to accept any order"
            )
        self._initial = initial if initial is MISSING else _checked_initial(self._own, initial)
        self._parts = Parts(self._own)
        self._add = adder(self._parts)
        if type(self).add is Reducible.add:
            # Going through the method would add a quarter to the cost of each call.
            self.__dict__["add"] = self._add

    def add(self, *items: Any) -> None:
        """Fold one value into this thread's part. Several items are a tuple: `add(key, value)`."""
        self._add(*items)

    def add_all(self, values: Iterable[V]) -> None:
        """Add each value. No lock is held while an iterator runs, and readers see what it gave."""
        if is_flat(values):
            for piece in pieces(values):
                self._parts.add_piece(piece)
            return
        add, width = self._add, self._own.levels()[0] + 1
        value: Any
        for value in values:
            if width > 1 and type(value) is tuple and len(value) == width:
                add(*value)
            else:
                add(value)

    @overload
    def reduce(self) -> R: ...
    @overload
    def reduce(self, default: D) -> R | D: ...
    def reduce(self, default: Any = MISSING) -> Any:
        """The result over all threads, living or dead, or `default` in place of an `EmptyError`."""
        return result_of(self._own, self._parts.read(), default)

    @overload
    def drain(self) -> R: ...
    @overload
    def drain(self, default: D) -> R | D: ...
    def drain(self, default: Any = MISSING) -> Any:
        """The result, and a fresh start. A concurrent `add` lands in exactly one drain.

        A drain that raises takes nothing.
        """
        with self._parts.draining() as state:
            return result_of(self._own, state, default)

    def drain_accumulator(self) -> Accumulator[V, R]:
        """`drain`, giving the state, which can be merged or saved."""
        reduction = self.reduction if isinstance(self.reduction, Aggregation) else self._own
        accumulator = reduction.accumulator()
        with self._parts.draining() as state:
            accumulator.state = state
        return accumulator

    def get(self) -> R:
        """This thread's variable; after `add`, a frozen snapshot of this thread's result."""
        part = self._parts.own()
        if part.added:
            return cast(R, frozen(self._own.finish_outermost(part.merged_into(self._own.start()))))
        if part.variable is None:
            initial = self._neutral() if self._initial is MISSING else self._initial
            return cast(R, self._parts.hand_out(part, Variable(copied(initial), initial)))
        return cast(R, part.variable.value)

    def set(self, value: V | R) -> None:
        """Replace this thread's variable, which counts as one value."""
        part = self._parts.own()
        if part.added:
            raise RuntimeError("set() would replace the values that this thread gave to add()")
        # A variable changed in place and set again is not copied, which would be quadratic.
        again = part.variable is not None and value is part.variable.value
        if not again and not (self._own.closed and type(value) in self._own.sure_types):
            self._own.lift(value, strict=True)
            value = copied(value)
        self._parts.hand_out(part, Variable(value))

    def _neutral(self) -> Any:
        try:
            self._own.finish_outermost(self._own.start())
        except EmptyError:
            raise EmptyError(
                f"{self._own!r} has no neutral value for get() to start from; "
                "call set() first, or give the Reducible an initial value"
            ) from None
        return self._own.carry(self._own.start())

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError(
            "a Reducible cannot be pickled or copied, since values added to the copy would be "
            "lost; send the result of drain_accumulator(), or run a Job"
        )

    def __repr__(self) -> str:
        return f"Reducible({self._own!r})"


def _checked_initial(reduction: _Any, initial: Any) -> Any:
    """A copy of `initial`, if it may be counted any number of times."""
    once = reduction.lift(initial)
    twice = reduction.merge(reduction.lift(initial), once)
    harmless = same(reduction.finish(once), reduction.finish(twice))
    with suppress(EmptyError):
        if isinstance(neutral := reduction.carry(reduction.start()), Carrier):
            harmless = harmless or same(neutral, initial)
    if not harmless:
        raise ValueError(
            f"each thread gets a copy of initial, so with {brief(initial)} the result of "
            f"{reduction!r} would depend on the number of threads; add it once instead"
        )
    if not reduction.closed and type(initial) in (int, float):
        # It stands for no values, so a mean that a thread chains from it is not pulled toward it.
        return carrying(initial, reduction, reduction.start())
    return copied(initial)
