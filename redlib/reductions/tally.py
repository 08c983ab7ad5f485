"""A running state, with the values that wait to be folded into it a batch at a time."""

from __future__ import annotations

import sys
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

from redlib.reductions import loops
from redlib.reductions.values import MISSING, PLAIN_KEYS, as_key, plain

if TYPE_CHECKING:
    from redlib.reductions.base import BuiltIn

_SLICE = 8192
_FEW_KEYS = 8192


def room_for(batches: int) -> int:
    """How many values may wait in so many batches.

    Long batches fold faster, up to a point. Past it, room still grows with the number of batches,
    because settling visits them all.
    """
    return 8192 + min(384 * batches, 262_144) + 8 * batches


class Tally:
    """Holds `state`, and `batches[kind][key1]...[keyn]`, lists of values not yet in it.

    A batch is opened only once the state has taken a value of that kind under those keys. So a
    value that finds its batch is known to be good, and appending it is all that `add` need do.
    """

    __slots__ = ("_opened", "batches", "depth", "leaf", "reduction", "room", "state")

    def __init__(self, reduction: BuiltIn[Any, Any, Any], state: Any = MISSING) -> None:
        self.reduction = reduction
        self.depth, self.leaf = reduction.levels()
        self.state = reduction.start() if state is MISSING else state
        self.close_batches()

    def close_batches(self) -> None:
        """Forget the batches, which must be empty."""
        self.batches: dict[Any, Any] = {}
        self._opened: list[tuple[tuple[Any, ...], dict[Any, Any], Any, type | None]] = []
        self.room = room_for(0)

    def add(self, value: Any) -> None:
        """Add any value straight to the state."""
        self.state = self.reduction.add(self.state, value)

    def add_and_open(self, keys: tuple[Any, ...], value: Any) -> None:
        """Add a value under all its keys, and open a batch for more like it if there can be one."""
        self.state = self.reduction.add(self.state, (*keys, value) if keys else value)
        kind, convert = self.leaf.kind_of(value), None
        if not self.leaf.can_batch(kind):
            convert = type(plain(value))  # A NumPy scalar waits as it is, and is converted later.
            if convert not in self.leaf.batch_types:
                return
        if not PLAIN_KEYS.issuperset(map(type, keys)):
            keys = tuple(map(as_key, keys))
        table, last = self.batches, kind
        for key in keys:
            table, last = table.setdefault(last, {}), key
        if last not in table:
            table[last] = []
            self._opened.append((keys, table, last, convert))

    def add_all(self, values: Iterable[Any], atomic: bool = True) -> None:
        """Add each value. With `atomic`, a map is added whole or not at all."""
        loop = loops.bulk_loop(self.depth, self.leaf, atomic)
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
        room = self.room
        for item in values:
            if type(item) is not dict:
                rest = chain([item], values)
                break
            for key, value in item.items():
                waiting[key].append(value)
            room -= len(item) + 1
            if room < 0:
                if len(waiting) > _FEW_KEYS:
                    break
                room = room_for(len(waiting))
                self.reduction.add_unchecked(self.state, waiting)
                waiting.clear()
        self.reduction.add_unchecked(self.state, waiting)
        return rest

    def settled(self, by_owner: bool = True) -> Any:
        """The state, with every waiting value folded in.

        Unless `by_owner`, the owner's thread may be about to append to a batch. So the list stays
        in place, and only the values taken are removed from it.
        """
        leaf = self.leaf
        for keys, holder, name, convert in self._opened:
            batch = taken = holder[name]
            if not batch:
                continue
            if by_owner:
                holder[name] = []
            else:
                taken = batch[:]
                del batch[: len(taken)]
            if convert:
                taken = list(map(convert, taken))
            if not keys:
                self.state = leaf.add_batch(self.state, taken)
                continue
            table = self.state
            for key in keys[:-1]:
                table = table.setdefault(key, {})
            held = table.get(keys[-1], MISSING)
            table[keys[-1]] = leaf.add_batch(leaf.start() if held is MISSING else held, taken)
        self.room = room_for(len(self._opened))
        return self.state


def _is_flat(values: Any) -> bool:
    """Whether `values` can be cut into slices of Python values."""
    if type(values) in (list, tuple, range, array):
        return True
    return (
        type(values) is getattr(sys.modules.get("numpy"), "ndarray", None)
        and values.ndim == 1
        and values.dtype.kind in "biuf"
    )
