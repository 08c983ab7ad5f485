"""The list family. `Collection` names also take sets; `List` names take only what has an order."""

from __future__ import annotations

from typing import Any

from redlib.reductions.errors import expect, no_values
from redlib.reductions.members import Difference, OfCollections, loaded_list
from redlib.reductions.values import copied


class CollectionUnion(OfCollections[dict[Any, None], list[Any]]):
    """Every item once, in the order first seen. The state has the items as its keys.

    >>> CollectionUnion().reduce([3, 1, 3], [2, 1])
    [3, 1, 2]
    """

    commutative = False

    def start(self) -> dict[Any, None]:
        return {}

    def add(self, state: dict[Any, None], value: Any) -> dict[Any, None]:
        for key in self._keys(value):
            state[key] = None
        return state

    def merge(self, first: dict[Any, None], second: dict[Any, None]) -> dict[Any, None]:
        first.update(second)
        return first

    def finish(self, state: dict[Any, None]) -> list[Any]:
        return list(state)

    def save(self, state: dict[Any, None]) -> Any:
        return list(state)

    def load(self, form: Any) -> dict[Any, None]:
        return dict.fromkeys(loaded_list(form))


# The first value's items, and those found in every value; None for no values.
_Common = tuple[list[Any], set[Any]] | None


class CollectionIntersection(OfCollections[_Common, list[Any]]):
    """The items of the first collection, repeats included, that are in all the others.

    >>> CollectionIntersection().reduce([3, 1, 3, 2], [2, 3])
    [3, 3, 2]
    """

    commutative = False
    pure = True

    def start(self) -> _Common:
        return None

    def add(self, state: _Common, value: Any) -> _Common:
        keys = self._keys(value)
        return self.merge(state, (keys, set(keys)))

    def merge(self, first: _Common, second: _Common) -> _Common:
        if first is None or second is None:
            return first or second
        return first[0], first[1] & second[1]

    def finish(self, state: _Common) -> list[Any]:
        if state is None:
            raise no_values(self)
        return [item for item in state[0] if item in state[1]]

    def save(self, state: _Common) -> Any:
        return None if state is None else self.finish(state)

    def load(self, form: Any) -> _Common:
        return None if form is None else self.add(None, loaded_list(form))


class CollectionDifference(Difference[list[Any]]):
    """The items of the first collection, repeats included, that are in no other.

    >>> CollectionDifference().reduce([3, 1, 3, 2], [2])
    [3, 1, 3]
    """

    def _first(self, value: Any) -> list[Any]:
        return self._keys(value)

    def _loaded_first(self, form: Any) -> list[Any]:
        return loaded_list(form)

    def _without(self, first: list[Any], keys: set[Any]) -> list[Any]:
        return [item for item in first if item not in keys]


class CollectionJoin(OfCollections[list[Any], list[Any]]):
    """All the items, in order. The state is that list; its items never change.

    >>> CollectionJoin().reduce([3, 1], [3])
    [3, 1, 3]
    """

    commutative = False
    shortcut = """
        if type(value) is list:
            for member in value:
                if type(member) not in IMMUTABLE:
                    break
            else:
                STATE += value
                continue
    """

    def start(self) -> list[Any]:
        return []

    def check(self, state: list[Any], value: Any) -> None:
        self._items(value)

    def add(self, state: list[Any], value: Any) -> list[Any]:
        state += copied(self._items(value))
        return state

    def merge(self, first: list[Any], second: list[Any]) -> list[Any]:
        first += second
        return first

    def finish(self, state: list[Any]) -> list[Any]:
        items: list[Any] = copied(state)
        return items

    def load(self, form: Any) -> list[Any]:
        return list(expect(form, list))


class ListUnion(CollectionUnion):
    """Every item once, in the order first seen."""

    takes_sets = False


class ListIntersection(CollectionIntersection):
    """The items of the first list, repeats included, that are in all the others."""

    takes_sets = False


class ListDifference(CollectionDifference):
    """The items of the first list, repeats included, that are in no other."""

    takes_sets = False


class ListJoin(CollectionJoin):
    """All the items, in order."""

    takes_sets = False
