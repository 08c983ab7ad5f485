"""The first and the last value."""

from __future__ import annotations

from typing import Any

from redlib.reductions.base import BuiltIn
from redlib.reductions.errors import no_values, wrong_kind
from redlib.reductions.values import copied


class _End(BuiltIn[Any, Any, Any]):
    """The state is the value kept, or None."""

    commutative = False
    pure = True

    def start(self) -> Any:
        return None

    def add(self, state: Any, value: Any) -> Any:
        if value is None:
            raise wrong_kind(self, "any value", value)
        return copied(value) if self.merge(state, value) is value else state

    def finish(self, state: Any) -> Any:
        if state is None:
            raise no_values(self)
        return copied(state)


class First(_End):
    """The first value.

    >>> First().reduce_all("owl")
    'o'
    """

    def merge(self, first: Any, second: Any) -> Any:
        return second if first is None else first


class Last(_End):
    """The last value.

    >>> Last().reduce_all("owl")
    'l'
    """

    def merge(self, first: Any, second: Any) -> Any:
        return first if second is None else second
