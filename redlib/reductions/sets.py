"""The set family."""

from __future__ import annotations

from typing import Any

from redlib.reductions.errors import no_values
from redlib.reductions.members import Difference, OfCollections, loaded_set


class SetUnion(OfCollections[set[Any], set[Any]]):
    """The items found in any collection. The state is that set.

    >>> SetUnion().reduce({1, 2}, [2, 3])
    {1, 2, 3}
    """

    transparent = True
    shortcut = """
        if type(value) is set:
            for member in value:
                if type(member) not in PLAIN_KEYS and as_key(member) is not member:
                    break
            else:
                held = STATE
                held |= value
                continue
        elif type(value) is list and PLAIN_KEYS.issuperset(map(type, value)):
            STATE.update(value)
            continue
    """

    def start(self) -> set[Any]:
        return set()

    def add(self, state: set[Any], value: Any) -> set[Any]:
        state.update(self._keys(value))
        return state

    def merge(self, first: set[Any], second: set[Any]) -> set[Any]:
        first |= second
        return first

    def finish(self, state: set[Any]) -> set[Any]:
        return state.copy()

    def load(self, form: Any) -> set[Any]:
        return loaded_set(form)


class SetIntersection(OfCollections[set[Any] | None, set[Any]]):
    """The items found in every collection. The state is that set, or None.

    >>> SetIntersection().reduce({1, 2}, {2, 3})
    {2}
    """

    def start(self) -> set[Any] | None:
        return None

    def add(self, state: set[Any] | None, value: Any) -> set[Any] | None:
        return set(self._keys(value)) if state is None else state.intersection(self._keys(value))

    def merge(self, first: set[Any] | None, second: set[Any] | None) -> set[Any] | None:
        if second is None:
            return first
        return second.copy() if first is None else first & second

    def finish(self, state: set[Any] | None) -> set[Any]:
        if state is None:
            raise no_values(self)
        return state.copy()

    def load(self, form: Any) -> set[Any] | None:
        return None if form is None else loaded_set(form)


class SetDifference(Difference[set[Any]]):
    """The items of the first collection that are in no other.

    >>> SetDifference().reduce_all([{1, 2, 3}, {2}, {3, 4}])
    {1}
    """

    def _first(self, value: Any) -> set[Any]:
        return set(self._keys(value))

    def _loaded_first(self, form: Any) -> set[Any]:
        return loaded_set(form)

    def _without(self, first: set[Any], keys: set[Any]) -> set[Any]:
        return first - keys
