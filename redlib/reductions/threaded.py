"""One part of a reduction for each thread: the machinery of `Reducible`.

A part's owner appends to its open batches with no lock. All else that touches the part takes the
part's lock, which only the owner and readers want. Readers, and a thread's first call, take the
list's lock before any part's. The locks are re-entrant so that a signal handler cannot deadlock.
"""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NamedTuple

from redlib.reductions import loops
from redlib.reductions.accumulator import one_value
from redlib.reductions.base import BuiltIn
from redlib.reductions.tally import Tally
from redlib.reductions.values import MISSING, same

# A fixed number of parameters makes the call a fifth cheaper than `*items` does. `local.batches`
# and `local.floats` are the tickets of the thread's tally.
_ADD = """
def add({parameters}):
    {gather}
    try:
        {usual}
        next(local.batches)[kind_of(value)]{path}.append(value)
        return
    except StopIteration:
        settle()
    except (AttributeError, KeyError, TypeError):
        pass
    if value is MISSING:
        add_items(*[key for key in ({keys}) if key is not MISSING])
    else:
        add_under(({keys}), value)
"""

_FLOATS = "if type(value) is float: next(local.floats){path}.append(value); return"


class Variable(NamedTuple):
    """A thread's variable. One object, so that a reader sees both fields of the same moment."""

    value: Any
    initial: Any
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
        self.drained = False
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
        self.drained = True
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
        self._reduction = reduction
        self._local = threading.local()
        self.reset()
        _ALL.add(self)

    def reset(self) -> None:
        """Forget everything. No other thread may be running, as in a forked child."""
        self._lock = threading.RLock()
        self._living: dict[Part, None] = {}
        self._ended: list[Part] = []
        self._dead: list[Part] = []
        self._handed_out = False
        self._local.__dict__.clear()

    def own(self) -> Part:
        """The calling thread's part."""
        local = self._local
        part: Part | None = getattr(local, "part", None)
        if part is None:
            part, local.life = Part(self._reduction), _Life()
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
            self._renew(part.tally)
        return part

    def hand_out(self, part: Part, variable: Variable) -> Any:
        """Give a part its variable, and return the value."""
        if not self._handed_out:
            with self._lock:
                self._handed_out = True
        part.variable = variable
        return variable.value

    def adder(self) -> Callable[..., None]:
        """The function behind `Reducible.add`."""
        depth, leaf = self._reduction.levels()
        if depth > loops.MAX_DEPTH or not loops.has_batches(leaf):
            return self._add_items
        keys, path = loops.key_names(depth), loops.key_path(depth)
        later = [f"key{level}=MISSING" for level in range(2, depth + 1)]
        parameters = ", ".join(["key1", *later, "value=MISSING", "/"])
        source = _ADD.format(
            parameters=parameters if depth else "value, /, *more",
            gather="" if depth else "if more: value = value, *more",
            usual=_FLOATS.format(path=path) if depth and float in leaf.batch_types else "",
            keys=keys,
            path=path,
        )
        add: Callable[..., None] = loops.define(
            "add",
            source,
            local=self._local,
            kind_of=leaf.kind_of,
            settle=self._settle,
            add_items=self._add_items,
            add_under=self._add_under,
            MISSING=MISSING,
            next=next,
            type=type,
            float=float,
        )
        add.__qualname__ = f"Reducible({self._reduction!r}).add"
        return add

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
            state = self._reduction.start()
            for part in [*dead, *self._living]:
                locks.enter_context(part.lock)
                taken = part.take()
                undo.callback(part.put_back, taken)
                state = self._reduction.merge(state, taken)
            yield state
            undo.pop_all()

    def _merged(self, parts: Iterable[Part]) -> Any:
        state = self._reduction.start()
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
                    both = Part(self._reduction)
                    both.tally.state = self._merged(dead[-2:])
                    both.threads = dead[-2].threads + dead[-1].threads
                    dead[-2:] = [both]

    def _add_items(self, *items: Any) -> None:
        part = self.own()
        with part.lock:
            self._ready(part).add(one_value(items))
            part.added = True

    def _add_under(self, keys: tuple[Any, ...], value: Any) -> None:
        part = self.own()
        with part.lock:
            self._ready(part).add_and_open(keys, value)
            part.added = True

    def _settle(self) -> None:
        part = self.own()
        with part.lock:
            part.tally.settled()
            self._renew(part.tally)

    def _ready(self, part: Part) -> Tally:
        """The tally, for its owner to add to while holding the lock."""
        if part.drained:
            # The open batches vouch for values by a state that is gone. Only the owner may close
            # them, since only it knows that it is not about to append to one.
            part.tally.settled()
            part.tally.close_batches()
            self._renew(part.tally)
            part.drained = False
        return part.tally

    def _renew(self, tally: Tally) -> None:
        self._local.batches, self._local.floats = tally.tickets


_ALL: weakref.WeakSet[Parts] = weakref.WeakSet()


def _reset_all() -> None:
    for parts in _ALL:
        parts.reset()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_all)
