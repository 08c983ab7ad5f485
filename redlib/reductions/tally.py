"""A running state, with the values that wait to be folded into it a batch at a time."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from redlib.reductions import loops
from redlib.reductions.values import MISSING, PLAIN_KEYS, as_key

if TYPE_CHECKING:
    from redlib.reductions.base import BuiltIn

# The most values that may wait is this many, and so many more for each batch. Settling visits
# every batch, so the second term keeps its cost per value constant.
_ROOM = 32_768
_ROOM_PER_BATCH = 8

_SLICE = 8192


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
        self._opened: list[tuple[tuple[Any, ...], list[Any]]] = []
        self.room = _ROOM

    def add(self, value: Any) -> None:
        """Add any value straight to the state."""
        self.state = self.reduction.add(self.state, value)

    def add_and_open(self, keys: tuple[Any, ...], value: Any) -> None:
        """Add a value under all its keys, and open a batch for more like it if there can be one."""
        self.state = self.reduction.add(self.state, (*keys, value) if keys else value)
        kind = self.leaf.kind_of(value)
        if not self.leaf.can_batch(kind):
            return
        if not PLAIN_KEYS.issuperset(map(type, keys)):
            keys = tuple(map(as_key, keys))
        table, last = self.batches, kind
        for key in keys:
            table, last = table.setdefault(last, {}), key
        if last not in table:
            table[last] = []
            self._opened.append((keys, table[last]))

    def add_all(self, values: Iterable[Any], atomic: bool = True) -> None:
        """Add each value. With `atomic`, a map is added whole or not at all."""
        loop = loops.bulk_loop(self.depth, self.leaf, atomic)
        if self.depth or not _is_flat(values):
            loop(self, values)
            return
        # Nothing runs while a sequence is read, so a slice can be checked all at once.
        sequence: Any = values
        for start in range(0, len(sequence), _SLICE):
            piece = sequence[start : start + _SLICE]
            piece = piece.tolist() if hasattr(piece, "tolist") else list(piece)
            kind = type(piece[0])
            if kind in self.leaf.batch_types and [*map(type, piece)].count(kind) == len(piece):
                self.leaf.check(self.state, piece[0])
                self.state = self.leaf.add_batch(self.state, piece)
            else:
                loop(self, piece)

    def settled(self) -> Any:
        """The state, with every waiting value folded in.

        Another thread may append to a batch meanwhile: only the values taken are removed.
        """
        leaf = self.leaf
        for keys, batch in self._opened:
            if not batch:
                continue
            taken = batch[:]
            del batch[: len(taken)]
            if not keys:
                self.state = leaf.add_batch(self.state, taken)
                continue
            table = self.state
            for key in keys[:-1]:
                table = table.setdefault(key, {})
            held = table.get(keys[-1], MISSING)
            table[keys[-1]] = leaf.add_batch(leaf.start() if held is MISSING else held, taken)
        self.room = _ROOM + _ROOM_PER_BATCH * len(self._opened)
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
