"""Writes IR, one operation to a statement."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

from redlib.compiler.ir.nodes import Assign, Call, Const, Do, Expr, HandBack, Stmt, Var
from redlib.compiler.ir.operations import OPERATIONS
from redlib.compiler.ir.types import (
    NONE,
    NOTHING,
    OUTSIDE,
    Origins,
    Scalar,
    Sequence,
    Table,
    Type,
    join,
    kind,
)
from redlib.compiler.python.values import Mixed, UnsupportedError, Value

MAX_STATEMENTS = 50_000
"""The most that are written for one mapper, counting those that are written again."""


class DeadEnd(Exception):
    """Control does not go on from here."""


class Restart(Exception):
    """A `Facts` has changed, so the mapper must be gone through again."""


class TooLargeError(Exception):
    """More than `MAX_STATEMENTS` have been written."""


@dataclass
class Facts:
    """What later code has shown about earlier code. Types only grow, so restarts come to an end."""

    examples: Collection[Any]
    has_python: bool
    record: Type | None = None
    documents: dict[Hashable, Type] = field(default_factory=dict)
    """The type of the JSON that is loaded at each place."""
    containers: dict[Hashable, Type] = field(default_factory=dict)
    """The type of the container made at each origin."""
    tables: set[Hashable] = field(default_factory=set)
    """The dict displays and mappings of the record that are used as whole dicts."""
    conditions: set[Hashable] = field(default_factory=set)
    """The uses of `and` and `or` whose operands have no one type."""
    exhaustive: set[Hashable] = field(default_factory=set)
    """The uses of `any` that may not stop early."""
    captured: dict[Hashable, tuple[object, Value]] = field(default_factory=dict)
    fixes_flags: bool = False
    """Whether captured bools count as constants, so that the code that they skip is not read."""
    statements: int = 0


class Builder:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.block: list[Stmt] = []
        self.site: tuple[Hashable, ...] = ()
        """The expression being compiled, and the calls that led to it."""
        self.sealed: Origins = frozenset()
        """Containers that may not change here, since the order of the changes would be a set's."""

    def emit(self, statement: Stmt) -> None:
        self.facts.statements += 1
        if self.facts.statements > MAX_STATEMENTS:
            raise TooLargeError
        self.block.append(statement)

    def call(self, op: str, *args: Expr, type: Type | None = None) -> Expr:
        """Run an operation. `type` is needed where its signature does not give the result's."""
        type = type or Scalar(OPERATIONS[op].result)
        if kind(type) == "void":
            self.emit(Do(Call(op, args, type)))
            return Const(None, NONE)
        return self.hold(Call(op, args, type))

    def hold(self, expr: Expr) -> Expr:
        """The value that an expression has now, whatever is assigned later."""
        if isinstance(expr, Call) or (isinstance(expr, Var) and not expr.temporary):
            temporary = Var("t", expr.type, temporary=True)
            self.emit(Assign(temporary, expr))
            return temporary
        return expr

    def load(self, expr: Expr) -> Value:
        """The value for something that was taken out of a container."""
        if expr.type == NOTHING:
            self.hand_back()
        if isinstance(expr.type, Scalar) and expr.type.name == "number":
            value = self.call("number.value", expr, type=Scalar("float", expr.type.numpy))
            return Mixed(value, self.call("number.is_int", expr))
        return Const(None, NONE) if expr.type == NONE else expr

    def hand_back(self) -> NoReturn:
        self.emit(HandBack())
        raise DeadEnd

    def nested(self, write: Callable[[], object], into: list[Stmt] | None = None) -> list[Stmt]:
        """The statements that a function writes."""
        outer, site = self.block, self.site
        inner = self.block = [] if into is None else into
        try:
            write()
        except DeadEnd:
            pass
        finally:
            self.block, self.site = outer, site
        return inner

    def made_here(self, type: Sequence | Table) -> Type:
        """The type to give a new container, given what it is later made to hold."""
        origin = self.site, kind(type)
        self.sealed -= {origin}
        own = replace(type, origins=frozenset([origin]))
        return self._learn(origin, own)

    def widen(self, origins: Origins, type: Sequence | Table) -> bool:
        """Have the containers from some origins made with a wider type. True if that is news."""
        before = [self.facts.containers[origin] for origin in origins]
        after = [self._learn(o, replace(type, origins=frozenset([o]))) for o in origins]
        return before != after

    def change(self, container: Expr, wanted: Sequence | Table) -> None:
        """Make sure that a container may be changed to hold what `wanted` holds."""
        if OUTSIDE in wanted.origins:
            raise UnsupportedError(
                "a compiled mapper cannot change its record or a value that it captured; "
                "yield what you want to keep, or change a copy"
            )
        if wanted.origins & self.sealed:
            raise UnsupportedError(
                "this change depends on the order of a set; loop over sorted(...) of it"
            )
        assert isinstance(container.type, Sequence | Table)
        if self.widen(wanted.origins, wanted) or join(container.type, wanted) != container.type:
            raise Restart

    def need_table(self, origins: Origins) -> NoReturn:
        self.facts.tables |= origins
        self.facts.record = None
        self.facts.documents.clear()
        self.facts.containers.clear()
        raise Restart

    def _learn(self, origin: Hashable, type: Type) -> Type:
        known = self.facts.containers.get(origin, NOTHING)
        joined = join(known, type)
        if joined is None:
            raise UnsupportedError(
                f"this would be both {known} and {type}; keep values of unlike types in a tuple"
            )
        self.facts.containers[origin] = joined
        return joined
