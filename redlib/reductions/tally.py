"""A running state, with the values that wait to be folded into it a batch at a time."""

from __future__ import annotations

import sys
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, compress, repeat
from typing import TYPE_CHECKING, Any

from redlib.reductions import loops
from redlib.reductions.values import MISSING, PLAIN_KEYS, as_key, plain

if TYPE_CHECKING:
    from redlib.reductions.base import BuiltIn

_Table = dict[Any, Any]
_Take = Callable[[_Table, Any], list[Any]]

_SLICE = 8192
_FEW_KEYS = 8192
"""Past this, a list for each key no longer stays in the cache."""
_STRIDE = 2048
"""Entries gathered between counts of the keys."""


def room_for(batches: int) -> int:
    """How many values may wait in so many batches.

    Long batches fold faster, up to a point. Past it, room still grows with the number of batches,
    because settling visits them all.
    """
    return 8192 + min(384 * batches, 262_144) + 8 * batches


class Tally:
    """Holds `state`, and `batches[kind][key1]...[keyn]`, lists of values not yet in it.

    A batch is opened only for a kind that every state takes, or once the state has taken a value
    of that kind under those keys. So a value that finds its batch is known to be good, and
    appending it is all that `add` need do.
    """

    tickets: tuple[Iterator[Any], Iterator[Any]]
    """Yield `batches` and `batches[float]`, once for each value that there is room for.

    That is the cheapest way to count. Floats cost the most to fold, so they skip a look-up.
    """

    def __init__(self, reduction: BuiltIn[Any, Any, Any], state: Any = MISSING) -> None:
        self.reduction = reduction
        self.depth, self.leaf = reduction.levels()
        self.state = reduction.start() if state is MISSING else state
        self._sure_kinds = self.leaf.sure_types & self.leaf.batch_types
        self.close_batches()

    def close_batches(self) -> None:
        """Forget the batches, which must be empty."""
        self.batches: dict[Any, Any] = {float: {}} if self.depth else {}
        self._conversions: dict[Any, type] = {}
        self._opened = 0
        self._issue_tickets()

    def add(self, value: Any) -> None:
        """Add any value straight to the state."""
        self.state = self.reduction.add(self.state, value)

    def add_and_open(self, keys: tuple[Any, ...], value: Any) -> None:
        """Add a value under all its keys, and open a batch for more like it if there can be one."""
        kind: Any = type(value)
        for key in keys:
            if type(key) not in PLAIN_KEYS:
                break
        else:  # The usual new key: the state need not see it until the batch is folded.
            if kind in self._sure_kinds:
                self._batch(kind, keys).append(value)
                return
        self.add((*keys, value) if keys else value)
        kind = self.leaf.kind_of(value)
        if not self.leaf.can_batch(kind):
            if type(plain(value)) not in self.leaf.batch_types:
                return
            # A NumPy scalar waits as it is, and is converted later.
            self._conversions[kind] = type(plain(value))
        self._batch(kind, map(as_key, keys))

    def add_mapped(
        self,
        mapper: Callable[[Any], Any],
        records: Iterable[Any],
        values_in: Callable[[Any], Iterable[Any]] | None,
    ) -> None:
        """See `Accumulator.add_mapped`."""
        feed = loops.RETURNED if values_in else loops.YIELDED
        loops.bulk_loop(self, feed, atomic=True)(self, records, mapper, values_in)

    def add_all(self, values: Iterable[Any], atomic: bool = True) -> None:
        """Add each value. With `atomic`, a map is added whole or not at all."""
        loop = loops.bulk_loop(self, loops.GIVEN, atomic)
        if self.depth == 1 and self.leaf.checks_late and not atomic:
            values = self._add_leading_maps(iter(values))
        if self.depth or not _is_flat(values):
            loop(self, values)
            return
        # Nothing runs while a sequence is read, so a slice can be checked all at once.
        sequence: Any = values
        for start in range(0, len(sequence), _SLICE):
            piece = sequence[start : start + _SLICE]
            piece = piece.tolist() if hasattr(piece, "tolist") else list(piece)
            kind = type(piece[0])
            if self.leaf.checks_late and not atomic:
                self.state = self.leaf.add_unchecked(self.state, piece)
            elif kind in self.leaf.batch_types and [*map(type, piece)].count(kind) == len(piece):
                self.leaf.check(self.state, piece[0])
                self.state = self.leaf.add_batch(self.state, piece)
            else:
                loop(self, piece)

    def _add_leading_maps(self, values: Iterator[Any]) -> Iterable[Any]:
        """Add dicts for as long as they come and have few keys, and return the other values.

        Their values are gathered by key with no check at all, and checked as they are folded.
        """
        waiting: defaultdict[Any, list[Any]] = defaultdict(list)
        rest: Iterable[Any] = values
        stride, gathered = _STRIDE, 0
        for item in values:
            if type(item) is not dict:
                rest = chain([item], values)
                break
            for key, value in item.items():
                waiting[key].append(value)
            stride -= len(item)
            if stride < 0:
                if len(waiting) > _FEW_KEYS:
                    break
                stride, gathered = _STRIDE, gathered + _STRIDE - stride
                if gathered > room_for(len(waiting)):
                    self.reduction.add_unchecked(self.state, waiting)
                    waiting.clear()
                    gathered = 0
        self.reduction.add_unchecked(self.state, waiting)
        return rest

    def settled(self, by_owner: bool = True) -> Any:
        """The state, with every waiting value folded in.

        Unless `by_owner`, the owner's thread may be about to append to a batch. So the list stays
        in place, and only the values taken are removed from it.
        """
        for kind in _occupied(self.batches):
            take = _swap_out if by_owner else _copy_out
            if convert := self._conversions.get(kind):
                take = partial(_convert_out, convert)
            if self.depth:
                self._fold(self.state, self.batches[kind], self.depth, take)
            elif values := take(self.batches, kind):
                self.state = self.leaf.add_batch(self.state, values)
        self._issue_tickets()
        return self.state

    def _fold(self, table: _Table, batches: _Table, depth: int, take: _Take) -> _Table:
        start, add_batch = self.leaf.start, self.leaf.add_batch
        for key in _occupied(batches):
            if depth > 1:
                if inner := self._fold(table.get(key, {}), batches[key], depth - 1, take):
                    table[key] = inner
            elif values := take(batches, key):
                table[key] = add_batch(table[key] if key in table else start(), values)
        return table

    def _batch(self, kind: Any, keys: Iterable[Any]) -> list[Any]:
        holder, name = self.batches, kind
        for key in keys:
            holder, name = holder.setdefault(name, {}), key
        if name not in holder:
            holder[name] = []
            self._opened += 1
        batch: list[Any] = holder[name]
        return batch

    def _issue_tickets(self) -> None:
        room = room_for(self._opened)
        self.tickets = repeat(self.batches, room), repeat(self.batches.get(float), room)


def _occupied(holder: _Table) -> list[Any]:
    return list(compress(holder, holder.values()))


def _swap_out(holder: _Table, name: Any) -> list[Any]:
    values: list[Any] = holder[name]
    holder[name] = []
    return values


def _copy_out(holder: _Table, name: Any) -> list[Any]:
    values: list[Any] = holder[name][:]
    del holder[name][: len(values)]
    return values


def _convert_out(convert: type, holder: _Table, name: Any) -> list[Any]:
    return list(map(convert, _copy_out(holder, name)))


def _is_flat(values: Any) -> bool:
    """Whether `values` can be cut into slices of Python values."""
    if type(values) in (list, tuple, range, array):
        return True
    return (
        type(values) is getattr(sys.modules.get("numpy"), "ndarray", None)
        and values.ndim == 1
        and values.dtype.kind in "biuf"
    )
