"""The expressions and statements of the IR: structured code over typed variables.

Variables are not declared; a printer finds their scope. Arguments are worked out from left to
right, and `select` works out only the side that it takes.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from redlib.compiler.errors import CompileError, Location
from redlib.compiler.ir.operations import OPERATIONS, Effect
from redlib.compiler.ir.types import Type


class Expr:
    type: Type


@dataclass(eq=False)
class Const(Expr):
    """An int, float, bool, str or None."""

    value: Any
    type: Type

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Const) and (repr(self.value), self.type) == (
            repr(other.value),
            other.type,
        )


@dataclass(eq=False)
class Var(Expr):
    """A variable. A `temporary` one has no name in the source, and tidying may remove it."""

    name: str
    type: Type
    temporary: bool = False


@dataclass(eq=False)
class Captured(Expr):
    """A value that is given to the program as data when it starts."""

    name: str
    type: Type
    value: Any


@dataclass
class Call(Expr):
    """One of `OPERATIONS`."""

    op: str
    args: tuple[Expr, ...]
    type: Type


@dataclass(eq=False)
class Label:
    name: str


class Stmt:
    def expressions(self) -> tuple[Expr, ...]:
        """What is worked out, once, before any of `blocks`."""
        return (self.value,) if isinstance(self, Headed) else ()

    def blocks(self) -> tuple[list[Stmt], ...]:
        return ()


class Headed(Stmt):
    """A statement that starts by working out a value."""

    value: Expr


@dataclass(eq=False)
class Assign(Headed):
    target: Var
    value: Expr


@dataclass(eq=False)
class Do(Headed):
    value: Expr


@dataclass(eq=False)
class Emit(Headed):
    """Yields a `pair` of a key and a value, a set's one `member`, a `row`, or any other value."""

    value: Expr
    location: Location | None = None


@dataclass(eq=False)
class If(Headed):
    value: Expr
    then: list[Stmt]
    otherwise: list[Stmt] = field(default_factory=list)

    def blocks(self) -> tuple[list[Stmt], ...]:
        return self.then, self.otherwise


@dataclass(eq=False)
class Block(Stmt):
    """Statements that a `Break` of its label leaves."""

    label: Label
    body: list[Stmt]

    def blocks(self) -> tuple[list[Stmt], ...]:
        return (self.body,)


@dataclass(eq=False)
class Loop(Block):
    """A block that repeats until it is left."""


@dataclass(eq=False)
class For(Loop, Headed):
    """A loop whose `index` counts from 0 to just below `value`.

    It is `bounded` if that count is the length of something in memory.
    """

    index: Var
    value: Expr
    bounded: bool = True


@dataclass(eq=False)
class Break(Stmt):
    label: Label


@dataclass(eq=False)
class Continue(Stmt):
    label: Label


@dataclass(eq=False)
class HandBack(Stmt):
    """Leaves the record to the reference implementation."""


@dataclass(eq=False)
class Throw(Stmt):
    """Raises one of `EXCEPTIONS`."""

    exception: type[Exception]


@dataclass(eq=False)
class Try(Stmt):
    """Each handler takes some of `EXCEPTIONS`."""

    body: list[Stmt]
    handlers: list[tuple[tuple[type[Exception], ...], list[Stmt]]]

    def blocks(self) -> tuple[list[Stmt], ...]:
        return self.body, *(block for _, block in self.handlers)


EXCEPTIONS: tuple[type[Exception], ...] = (
    ValueError,
    IndexError,
    KeyError,
    ZeroDivisionError,
    TypeError,
    AttributeError,
)


@dataclass(eq=False)
class Refuse(Stmt):
    """Stands for code that did not compile. A printer never sees one."""

    error: CompileError


@dataclass
class Module:
    """A mapper: `body` runs once for each `record`."""

    name: str
    record: Var
    body: list[Stmt]
    places: dict[str, Location | None] = field(default_factory=dict)
    """Where each of `LIBM` is first used."""

    def captured(self) -> list[Captured]:
        found = (node for node in expressions_in(self.body) if isinstance(node, Captured))
        return list(dict.fromkeys(found))


def walk(block: Iterable[Stmt]) -> Iterator[Stmt]:
    """Every statement in a block, at any depth, in the order of the source."""
    pending = list(block)[::-1]
    while pending:
        statement = pending.pop()
        yield statement
        for inner in reversed(statement.blocks()):
            pending += reversed(inner)


def subexpressions(expr: Expr) -> Iterator[Expr]:
    """An expression and all that is in it, in the order in which they are worked out."""
    if isinstance(expr, Call):
        for arg in expr.args:
            yield from subexpressions(arg)
    yield expr


def expressions_in(block: Iterable[Stmt]) -> Iterator[Expr]:
    for statement in walk(block):
        if isinstance(statement, Headed):
            yield from subexpressions(statement.value)


def effect_of(expr: Expr) -> Effect:
    if not isinstance(expr, Call):
        return Effect.PURE
    return max([OPERATIONS[expr.op].effect, *map(effect_of, expr.args)])


def may_fail(block: Iterable[Stmt]) -> bool:
    """Whether Python might raise somewhere in a block."""
    return any(
        isinstance(statement, Throw | HandBack)
        or (isinstance(statement, Headed) and effect_of(statement.value) >= Effect.FAILS)
        for statement in walk(block)
    )
