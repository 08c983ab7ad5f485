"""Cuts a long mapper into several methods, since HotSpot interprets any of over 8,000 bytes."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from redlib.compiler.ir.nodes import Call, Emit, For, Headed, Stmt, Var, subexpressions
from redlib.compiler.ir.scopes import mentioned

_LONGEST_METHOD = 7000
_LONGEST_PART = 2000


@dataclass(eq=False)
class Part(Stmt):
    """Statements that go in a method of their own."""

    body: list[Stmt]

    def blocks(self) -> tuple[list[Stmt], ...]:
        return (self.body,)


def split_if_long(body: list[Stmt]) -> list[Stmt]:
    return _split(body) if sum(map(_size, body)) > _LONGEST_METHOD else body


def _split(block: list[Stmt]) -> list[Stmt]:
    for statement in block:
        for inner in statement.blocks():
            inner[:] = _split(inner)
    while sum(sizes := list(map(_size, block))) > _LONGEST_PART:
        parts: list[list[Stmt]] = []
        room = 0
        for statement, size in zip(block, sizes, strict=True):
            if size > room:
                parts.append([])
                room = _LONGEST_PART
            parts[-1].append(statement)
            room -= size
        block = list(map(Part, parts))
    return block


def _size(statement: Stmt) -> int:
    """A generous guess at the bytes of a statement's code."""
    if isinstance(statement, Part):
        return 40
    nodes = list(subexpressions(statement.value)) if isinstance(statement, Headed) else []
    leaf = 20 if isinstance(statement, Emit) else 4
    own = sum(10 if isinstance(node, Call) else leaf for node in nodes)
    inner = sum(_size(each) for block in statement.blocks() for each in block)
    return own + inner + (40 if isinstance(statement, For) else 10)


def shared_variables(body: list[Stmt], declared: dict[Stmt, list[Var]], record: Var) -> list[Var]:
    """The variables that more than one method needs, which have to be fields."""
    users: dict[Var, set[Part | None]] = defaultdict(set, {record: {None}})

    def visit(block: list[Stmt], method: Part | None) -> None:
        for statement in block:
            counter = [statement.index] if isinstance(statement, For) else []
            for variable in (*declared.get(statement, ()), *mentioned(statement), *counter):
                users[variable].add(method)
            for inner in statement.blocks():
                visit(inner, statement if isinstance(statement, Part) else method)

    visit(body, None)
    return [variable for variable, methods in users.items() if len(methods) > 1]
