"""Where a printer declares each variable."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from redlib.compiler.ir.nodes import Assign, For, Headed, If, Loop, Stmt, Var, subexpressions


class _Step(NamedTuple):
    """One level of the way to a statement: a block, and the statement in it."""

    block: int
    statement: Stmt


def declarations(body: list[Stmt], given: Var) -> dict[Stmt, list[Var]]:
    """The variables to declare at each statement: in it if it assigns them, else just before."""
    ways: dict[Var, list[_Step]] = {}
    counters = {given}

    def visit(block: list[Stmt], outer: list[_Step]) -> None:
        for statement in block:
            way = [*outer, _Step(id(block), statement)]
            if isinstance(statement, For):
                counters.add(statement.index)
            for variable in mentioned(statement):
                first = ways.setdefault(variable, way)
                shared = sum(a.block == b.block for a, b in zip(first, way, strict=False))
                ways[variable] = first[:shared]
            for inner in statement.blocks():
                visit(inner, way)

    visit(body, [])
    declared = defaultdict(list)
    for variable, way in ways.items():
        if variable not in counters:
            first = way[-1].statement
            if not _sets(first, variable):
                # It may carry a value from one turn of a loop to the next.
                first = next((s for _, s in way if isinstance(s, Loop)), first)
            declared[first].append(variable)
    return declared


def mentioned(statement: Stmt) -> list[Var]:
    read = subexpressions(statement.value) if isinstance(statement, Headed) else ()
    written = [statement.target] if isinstance(statement, Assign) else []
    return [node for node in read if isinstance(node, Var)] + written


def _sets(statement: Stmt, variable: Var) -> bool:
    """Whether a statement is sure to assign a variable before it is read."""
    if isinstance(statement, Assign):
        return statement.target is variable and mentioned(statement).count(variable) == 1
    return variable.temporary and isinstance(statement, If)
