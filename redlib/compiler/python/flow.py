"""Follows what each variable holds through branches, loops and handlers.

A name has an IR variable for each type that it takes. Where paths meet, each path first moves its
value to the variable of the type that holds them all.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import NamedTuple, NoReturn

from redlib.compiler.errors import Location
from redlib.compiler.ir import nodes
from redlib.compiler.ir.nodes import Assign, Block, Break, Const, Expr, Label, Stmt, Var
from redlib.compiler.ir.operations import LIBM, OPERATIONS, Effect
from redlib.compiler.ir.types import BOOL, INT, NONE, Optional, Tuple, Type, join_all
from redlib.compiler.python.builder import DeadEnd, Facts
from redlib.compiler.python.conversions import held, present
from redlib.compiler.python.values import (
    Entry,
    UnsupportedError,
    Unusable,
    Value,
    const,
    describe,
    type_of,
)
from redlib.compiler.python.variables import RESULT, Key, Variables


class Binding(NamedTuple):
    value: Value
    flag: Var | None = None
    """Says at run time whether the variable is bound, where that is in doubt."""


Env = dict[Key, Binding]


@dataclass(eq=False)
class Meeting:
    """A place where paths meet. Scopes from `horizon` on do not outlive it."""

    label: Label
    horizon: int


class _Path(NamedTuple):
    meeting: Meeting
    env: Env
    moves: list[Stmt]


class Flow(Variables, ABC):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self.env: Env = {}
        self.handlers: list[Meeting] = []
        self.callers: tuple[object, ...] = ()
        """The functions that are being inlined."""
        self.place: Callable[[], Location | None] = lambda: None
        """Where in the user's source the compiler is."""
        self.in_prelude = False
        self.places: dict[str, Location | None] = {}
        self.unordered_loops = 0
        """How many loops over a set have been written."""
        self.unordered_depth = 0
        """How many of those the compiler is inside."""
        self.fallible_unordered_loops = 0
        """How many of them have a body in which Python might raise."""
        self.unrolls_names = False
        """Whether loops over short captured lists of text are written out, to index the record."""
        self._scopes = count()
        self._paths: list[_Path] = []

    @abstractmethod
    def invoke(self, function: object, /, *args: Value, **keywords: Value) -> Value:
        """Call a function, given as a value or as a Python function."""

    def new_scope(self) -> int:
        return next(self._scopes)

    def close_scope(self, scope: int) -> None:
        self.env = {key: binding for key, binding in self.env.items() if key.scope != scope}

    def call(self, op: str, *args: Expr, type: Type | None = None) -> Expr:
        if op in LIBM:
            self.places.setdefault(op, self.place())
        if OPERATIONS[op].effect >= Effect.RAISES:
            for handler in self.handlers:
                self.arrive(handler)
        return super().call(op, *args, type=type)

    def read(self, key: Key) -> Value:
        if key not in self.env:
            self.hand_back()
        value, flag = self.env[key]
        if isinstance(value, Unusable):
            raise UnsupportedError(value.reason)
        if flag:
            self.call("require", flag)
        return value

    def bind(self, key: Key, value: Value) -> None:
        """Let a name stand for a value that does not change while it is in scope."""
        self.env[key] = Binding(value)

    def assign(self, key: Key, value: Value) -> None:
        value = value if isinstance(value, Expr) else held(self, value)
        self.bind(key, self._copy(key, value, (type_of(value),)))

    def meeting(self, name: str) -> Meeting:
        return Meeting(Label(name), self.new_scope())

    def arrive(self, meeting: Meeting) -> None:
        moves = Block(Label("moves"), [])
        self.emit(moves)
        self._paths.append(_Path(meeting, dict(self.env), moves.body))

    def jump(self, meeting: Meeting) -> NoReturn:
        self.arrive(meeting)
        self.emit(Break(meeting.label))
        raise DeadEnd

    def is_reached(self, meeting: Meeting) -> bool:
        return any(path.meeting is meeting for path in self._paths)

    def settle(self, meeting: Meeting) -> None:
        """Go on from a meeting, once every path to it is written."""
        paths = self._take_paths(meeting)
        if not paths:
            raise DeadEnd
        self.env = paths[0].env if len(paths) == 1 else self._joined(paths, meeting)
        self._move(paths, self.env)

    def region(self, name: str, write: Callable[[Meeting], object]) -> None:
        """Write code that may jump to its own end."""
        end = self.meeting(name)
        self.emit(Block(end.label, self.leading_to(end, partial(write, end))))
        self.settle(end)

    def branch(
        self, condition: Expr, then: Callable[[], object], otherwise: Callable[[], object] = tuple
    ) -> None:
        if isinstance(condition, Const):
            (then if condition.value else otherwise)()
            return
        end, env = self.meeting("end"), dict(self.env)
        first = self.leading_to(end, then)
        self.env = env
        self.emit(nodes.If(condition, first, self.leading_to(end, otherwise)))
        self.settle(end)

    def choose(
        self, condition: Expr, then: Callable[[], Value], otherwise: Callable[[], Value]
    ) -> Value:
        key = self.result_key()
        self.branch(condition, lambda: self.bind(key, then()), lambda: self.bind(key, otherwise()))
        return self.take(key)

    def result_key(self) -> Key:
        """A variable for the result of an expression."""
        return Key(self.new_scope(), RESULT)

    def take(self, key: Key) -> Value:
        value = self.read(key)
        del self.env[key]
        return value

    def loop(
        self, write: Callable[[Expr], object], turns: Expr | None = None, bounded: bool = True
    ) -> None:
        """Repeat code for ever, or for each index below `turns`.

        The code is written again until the types at its end are those at its start.
        """
        start, index = self.meeting("loop"), Var("i", INT, temporary=True)
        self.arrive(start)
        entry = self._paths.pop()
        head, earlier = entry.env, len(self._paths)
        while True:
            self.env = dict(head)
            body = self.leading_to(start, partial(write, index))
            paths = self._take_paths(start)
            joined = self._joined([_Path(start, head, []), *paths], start)
            if joined == head:
                break
            head = joined
            del self._paths[earlier:]
        self._move([entry, *paths], head)
        self.env = dict(head)
        if turns is None:
            self.emit(nodes.Loop(start.label, body))
            raise DeadEnd
        self.emit(nodes.For(start.label, body, index, turns, bounded))

    def throw(self, exception: type[Exception]) -> NoReturn:
        """Raise one of `EXCEPTIONS`."""
        for handler in self.handlers:
            self.arrive(handler)
        self.emit(nodes.Throw(exception))
        raise DeadEnd

    @contextmanager
    def without_handlers(self) -> Iterator[None]:
        """For code that cannot raise, or whose exceptions never reach the handlers."""
        handlers, self.handlers = self.handlers, []
        try:
            yield
        finally:
            self.handlers = handlers

    def shielded(self, write: Callable[[], object]) -> None:
        """Write code whose exceptions the handlers around it must not catch."""
        if not self.handlers:
            write()
            return
        end = self.meeting("end")
        with self.without_handlers():
            body = self.leading_to(end, write)
        self.emit(nodes.Try(body, [(nodes.EXCEPTIONS, [nodes.HandBack()])]))
        self.settle(end)

    def leading_to(self, end: Meeting, write: Callable[[], object]) -> list[Stmt]:
        """The statements that a function writes, which go on to a meeting."""

        def write_and_arrive() -> None:
            write()
            self.arrive(end)

        return self.nested(write_and_arrive)

    def _take_paths(self, meeting: Meeting) -> list[_Path]:
        taken = [path for path in self._paths if path.meeting is meeting]
        self._paths[:] = [path for path in self._paths if path.meeting is not meeting]
        return taken

    def _joined(self, paths: list[_Path], meeting: Meeting) -> Env:
        env: Env = {}
        for key in {key: 0 for path in paths for key in path.env if key.scope < meeting.horizon}:
            found = [path.env[key] for path in paths if key in path.env]
            value = self._join(key, [binding.value for binding in found])
            sure = len(found) == len(paths) and not any(binding.flag for binding in found)
            env[key] = Binding(value, None if sure else self._variable(key, BOOL, ("bound",)))
        return env

    def _join(self, key: Key, values: list[Value]) -> Value:
        if all(value == values[0] for value in values[1:]):
            return values[0]
        for value in values:
            if isinstance(value, Unusable):
                return value
            if isinstance(value, Entry):
                self.need_table(value.origins)
        if type := join_all(map(type_of, values)):
            return self._variables_for(key, type, (type,))
        displays = [t.origins for t in map(type_of, values) if isinstance(t, Tuple) and t.origins]
        if displays and all(describe(value).startswith("dict") for value in values):
            self.need_table(frozenset().union(*displays))
        what = "this" if key.name == RESULT else repr(key.name)
        names = " or ".join(dict.fromkeys(map(describe, values)))
        return Unusable(f"{what} ({names}) depends on the path taken; give it one type on each")

    def _move(self, paths: list[_Path], env: Env) -> None:
        for path in paths:
            self.nested(partial(self._move_from, path.env, env), into=path.moves)

    def _move_from(self, source: Env, target: Env) -> None:
        with self.without_handlers():
            for key, (value, flag) in target.items():
                had = source.get(key)
                if had and had.value != value and not isinstance(value, Unusable):
                    self._fill(value, had.value)
                if flag and not (had and had.flag):
                    self.emit(Assign(flag, const(had is not None)))


def present_or_raise(flow: Flow, value: Value, exception: type[Exception]) -> Value:
    """As `present`, for a use of None that is sure to raise what a handler may catch.

    In the prelude nothing is sure: Python's own `urlsplit(None)`, for one, does not raise.
    """
    if flow.handlers and not flow.in_prelude and isinstance(value, Expr):
        if value.type == NONE:
            flow.throw(exception)
        if isinstance(value.type, Optional):
            flow.branch(flow.call("optional.is_none", value), partial(flow.throw, exception))
    return present(flow, value)
