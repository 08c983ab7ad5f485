"""A running state, with the values that wait to be folded into it a batch at a time."""

from __future__ import annotations

import sys
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, compress, islice, repeat
from operator import countOf, length_hint
from typing import TYPE_CHECKING, Any

from redlib.reductions import loops
from redlib.reductions.values import DICTS, MISSING, as_key, plain

if TYPE_CHECKING:
    from redlib.reductions.base import BuiltIn

_Table = dict[Any, Any]
_Step = Callable[[Any, list[Any]], Any]
_Tickets = tuple[Iterator[Any], Iterator[Any]]

_SLICE = 8192
_FEW_MAPS = 8
"""Below this, a list for each key is too short to pay for itself."""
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

    A batch is opened only once the state has taken a value of that kind under those keys. So a
    value that finds its batch is known to be good, and appending it is all that `add` need do.
    """

    tickets: _Tickets
    """Yield `batches` and `batches[float]`, once for each value that there is room for.

    That is the cheapest way to count. Floats cost the most to fold, so they skip a look-up.
    """

    def __init__(self, reduction: BuiltIn[Any, Any, Any], state: Any = MISSING) -> None:
        self.reduction = reduction
        self.depth, self.leaf = reduction.levels()
        self.state = reduction.start() if state is MISSING else state
        self._shape = loops.Shape.of(self.depth, self.leaf)
        self.add: Callable[[Tally, Any], None] = _add_first
        """`tally.add(tally, value)` adds one value. A method would cost one more call."""
        self.close_batches()

    def close_batches(self) -> None:
        """Forget the batches, which must be empty, and issue tickets for new ones."""
        self.batches: dict[Any, Any] = {}
        if self.depth and self.leaf.can_batch(float):
            self.batches[float] = {}
        self._conversions: dict[Any, type] = {}
        self._opened = 0
        self._issue_tickets()

    def make_room(self) -> _Tickets:
        """Fold the waiting values, and return new tickets. Only the owner's thread may call it."""
        self.settled()
        self._issue_tickets()
        return self.tickets

    def open_batch(self, kind: Any, keys: tuple[Any, ...], value: Any) -> None:
        """Open a batch, if there can be one, for more values like one that the state just took."""
        if kind not in self.batches and not self.leaf.can_batch(kind):
            if type(value := plain(value)) not in self.leaf.batch_types:
                return
            # A NumPy scalar waits as it is, and is converted later.
            self._conversions[kind] = type(value)
        holder, name = self.batches, kind
        for key in keys:
            holder, name = holder.setdefault(name, {}), key if type(key) is str else as_key(key)
        if name not in holder:
            holder[name] = []
            self._opened += 1

    def add_mapped(
        self,
        mapper: Callable[[Any], Any],
        records: Iterable[Any],
        values_in: Callable[[Any], Iterable[Any]] | None,
    ) -> None:
        """See `Accumulator.add_mapped`."""
        feed = loops.RETURNED if values_in else loops.YIELDED
        loops.bulk_adder(self._shape, feed, True)(self, records, mapper, values_in)

    def add_all(self, values: Iterable[Any], atomic: bool = True) -> None:
        """Add each value. Unless `atomic`, an error may leave a map half added, and draw more."""
        leaf, loop = self.leaf, loops.bulk_adder(self._shape, loops.GIVEN, atomic)
        late = leaf.checks_late and not atomic
        if self.depth == 1 and late and not 0 < length_hint(values) < _FEW_MAPS:
            values = self._add_leading_maps(iter(values))
        if self.depth or not (late or is_flat(values)):
            loop(self, values)
            return
        for piece in pieces(values):
            kind = type(piece[0])
            if kind not in leaf.batch_types:
                loop(self, piece)
            elif late:
                self.state = leaf.add_unchecked(self.state, piece)
            elif countOf(map(type, piece), kind) == len(piece):
                leaf.check(self.state, piece[0])
                self.state = leaf.add_batch(self.state, piece)
            else:
                loop(self, piece)

    def _add_leading_maps(self, values: Iterator[Any]) -> Iterable[Any]:
        """Add dicts for as long as they come and have few keys, and return the other values.

        Their values are gathered by key with no check at all, and checked as they are folded.
        """
        waiting: defaultdict[Any, list[Any]] = defaultdict(list)
        rest: Iterable[Any] = ()
        stride, gathered = _STRIDE, 0
        for item in values:
            if type(item) is not dict and type(item) not in DICTS:
                rest = chain([item], values)
                break
            stride -= len(item)
            if stride < 0:
                if len(waiting) + len(item) > _FEW_KEYS:
                    rest = chain([item], values)
                    break
                stride, gathered = _STRIDE, gathered + _STRIDE - stride
                if gathered > room_for(len(waiting)):
                    self.reduction.add_unchecked(self.state, waiting)
                    waiting.clear()
                    gathered = 0
            for key, value in item.items():
                waiting[key].append(value)
        self.reduction.add_unchecked(self.state, waiting)
        return rest

    def settled(self, by_owner: bool = True) -> Any:
        """The state, with every waiting value folded in.

        Unless `by_owner`, the owner's thread may be about to append to a batch. So the list stays
        in place, and only the values taken are removed from it.
        """
        for kind in _occupied(self.batches):
            step = self.leaf.add_batch
            if convert := self._conversions.get(kind):
                step = partial(_add_converted, step, convert)
            if self.depth:
                self._fold(self.state, self.batches[kind], self.depth, step, by_owner)
            else:
                self.state = _folded(self.state, self.batches, kind, step, by_owner)
        return self.state

    def _fold(
        self, table: _Table, batches: _Table, depth: int, step: _Step, by_owner: bool
    ) -> None:
        start = self.leaf.start
        for key in _occupied(batches):
            if depth == 1:
                held = table[key] if key in table else start()
                table[key] = _folded(held, batches, key, step, by_owner)
            elif key in table or _holds_values(batches[key], depth - 1):
                self._fold(table.setdefault(key, {}), batches[key], depth - 1, step, by_owner)

    def _issue_tickets(self) -> None:
        room = room_for(self._opened)
        self.tickets = repeat(self.batches, room), repeat(self.batches.get(float), room)


def _add_first(tally: Tally, value: Any) -> None:
    """Compile `add` only for a tally that uses it."""
    tally.add = loops.single_adder(tally._shape)
    tally.add(tally, value)


def _occupied(holder: _Table) -> list[Any]:
    return list(compress(holder, holder.values()))


def _holds_values(batches: _Table, depth: int) -> bool:
    if depth == 1:
        return any(batches.values())
    return any(_holds_values(inner, depth - 1) for inner in batches.values())


def _folded(state: Any, holder: _Table, name: Any, step: _Step, by_owner: bool) -> Any:
    """`state`, with the values taken out of the batch `holder[name]`."""
    values = holder[name]
    if by_owner:
        holder[name] = []
    else:
        values = values[:]
        del holder[name][: len(values)]
    try:
        return step(state, values) if values else state  # A signal handler may have read them.
    except BaseException:  # Such as Ctrl-C, after which the caller may well ask for the result.
        holder[name] += values
        raise


def _add_converted(step: _Step, convert: type, state: Any, values: list[Any]) -> Any:
    return step(state, list(map(convert, values)))


def pieces(values: Any) -> Iterator[list[Any]]:
    """`values` in lists of limited length."""
    if is_flat(values):
        for start in range(0, len(values), _SLICE):
            piece = values[start : start + _SLICE]
            if type(piece) is not list:
                piece = piece.tolist() if hasattr(piece, "tolist") else list(piece)
            yield piece
    else:
        remaining = iter(values)
        while piece := list(islice(remaining, _SLICE)):
            yield piece


def is_flat(values: Any) -> bool:
    """Whether `values` can be cut into slices of Python values, with no code run to draw them."""
    if type(values) in (list, tuple, range, array):
        return True
    return (
        type(values) is getattr(sys.modules.get("numpy"), "ndarray", None)
        and values.ndim == 1
        and values.dtype.kind in "biuf"
    )
