"""Read-only snapshots, on which a change fails and so cannot be lost."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NoReturn


class _FrozenList(list[Any]):
    """Unlike a tuple, it equals the list that it stands for."""

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError("this list is a snapshot, and cannot be changed")

    append = extend = insert = remove = pop = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def frozen(value: Any) -> Any:
    """A read-only equal of `value`, which the caller gives up; else a `TypeError`."""
    if isinstance(value, Mapping):
        return MappingProxyType({key: frozen(item) for key, item in value.items()})
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, list):
        return _FrozenList(map(frozen, value))
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(frozen, value))
    # By convention, only what is immutable hashes by value.
    kind: Any = type(value)
    if value is None or kind.__hash__ not in (None, object.__hash__):
        return value
    raise TypeError(
        f"after add, get() returns a frozen snapshot, and a {type(value).__name__} cannot be "
        "frozen; call reduce() to read the result"
    )
