"""Reductions made of others."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self, TypeVar, cast, overload

from redlib.reductions.base import Aggregation, BuiltIn, Reduction, rebuild
from redlib.reductions.custom import as_aggregation, inherited
from redlib.reductions.errors import EmptyError, WrongKindError, brief, expect, wrong_kind

V = TypeVar("V")
R = TypeVar("R")

_Part = BuiltIn[Any, Any, Any]
_Given = Aggregation[Any, Any, Any] | Reduction[Any]
_States = tuple[Any, ...]
_Steps = list[Callable[[Any, Any], Any]]

_types_of = None  # An `Each` that 0.1.0 pickled names this.


class _Parallel(BuiltIn[Any, _States, R]):
    """Runs several reductions side by side. The state is a tuple of their states."""

    _parts: tuple[_Part, ...]
    _labels: Sequence[Any]
    _checks: _Steps
    _adds: _Steps
    _merges: _Steps

    __setstate__ = rebuild

    def __init__(self, parts: Iterable[_Given], labels: Sequence[Any]) -> None:
        own = tuple(map(as_aggregation, parts))
        if not own:
            raise ValueError(f"{type(self).__name__} takes one or more reductions")
        self._set(_parts=own, _labels=labels, pure=all(part.pure for part in own))
        self._set(_checks=[part.check for part in own], _adds=[part.add for part in own])
        self._set(_merges=[part.merge for part in own], **inherited(*own))

    @abstractmethod
    def _shares(self, value: Any) -> Sequence[Any]:
        """What each part gets of a value."""

    def start(self) -> _States:
        return tuple([part.start() for part in self._parts])

    def check(self, state: _States, value: Any) -> None:
        self._across(self._checks, state, self._shares(value))

    def add(self, state: _States, value: Any) -> _States:
        shares = self._shares(value)
        if not self.pure:
            self._across(self._checks, state, shares)
        return self._across(self._adds, state, shares)

    def merge(self, first: _States, second: _States) -> _States:
        return self._across(self._merges, first, second)

    def save(self, state: _States) -> Any:
        return [part.save(held) for part, held in zip(self._parts, state, strict=True)]

    def load(self, form: Any) -> _States:
        if len(expect(form, list)) != len(self._parts):
            raise ValueError(f"expected {len(self._parts)} parts, found {brief(form)}")
        return tuple([part.load(item) for part, item in zip(self._parts, form, strict=True)])

    def lift_plain(self, value: Any, strict: bool) -> _States:
        lifts: _Steps = [part.lift for part in self._parts]
        return self._across(lifts, self._shares(value), [strict] * len(lifts))

    def _across(self, steps: _Steps, firsts: Sequence[Any], seconds: Sequence[Any]) -> _States:
        """Call each part's step, and name the part that rejects its share."""
        results: list[Any] = []
        try:
            for step in steps:
                at = len(results)
                results.append(step(firsts[at], seconds[at]))
        except WrongKindError as error:
            error.locate(self, self._labels[at])
            raise
        return tuple(results)


class Together(_Parallel[dict[str, Any]]):
    """Gives each value to every part, and returns a dict of their results.

    >>> from redlib import Average, Minimum
    >>> Together(low=Minimum(), mean=Average()).reduce_all([1, 2, 6])
    {'low': 1, 'mean': 3.0}
    """

    def __init__(self, /, **parts: _Given) -> None:
        for name in parts:
            if not name.isidentifier():
                raise ValueError(f"the parts of Together are named by identifiers, not {name!r}")
        super().__init__(parts.values(), tuple(parts))
        own = self._parts
        self._set(
            closed=False,
            takes_collections=all(part.takes_collections for part in own),
            sure_types=frozenset.intersection(*(part.sure_types for part in own)),
            batch_types=frozenset.intersection(*(part.batch_types for part in own)),
        )

    @property
    def parts(self) -> dict[str, _Part]:
        """The reductions, by name."""
        return dict(zip(self._labels, self._parts, strict=True))

    def add_batch(self, state: _States, values: list[Any]) -> _States:
        pairs = zip(self._parts, state, strict=True)
        return tuple([part.add_batch(held, values) for part, held in pairs])

    def finish(self, state: _States) -> dict[str, Any]:
        named = zip(self._labels, self._parts, state, strict=True)
        return {name: part.finish(held) for name, part, held in named}

    def alone(self) -> Self:
        if self.commutative:
            return self
        return type(self)(**{name: part.alone() for name, part in self.parts.items()})

    def _shares(self, value: Any) -> Sequence[Any]:
        return [value] * len(self._parts)

    def _arguments(self) -> Iterable[tuple[str, Any]]:
        return self.parts.items()


class Each(_Parallel[tuple[Any, ...]]):
    """Reduces tuples by position, and returns a tuple of the results.

    >>> from redlib import Maximum, Sum
    >>> Each(Sum(), Maximum()).reduce_all([(1, "fox"), (2, "owl")])
    (3, 'owl')
    """

    def __init__(self, *parts: _Given) -> None:
        super().__init__(parts, range(len(parts)))
        if all(part.batch_types for part in self._parts):
            types = " ".join(f"type(value[{at}])," for at in self._labels)
            fits = f"type(value) is tuple and len(value) == {len(parts)}"
            self._set(kind_source=f"(({types}) if {fits} else None)")

    @property
    def parts(self) -> tuple[_Part, ...]:
        """The reductions, by position."""
        return self._parts

    def can_batch(self, kind: Any) -> bool:
        return type(kind) is tuple and all(
            item in part.batch_types for part, item in zip(self._parts, kind, strict=True)
        )

    def add_batch(self, state: _States, values: list[Any]) -> _States:
        columns = zip(self._parts, state, zip(*values, strict=True), strict=True)
        return tuple([part.add_batch(held, list(column)) for part, held, column in columns])

    def finish(self, state: _States) -> tuple[Any, ...]:
        return tuple([part.finish(held) for part, held in zip(self._parts, state, strict=True)])

    def carry(self, state: _States) -> tuple[Any, ...]:
        return tuple([part.carry(held) for part, held in zip(self._parts, state, strict=True)])

    def alone(self) -> Self:
        return self if self.commutative else type(self)(*(part.alone() for part in self._parts))

    def _shares(self, value: Any) -> Sequence[Any]:
        if not isinstance(value, (tuple, list)) or len(value) != len(self._parts):
            raise wrong_kind(self, f"tuples of length {len(self._parts)}", value)
        return value

    def _arguments(self) -> Iterable[tuple[str, Any]]:
        return [("", part) for part in self._parts]


class SkipNone(BuiltIn[V | None, Any, R]):
    """Leaves out `None`. The state is the inner reduction's.

    Nested in another reduction, it gives `None` where the inner one has no result.

    >>> from redlib import Average, MapUnion
    >>> MapUnion(SkipNone(Average())).reduce_all([("a", 1), ("a", None), ("b", None)])
    {'a': 1.0, 'b': None}
    """

    inner: BuiltIn[V, Any, R]

    __setstate__ = rebuild

    @overload
    def __init__(self, inner: Aggregation[V, Any, R]) -> None: ...
    @overload
    def __init__(self: SkipNone[V, V], inner: Reduction[V]) -> None: ...
    def __init__(self, inner: Any) -> None:
        inner = as_aggregation(inner)
        self._set(
            inner=inner,
            pure=inner.pure,
            takes_collections=inner.takes_collections,
            sure_types=inner.sure_types | {type(None)},
            batch_types=inner.batch_types and inner.batch_types | {type(None)},
            **inherited(inner),
        )

    def start(self) -> Any:
        return self.inner.start()

    def check(self, state: Any, value: V | None) -> None:
        if value is not None:
            self.inner.check(state, value)

    def add(self, state: Any, value: V | None) -> Any:
        return state if value is None else self.inner.add(state, value)

    def add_batch(self, state: Any, values: list[Any]) -> Any:
        return state if values[0] is None else self.inner.add_batch(state, values)

    def merge(self, first: Any, second: Any) -> Any:
        return self.inner.merge(first, second)

    def finish(self, state: Any) -> R:
        return _or_none(self.inner.finish, state)

    def finish_outermost(self, state: Any) -> R:
        return self.inner.finish_outermost(state)

    def save(self, state: Any) -> Any:
        return self.inner.save(state)

    def load(self, form: Any) -> Any:
        return self.inner.load(form)

    def lift_plain(self, value: Any, strict: bool) -> Any:
        return self.start() if value is None else self.inner.lift(value, strict)

    def carry(self, state: Any) -> R:
        return _or_none(self.inner.carry, state)

    def alone(self) -> SkipNone[V, R]:
        return self if self.commutative else SkipNone(self.inner.alone())

    def _arguments(self) -> Iterable[tuple[str, Any]]:
        return [("", self.inner)]


def _or_none(finish: Callable[[Any], R], state: Any) -> R:
    try:
        return finish(state)
    except EmptyError:
        return cast(R, None)
