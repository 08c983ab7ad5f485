"""The map family."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast, overload

from redlib.reductions.base import Aggregation, BuiltIn, Reduction, rebuild
from redlib.reductions.custom import as_aggregation, inherited
from redlib.reductions.errors import WrongKindError, expect, no_values, wrong_kind
from redlib.reductions.members import Difference
from redlib.reductions.values import DICTS, MISSING, PLAIN_KEYS, as_key, copied, loaded_key

K = TypeVar("K")
S = TypeVar("S")
R = TypeVar("R")
D = TypeVar("D")

_Table = dict[Any, Any]

if TYPE_CHECKING:
    _Keyed = Mapping[K, Any] | tuple[K, *tuple[Any, ...]]


class _ByKey(BuiltIn[Any, S, dict[Any, R]]):
    """Reduces the values under each key with `inner`. A table maps keys to inner states."""

    inner: BuiltIn[Any, Any, R]
    _takes = "maps"

    __setstate__ = rebuild

    @overload
    def __init__(self, inner: Aggregation[Any, Any, R]) -> None: ...
    @overload
    def __init__(self, inner: Reduction[R]) -> None: ...
    def __init__(self, inner: Any) -> None:
        inner = as_aggregation(inner)
        self._set(inner=inner, **inherited(inner))

    def reduce(self, first: _Keyed[K], second: _Keyed[K]) -> dict[K, R]:
        return self.reduce_all((first, second)) if self.closed else super().reduce(first, second)

    if TYPE_CHECKING:  # The same method, with the type of the keys carried into the result.

        @overload  # type: ignore[no-overload-impl]
        def reduce_all(self, values: Iterable[_Keyed[K]]) -> dict[K, R]: ...
        @overload
        def reduce_all(self, values: Iterable[_Keyed[K]], default: D) -> dict[K, R] | D: ...

    def alone(self) -> Self:
        return self if self.commutative else cast(Any, type(self))(self.inner.alone())

    def _entries(self, value: Any) -> Iterable[tuple[Any, Any]]:
        if not isinstance(value, (dict, Mapping)):  # Naming dict spares it the slow check.
            raise wrong_kind(self, self._takes, value)
        return value.items()

    def _key(self, key: Any) -> Any:
        key = as_key(key)
        try:
            hash(key)
        except TypeError:
            raise wrong_kind(self, "hashable keys", key) from None
        return key

    def _put(self, table: _Table, key: Any, value: Any, step: Callable[[Any, Any], Any]) -> None:
        """Replace the state under `key` with `step(state, value)`."""
        if type(key) not in PLAIN_KEYS:
            key = self._key(key)
        try:
            table[key] = step(table[key] if key in table else self.inner.start(), value)
        except WrongKindError as error:
            error.locate(self, key)
            raise

    def _check_entries(self, table: _Table, value: Any) -> None:
        inner = self.inner
        if type(value) in DICTS and inner.sure_types.issuperset(map(type, value.values())):
            return
        for key, item in self._entries(value):
            if type(key) not in PLAIN_KEYS:
                key = self._key(key)
            try:
                inner.check(table[key] if key in table else inner.start(), item)
            except WrongKindError as error:
                error.locate(self, key)
                raise

    def _lifted(self, value: Any, strict: bool) -> _Table:
        inner = self.inner
        table: _Table = {}

        def lifted_into(held: Any, item: Any) -> Any:
            return inner.merge(held, inner.lift(item, strict))

        # Copied in one step, since the owner of a Reducible's variable may be changing it.
        for key, item in list(self._entries(value.copy() if isinstance(value, dict) else value)):
            self._put(table, key, item, lifted_into)
        return table

    def _loaded(self, form: Any) -> _Table:
        load = self.inner.load
        if PLAIN_KEYS.issuperset(map(type, expect(form, dict))):
            return _each(form, load)
        table: _Table = {}
        for key, item in form.items():
            self._put(table, loaded_key(key), load(item), self.inner.merge)
        return table

    def _arguments(self) -> Iterable[tuple[str, Any]]:
        return [("", self.inner)]


def _each(table: _Table, function: Callable[[Any], Any]) -> _Table:
    return dict(zip(table, map(function, table.values()), strict=True))


class MapUnion(_ByKey[_Table, R]):
    """Every key, with its values reduced by `inner`. A tuple `(key, value)` is a map of one entry.

    >>> from redlib import IntegerSum
    >>> MapUnion(IntegerSum()).reduce_all([{"owl": 1, "fox": 2}, ("owl", 3)])
    {'owl': 4, 'fox': 2}
    """

    _takes = "maps or (key, value) tuples"

    def start(self) -> _Table:
        return {}

    def check(self, state: _Table, value: Any) -> None:
        self._check_entries(state, value)

    def add(self, state: _Table, value: Any) -> _Table:
        if isinstance(value, tuple):
            key, item = value if len(value) == 2 else self._split(value)
            self._put(state, key, item, self.inner.add)
            return state
        self._check_entries(state, value)
        for key, item in value.items():
            self._put(state, key, item, self.inner.add)
        return state

    def add_unchecked(self, state: _Table, values: Any) -> _Table:
        start, add = self.inner.start, self.inner.add_unchecked
        try:
            for key, batch in values.items():
                if type(key) not in PLAIN_KEYS:
                    key = as_key(key)
                state[key] = add(state[key] if key in state else start(), batch)
        except WrongKindError as error:
            error.locate(self, key)
            raise
        return state

    def merge(self, first: _Table, second: _Table) -> _Table:
        inner = self.inner
        start, merge, shared = inner.start, inner.merge, inner.pure
        if shared and not first:
            first.update(second)
            return first
        try:
            for key, state in second.items():
                held = first.get(key, MISSING)
                if held is not MISSING:
                    first[key] = merge(held, state)
                else:
                    first[key] = state if shared else merge(start(), state)
        except WrongKindError as error:
            error.locate(self, key)
            raise
        return first

    def finish(self, state: _Table) -> dict[Any, R]:
        return _each(state, self.inner.finish)

    def save(self, state: _Table) -> Any:
        return _each(state, self.inner.save)

    def load(self, form: Any) -> _Table:
        return self._loaded(form)

    def lift_plain(self, value: Any, strict: bool) -> _Table:
        return self._lifted(value, strict)

    def carry(self, state: _Table) -> dict[Any, R]:
        return _each(state, self.inner.carry)

    def levels(self) -> tuple[int, BuiltIn[Any, Any, Any]]:
        depth, leaf = self.inner.levels()
        return depth + 1, leaf

    def _entries(self, value: Any) -> Iterable[tuple[Any, Any]]:
        return [self._split(value)] if isinstance(value, tuple) else super()._entries(value)

    def _split(self, items: tuple[Any, ...]) -> tuple[Any, Any]:
        """The first key of a tuple, and the value that the rest of it makes."""
        if len(items) == 2:
            return items[0], items[1]
        if len(items) < 2 or not isinstance(self.inner, MapUnion):
            raise wrong_kind(self, self._takes, items)
        return items[0], items[1:]


class MapIntersection(_ByKey[_Table | None, R]):
    """The keys found in every map, with their values reduced by `inner`.

    >>> from redlib import IntegerSum
    >>> MapIntersection(IntegerSum()).reduce({"owl": 1, "fox": 2}, {"owl": 3})
    {'owl': 4}
    """

    def start(self) -> _Table | None:
        return None

    def check(self, state: _Table | None, value: Any) -> None:
        self._check_entries(state or {}, value)

    def add(self, state: _Table | None, value: Any) -> _Table | None:
        self.check(state, value)
        table: _Table = {}
        for key, item in value.items():
            key = as_key(key)
            if state is not None:
                if key not in state:
                    continue
                table.setdefault(key, state[key])
            self._put(table, key, item, self.inner.add)
        return table

    def merge(self, first: _Table | None, second: _Table | None) -> _Table | None:
        if second is None:
            return first
        table = {} if first is None else {key: first[key] for key in first if key in second}
        for key in second if first is None else table:
            self._put(table, key, second[key], self.inner.merge)
        return table

    def finish(self, state: _Table | None) -> dict[Any, R]:
        if state is None:
            raise no_values(self)
        return _each(state, self.inner.finish)

    def save(self, state: _Table | None) -> Any:
        return None if state is None else _each(state, self.inner.save)

    def load(self, form: Any) -> _Table | None:
        return None if form is None else self._loaded(form)

    def lift_plain(self, value: Any, strict: bool) -> _Table | None:
        return self._lifted(value, strict)

    def carry(self, state: _Table | None) -> dict[Any, R]:
        return self.finish(state) if state is None else _each(state, self.inner.carry)


class MapDifference(Difference[dict[Any, Any]]):
    """The entries of the first map whose keys are in no other.

    >>> MapDifference().reduce({"owl": 1, "fox": 2}, {"owl": 3})
    {'fox': 2}
    """

    takes_collections = False

    def _items(self, value: Any) -> list[Any]:
        if not isinstance(value, Mapping):
            raise wrong_kind(self, "maps", value)
        return list(value)

    def _first(self, value: Any) -> _Table:
        return dict(zip(self._keys(value), map(copied, value.values()), strict=True))

    def _loaded_first(self, form: Any) -> _Table:
        return {loaded_key(key): item for key, item in expect(form, dict).items()}

    def _without(self, first: _Table, keys: set[Any]) -> _Table:
        return {key: item for key, item in first.items() if key not in keys}
