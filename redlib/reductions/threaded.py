"""One part of a reduction for each thread: the machinery of `Reducible`.

A part's owner appends to its open batches with no lock. All else that touches the part takes the
part's lock, which only the owner and readers want. Readers, and a thread's first call, take the
list's lock before any part's. The locks are re-entrant so that a signal handler cannot deadlock.
"""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from redlib.reductions.accumulator import one_value
from redlib.reductions.base import BuiltIn
from redlib.reductions.tally import Tally
from redlib.reductions.values import MISSING, same


class Variable:
    """A thread's variable. One object, so that a reader sees both fields of the same moment."""

    def __init__(self, value: Any, initial: Any = MISSING) -> None:
        self.value = value
        self.initial = initial
        """What `value` is a copy of; MISSING once it has been set."""

    def counts(self) -> bool:
        """Whether the thread has made it a value, by setting or changing it."""
        return self.initial is MISSING or not same(self.value, self.initial)


class Part:
    """What one thread has given: values from `add`, and a variable from `get` or `set`."""

    def __init__(self, reduction: BuiltIn[Any, Any, Any]) -> None:
        self.lock = threading.RLock()
        self.tally = Tally(reduction)
        self.added = False
        self.ready = False
        """Whether the owner has prepared it since it was made or drained."""
        self.variable: Variable | None = None
        self.watch: object = None
        self.threads = 1

    def merged_into(self, state: Any) -> Any:
        """`state`, with this part's values."""
        reduction, variable = self.tally.reduction, self.variable
        if variable is not None and variable.counts():
            state = reduction.merge(state, reduction.lift(variable.value, strict=True))
        with self.lock:
            return reduction.merge(state, self.tally.settled(by_owner=False))

    def take(self) -> Any:
        """The state, leaving an empty one. The caller holds the lock."""
        state = self.tally.settled(by_owner=False)
        self.tally.state = self.tally.reduction.start()
        self.ready = False
        return state

    def put_back(self, state: Any) -> None:
        """Undo `take`, before the lock is released."""
        tally = self.tally
        since, tally.state = tally.state, state
        if not same(since, tally.reduction.start()):  # A signal handler has added to it.
            tally.state = tally.reduction.merge(state, since)


class _Life:
    """Held only by a thread's local storage, so it is freed when the thread ends."""


class Parts:
    """The parts of all threads. Those of dead threads are folded together."""

    def __init__(self, reduction: BuiltIn[Any, Any, Any]) -> None:
        self.reduction = reduction
        self.local = threading.local()
        self.reset()
        _ALL.add(self)

    def reset(self) -> None:
        """Forget everything. No other thread may be running, as in a forked child."""
        self._lock = threading.RLock()
        self._living: dict[Part, None] = {}
        self._ended: list[Part] = []
        self._dead: list[Part] = []
        self._handed_out = False
        self.local.__dict__.clear()

    def own(self) -> Part:
        """The calling thread's part."""
        local = self.local
        part: Part | None = getattr(local, "part", None)
        if part is None:
            part, local.life = Part(self.reduction), _Life()
            ended, weak_part = self._ended, weakref.ref(part)

            def end(_: object) -> None:
                # This runs wherever the thread's storage is freed, so it takes no lock.
                if (ending := weak_part()) is not None:
                    ended.append(ending)

            part.watch = weakref.ref(local.life, end)
            with self._lock:
                self._retire()
                self._living[part] = None
            local.part = part
        return part

    def hand_out(self, part: Part, variable: Variable) -> Any:
        """Give a part its variable, and return the value."""
        if not self._handed_out:
            with self._lock:
                self._handed_out = True
        part.variable = variable
        return variable.value

    def add(self, *items: Any) -> None:
        """`Reducible.add`, for any arguments."""
        part = self.own()
        with part.lock:
            self.prepare(part)
            part.tally.add(part.tally, one_value(items))
            part.added = True

    def add_piece(self, values: list[Any]) -> None:
        """Add a short list of values, taking the lock once."""
        part = self.own()
        with part.lock:
            self.prepare(part)
            part.added = True
            part.tally.add_all(values)

    def prepare(self, part: Part) -> None:
        """Make a part ready for its owner, who holds the lock, to add to."""
        if part.ready:
            return
        # After a drain, the open batches vouch for values by a state that is gone. Only the owner
        # may close them, since only it knows that it is not about to append to one.
        part.tally.settled()
        part.tally.close_batches()
        self.local.batches, self.local.floats = part.tally.tickets
        part.ready = True

    def make_room(self) -> None:
        """Fold the calling thread's waiting values."""
        part = self.own()
        with part.lock:
            self.local.batches, self.local.floats = part.tally.make_room()

    def read(self) -> Any:
        """A new state with every value."""
        with self._lock:
            self._retire()
            return self._merged([*self._dead, *self._living])

    @contextmanager
    def draining(self) -> Iterator[Any]:
        """A new state with every value, leaving none. On any error, all stay where they were."""
        with self._lock, ExitStack() as locks, ExitStack() as undo:
            if self._handed_out:
                raise RuntimeError(
                    "drain() cannot take the variables that get() and set() gave to threads; "
                    "use reduce(), or only add()"
                )
            self._retire()
            dead, self._dead = self._dead, []
            undo.callback(self._dead.extend, dead)
            state = self.reduction.start()
            for part in [*dead, *self._living]:
                locks.enter_context(part.lock)
                taken = part.take()
                undo.callback(part.put_back, taken)
                state = self.reduction.merge(state, taken)
            yield state
            undo.pop_all()

    def _merged(self, parts: Iterable[Part]) -> Any:
        state = self.reduction.start()
        for part in parts:
            state = part.merged_into(state)
        return state

    def _retire(self) -> None:
        """Fold dead threads' parts together.

        A merge that fails may spoil its first state, so two parts are always merged into a new
        one. Pairing parts of equal weight, as a binary counter carries, keeps that copying cheap.
        """
        dead = self._dead
        while self._ended:
            dead.append(self._ended.pop())
            del self._living[dead[-1]]
            # A failure is for readers to meet, not for whichever new thread happens to be here.
            with suppress(Exception):
                while len(dead) > 1 and dead[-2].threads <= dead[-1].threads:
                    both = Part(self.reduction)
                    both.tally.state = self._merged(dead[-2:])
                    both.threads = dead[-2].threads + dead[-1].threads
                    dead[-2:] = [both]


_ALL: weakref.WeakSet[Parts] = weakref.WeakSet()


def _reset_all() -> None:
    for parts in _ALL:
        parts.reset()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_all)
