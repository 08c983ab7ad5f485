"""The protocol that every reduction follows, and the base that the catalogue is written on."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from operator import countOf
from typing import Any, Generic, Protocol, TypeVar, cast, overload, runtime_checkable

from redlib.reductions.accumulator import Accumulator, reduce_all
from redlib.reductions.carriers import Carrier, carrying
from redlib.reductions.errors import EmptyError, WrongKindError, brief, no_values
from redlib.reductions.values import MISSING, copied, same

V = TypeVar("V")
S = TypeVar("S")
R = TypeVar("R")
D = TypeVar("D")

MAX_NESTING = 100


@runtime_checkable
class Reduction(Protocol[V]):
    """Anything with an associative `reduce`. Set `commutative = True` if order does not matter."""

    def reduce(self, first: V, second: V, /) -> V:
        """The result for two values. It may change and return `first`."""


class Aggregation(ABC, Generic[V, S, R]):
    """A reduction of values `V`, through a running state `S`, to a result `R`.

    >>> class MeanLength(Aggregation):
    ...     commutative = True
    ...     def start(self): return 0, 0
    ...     def add(self, state, word): return state[0] + len(word), state[1] + 1
    ...     def merge(self, first, second): return first[0] + second[0], first[1] + second[1]
    ...     def finish(self, state): return state[0] / state[1]
    >>> MeanLength().reduce_all(["owl", "heron"])
    4.0
    """

    commutative: bool = False
    """Whether the result is the same for the values in any order."""

    portable: bool = False
    """Whether Java can parse the spec."""

    takes_collections: bool = True
    """Whether a list can be one value."""

    @abstractmethod
    def start(self) -> S:
        """A new state that holds no values."""

    @abstractmethod
    def add(self, state: S, value: V) -> S:
        """The state with one more value. It may change and return `state`."""

    @abstractmethod
    def merge(self, first: S, second: S) -> S:
        """The state for the values of `first`, then `second`. It may change and return `first`."""

    @abstractmethod
    def finish(self, state: S) -> R:
        """The result for a state. Raises `EmptyError` if there is none."""

    def save(self, state: S) -> Any:
        """The state as plain values: numbers, strings, and tuples, lists, sets and dicts."""
        return state

    def load(self, form: Any) -> S:
        """The state that `save` returned `form` for."""
        return cast(S, form)

    def reduce(self, first: V | R, second: V | R) -> R:
        """The result for two values, either of which may be an earlier result of `reduce`."""
        own = self.isolated()
        if own.closed:
            return own.finish(own.add(own.add(own.start(), first), second))  # type: ignore[arg-type]
        return own.carry(own.merge(own.lift(first), own.lift(second)))

    @overload
    def reduce_all(self, values: Iterable[V]) -> R: ...
    @overload
    def reduce_all(self, values: Iterable[V], default: D) -> R | D: ...
    def reduce_all(self, values: Iterable[V], default: Any = MISSING) -> Any:
        """The result for any number of values, or `default` in place of an `EmptyError`."""
        return reduce_all(self.isolated().alone(), values, default)

    def accumulator(self, data: bytes | None = None) -> Accumulator[V, R]:
        """A partial result: empty, or reopened from what `Accumulator.to_bytes` returned."""
        return Accumulator(self, data)

    def isolated(self) -> BuiltIn[V, S, R]:
        """This aggregation, made to share nothing with the values and results of its callers."""
        return Guarded(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and same(self.__getstate__(), other.__getstate__())

    def __hash__(self) -> int:
        return hash(type(self))


class BuiltIn(Aggregation[V, S, R]):
    """An immutable aggregation that checks and copies values itself, and offers faster paths."""

    commutative = True
    portable = True
    takes_collections = False

    nesting: int = 1
    """How many reductions deep this one is."""

    pure: bool = False
    """Whether states are never changed in place, and so may be shared."""

    closed: bool = True
    """Whether a result, taken as one value, stands for all the values behind it."""

    transparent: bool = False
    """Whether a state that has taken a value is its own result, so that `finish` only copies it."""

    bare_types: frozenset[type] = frozenset()
    """Exact types of which one value is its own state."""

    sure_types: frozenset[type] = frozenset()
    """Exact types that every state takes."""

    batch_types: frozenset[type] = frozenset()
    """Exact, immutable types of which a state that took one value takes any more, in any order."""

    checks_late: bool = False
    """Whether every value taken is immutable, so that `add_unchecked` may see it later."""

    kind_source: str = ""
    """Source for the kind of `value`, if its type is not what sorts it into a batch."""

    shortcut: str = ""
    """Source for `add` on the usual value, which `loops` inlines.

    It updates `STATE` with `value` and ends in `continue`. On any other value it changes nothing,
    and either falls through or raises.
    """

    _is_ours = True

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._is_ours = cls.__module__.startswith("redlib.")

    def needs_order(self) -> bool:
        """Whether order is known to matter. Of a user's reduction that does not say, it is not."""
        parts = [part for _, part in self._arguments() if isinstance(part, BuiltIn)]
        return any(part.needs_order() for part in parts) if parts else not self.commutative

    def check(self, state: S, value: V) -> None:
        """Raise what `add` would raise, and change nothing."""
        if self.pure:
            self.add(state, value)

    def can_batch(self, kind: Any) -> bool:
        """Whether values of this kind may wait for `add_batch`."""
        return kind in self.batch_types

    def add_batch(self, state: S, values: list[V]) -> S:
        """Add one or more values, all of one kind that `can_batch`. `state` stays as it was."""
        for value in values:
            state = self.add(state, value)
        return state

    def add_unchecked(self, state: S, values: Any) -> S:
        """Add a list of values of any kinds. For a `MapUnion`, a map from keys to such lists."""
        kind = type(values[0])
        if kind in self.batch_types and countOf(map(type, values), kind) == len(values):
            self.check(state, values[0])
            return self.add_batch(state, values)
        batches: dict[type, list[V]] = {kind: [] for kind in self.batch_types}
        for value in values:
            if type(value) in batches:
                batches[type(value)].append(value)
            else:
                state = self.add(state, value)
        for batch in filter(None, batches.values()):
            state = self.add_unchecked(state, batch)
        return state

    def add_entries(self, table: dict[Any, S], entries: dict[Any, Any]) -> bool:
        """Add a large map's values to the states under its keys, if there is a quick way."""
        return False

    def finish_outermost(self, state: S) -> R:
        """`finish`, when this reduction is not nested in another."""
        return self.finish(state)

    def levels(self) -> tuple[int, BuiltIn[Any, Any, Any]]:
        """How many `MapUnion`s this reduction starts with, and what is inside them."""
        return 0, self

    def alone(self) -> BuiltIn[V, S, R]:
        """A variant that may keep less, for a state that is never merged into another."""
        return self

    def lift(self, value: Any, strict: bool = False) -> S:
        """A new state for one value, or for the values behind a result of `reduce`.

        With `strict`, a plain value is refused where it is likely to be meant as a result.
        """
        if not isinstance(value, Carrier) or value._reduction != self:
            return self.lift_plain(value, strict)
        if isinstance(value, list | dict | set) and not same(value, self.finish(value._state)):
            raise WrongKindError(
                f"{self!r} cannot go on from a result that was changed in place: {brief(value)}"
            )
        return self.merge(self.start(), value._state)

    def lift_plain(self, value: Any, strict: bool) -> S:
        """`lift`, for a value that does not carry a state of this reduction."""
        return self.add(self.start(), value)

    def carry(self, state: S) -> R:
        """The result, in a form that `lift` reads back. It takes `state` over."""
        result = self.finish(state)
        return result if self.closed else cast(R, carrying(result, self, state))

    def isolated(self) -> BuiltIn[V, S, R]:
        # A user's subclass may override `add`, which the faster paths would go around.
        return self if self._is_ours else Guarded(self)

    def _arguments(self) -> Iterable[tuple[str, Any]]:
        """The spec's arguments as (name, value), with no name for a positional one."""
        return ()

    def _set(self, **fields: Any) -> None:
        for name, value in fields.items():
            object.__setattr__(self, name, value)

    def __setattr__(self, name: str, value: object) -> None:
        if self._is_ours:
            raise AttributeError(f"{type(self).__name__} is immutable")
        object.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __repr__(self) -> str:
        arguments = [f"{name}{name and '='}{value!r}" for name, value in self._arguments()]
        return f"{type(self).__name__}({', '.join(arguments)})"

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, BuiltIn)
            and type(other) is type(self)
            and tuple(other._arguments()) == tuple(self._arguments())
        )

    def __hash__(self) -> int:
        return hash((type(self), *self._arguments()))


class Adapter(BuiltIn[V, S, R]):
    """Stands in for a user's own reduction, `wrapped`, and has the same spec."""

    wrapped: Any

    def __init__(self, wrapped: Any) -> None:
        self._set(
            wrapped=wrapped,
            commutative=bool(getattr(wrapped, "commutative", False)),
            takes_collections=bool(getattr(wrapped, "takes_collections", True)),
            portable=not isinstance(wrapped, BuiltIn) and getattr(wrapped, "portable", False),
        )

    def needs_order(self) -> bool:
        scopes = [self.wrapped, *type(self.wrapped).__mro__]
        return not self.commutative and any(
            "commutative" in getattr(scope, "__dict__", ()) and scope is not Aggregation
            for scope in scopes
        )

    def __repr__(self) -> str:
        kind = type(self.wrapped)
        # The default repr holds an address, which would not match in another process.
        return (
            f"{kind.__name__}()"
            if cast(Any, kind).__repr__ is object.__repr__
            else repr(self.wrapped)
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Adapter) and (
            same(self.wrapped, other.wrapped)
            or (type(self.wrapped) is type(other.wrapped) and self.wrapped.__getstate__() is None)
        )

    def __hash__(self) -> int:
        return hash(type(self.wrapped))


class Guarded(Adapter[V, S, R]):
    """Copies what goes into a user's `Aggregation`, and what comes out."""

    wrapped: Aggregation[V, S, R]
    closed = False

    def start(self) -> S:
        return self.wrapped.start()

    def add(self, state: S, value: V) -> S:
        return self.wrapped.add(state, copied(value))

    def merge(self, first: S, second: S) -> S:
        return self.wrapped.merge(first, copied(second))

    def finish(self, state: S) -> R:
        try:
            return self.wrapped.finish(copied(state))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            if isinstance(error, EmptyError) or not same(state, self.start()):
                raise
            raise no_values(self) from error  # Such as a mean that divides by its count.

    def save(self, state: S) -> Any:
        return self.wrapped.save(state)

    def load(self, form: Any) -> S:
        return self.wrapped.load(form)


def rebuild(reduction: BuiltIn[Any, Any, Any], fields: dict[str, Any]) -> None:
    """`__setstate__` for a class with derived fields, which an older release's pickle may lack."""
    vars(reduction).update(fields)
    arguments = list(reduction._arguments())
    ours: Any = next(kind for kind in type(reduction).__mro__ if getattr(kind, "_is_ours", False))
    positional = [value for name, value in arguments if not name]
    ours.__init__(reduction, *positional, **{name: value for name, value in arguments if name})
    vars(reduction).update(fields)  # A user's subclass may have changed some.
