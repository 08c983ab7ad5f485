"""Iterators that change an item after yielding it, such as one that refills a buffer.

A plain loop is done with each item before it asks for the next. A job draws many at once.
"""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from itertools import chain, groupby, islice
from typing import Any, Generic

from redlib.sources.base import Record, SourceError

_GROUP = type(next(groupby([0]))[1])
"""A group of `itertools.groupby`, which is emptied when the next one is drawn."""
_FIXED = frozenset({str, int, float, bool, bytes, type(None)})
_MOST_IN_A_ROW = 256
_MOST_PARTS = 4096
_MOST_BYTES = 1 << 20


class Look:
    """What an item holds now, as far as a look of bounded cost can tell."""

    def __init__(self, item: object) -> None:
        self._item = item
        self._parts = [item]
        self._buffers: list[bytes] = []
        self.is_whole = True
        """Whether all of it was seen, so that a copy is cheap and harmless."""
        seen = set()
        for part in self._parts:
            if type(part) not in _FIXED and id(part) not in seen:
                seen.add(id(part))
                self._parts += islice(self._inside(part), _MOST_PARTS - len(self._parts))
        self.is_whole &= len(self._parts) < _MOST_PARTS

    def has_group(self) -> bool:
        return _GROUP in map(type, self._parts)

    def has_changed(self) -> bool:
        now = Look(self._item)
        same_parts = [*map(id, now._parts)] == [*map(id, self._parts)]
        return not same_parts or now._buffers != self._buffers

    def _inside(self, part: Any) -> Iterator[object]:
        for container in (tuple, list, set):
            if isinstance(part, container):
                return container.__iter__(part)  # type: ignore[arg-type]
        if isinstance(part, dict):
            return chain.from_iterable(dict.items(part))
        try:
            view = memoryview(part)
        except (TypeError, ValueError, BufferError):
            return self._attributes(part)
        with view:
            if view.nbytes + sum(map(len, self._buffers)) <= _MOST_BYTES:
                self._buffers.append(view.tobytes())
            else:
                self.is_whole = False
                self._buffers.append(view.cast("B")[:4096].tobytes() if view.c_contiguous else b"")
        return iter(())

    def _attributes(self, part: object) -> Iterator[object]:
        """Those of the item and of values. A reader or a session that it refers to may move on."""
        attributes = getattr(part, "__dict__", {})
        is_value = part is self._item or type(part).__hash__ is None
        if hasattr(type(part), "__del__") or (attributes and not is_value):
            self.is_whole = False
        return iter(attributes.values() if is_value else ())


class Witness(Generic[Record]):
    """Draws items, and can tell afterwards whether the iterator went on to change one.

    Rows, which are small dicts and lists, are each compared with a copy. Anything else would cost
    too much for that, so the first of each `take` gets a `Look`.
    """

    def __init__(self, items: Iterator[Record]) -> None:
        self._items: Iterator[Any] = items
        self._looks: list[Look] = []
        self._rows: list[Any] = []
        self._copies: list[Any] = []

    def take(self, count: int) -> list[Record]:
        taken: list[Any] = list(islice(self._items, 1))
        if not taken:
            return taken
        first = taken[0]
        if type(first) not in _FIXED:
            self._looks.append(Look(first))
        kind = type(first)
        if kind not in (dict, list) or len(first) > _MOST_IN_A_ROW:
            return taken + list(islice(self._items, count - 1))
        for item in islice(self._items, count - 1):
            taken.append(item)
            if type(item) is kind:
                self._rows.append(item)
                self._copies.append(item.copy())
        return taken

    def check(self) -> None:
        try:
            unchanged = self._rows == self._copies
        except ValueError:  # Arrays were compared, so they are no longer the same objects.
            unchanged = False
        if not unchanged or any(map(Look.has_changed, self._looks)):
            raise _changed_error()


def steadied(items: Iterator[Record]) -> Iterator[Record]:
    """The items, or copies of them if the first two show that the iterator reuses an object."""
    return chain.from_iterable(_stretches(items))


def _changed_error() -> SourceError:
    return SourceError(
        "the iterator changed an item after yielding it, and a job draws several items before it "
        "maps them; yield a new object or a copy each time"
    )


def _stretches(items: Iterator[Any]) -> Iterator[Any]:
    head = list(islice(items, 1))
    if not head or type(head[0]) in _FIXED:
        yield from (head, items) if head else ()
        return
    look = Look(head[0])
    if look.has_group():
        yield map(_copy, chain(head, items))
        return
    try:
        spare = [_copy(head[0])] if look.is_whole or _is_buffer(head[0]) else []
    except Exception:
        spare = []
    head += islice(items, 1)
    is_repeated = len(head) == 2 and head[0] is head[1] and type(head[0]).__hash__ is None
    if spare and (is_repeated or look.has_changed()):
        yield [*spare, *map(_copy, head[1:])]
        yield map(_copy, items)
    elif look.has_changed():
        raise _changed_error()
    else:
        del look, spare
        yield from (head, items)


def _is_buffer(item: object) -> bool:
    return isinstance(item, bytearray | memoryview) or hasattr(type(item), "__array_interface__")


def _copy(item: Any) -> Any:
    if type(item) is tuple:
        return tuple(map(_copy, item))
    if type(item) is _GROUP:
        return iter(list(item))
    if type(item) is memoryview:
        return memoryview(item.tobytes()).cast(item.format, item.shape)  # type: ignore[call-overload]
    return deepcopy(item)
