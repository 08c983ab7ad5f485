"""What the set and list families share: reading a collection, and taking one from another."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection, Iterable, Set
from copy import copy
from typing import Any, Self, TypeVar, cast

from redlib.reductions.base import BuiltIn
from redlib.reductions.errors import expect, no_values, wrong_kind
from redlib.reductions.values import PLAIN_KEYS, as_key, copied, is_collection, loaded_key

S = TypeVar("S")
R = TypeVar("R")


class OfCollections(BuiltIn[Collection[Any], S, R]):
    """A reduction whose values are collections."""

    takes_collections = True
    takes_sets = True

    def check(self, state: S, value: Any) -> None:
        self._keys(value)

    def _items(self, value: Any) -> list[Any]:
        """The items of a value, in order."""
        if type(value) is not list:
            if type(value) not in (set, tuple, frozenset) and not is_collection(value):
                raise wrong_kind(self, "collections, such as lists", value)
            if not self.takes_sets and isinstance(value, Set):
                raise wrong_kind(self, "collections that have an order, such as lists", value)
        return list(value)

    def _keys(self, value: Any) -> list[Any]:
        """The items of a value, in order, as keys."""
        items = self._items(value)
        if PLAIN_KEYS.issuperset(map(type, items)):
            return items
        keys = list(map(as_key, items))
        try:
            hash(tuple(keys))
        except TypeError:
            raise wrong_kind(self, "collections of hashable items", value) from None
        return keys


def loaded_set(form: Any) -> set[Any]:
    """A saved set."""
    return set(map(loaded_key, expect(form, set, frozenset)))


def loaded_list(form: Any) -> list[Any]:
    """A saved list of keys."""
    keys = list(map(loaded_key, expect(form, list)))
    hash(tuple(keys))
    return keys


# The first value, the set of its keys, and the keys of all the other values; None for no values.
_Removing = tuple[Any, set[Any], set[Any]] | None


class Difference(OfCollections[_Removing, R]):
    """What the first value has and no other does."""

    commutative = False
    # Keys that the first value lacks matter only if this state is merged after another.
    _keeps_all_keys = True

    @abstractmethod
    def _first(self, value: Any) -> Any:
        """What is kept of the first value. Iterating it gives its keys."""

    @abstractmethod
    def _loaded_first(self, form: Any) -> Any:
        """The same, from a saved form."""

    @abstractmethod
    def _without(self, first: Any, keys: set[Any]) -> Any:
        """The result."""

    def start(self) -> _Removing:
        return None

    def add(self, state: _Removing, value: Any) -> _Removing:
        if state is None:
            first = self._first(value)
            return first, set(first), set()
        self._remove(state, self._keys(value))
        return state

    def merge(self, first: _Removing, second: _Removing) -> _Removing:
        if second is None:
            return first
        if first is None:
            return second[0], second[1], second[2].copy()  # Only the third ever changes.
        self._remove(first, second[1])
        self._remove(first, second[2])
        return first

    def finish(self, state: _Removing) -> R:
        if state is None:
            raise no_values(self)
        return cast(R, copied(self._without(state[0], state[2])))

    def save(self, state: _Removing) -> Any:
        return None if state is None else [state[0], state[2]]

    def load(self, form: Any) -> _Removing:
        if form is None:
            return None
        first, others = expect(form, list)
        first = self._loaded_first(first)
        return first, set(first), loaded_set(others)

    def alone(self) -> Self:
        variant = copy(self)
        variant._set(_keeps_all_keys=False)
        return variant

    def _remove(self, state: tuple[Any, set[Any], set[Any]], keys: Iterable[Any]) -> None:
        state[2].update(keys if self._keeps_all_keys else state[1].intersection(keys))
