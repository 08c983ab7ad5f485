"""Raising and catching the exceptions that compiled code knows."""

from __future__ import annotations

import ast
import logging
import warnings
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from redlib.compiler.ir.nodes import EXCEPTIONS, Stmt, Try
from redlib.compiler.python.flow import Meeting
from redlib.compiler.python.values import (
    Items,
    Known,
    UnsupportedError,
    Unusable,
    Value,
    const,
    kind_of,
)

if TYPE_CHECKING:
    from redlib.compiler.python.syntax.statements import Statements

_CAUGHT = Unusable("compiled code cannot look at an exception; leave out the 'as'")
_HARMLESS = {"str", "repr", "len", "type", "format", "strip", "rstrip"}
_ALWAYS_PRINTABLE = ("text", "int", "float", "number", "bool", "none")


class Clause(NamedTuple):
    """An `except`. With None for its classes, it takes them all."""

    classes: list[ast.expr] | None
    name: str | None
    body: list[ast.stmt]


def throw(visitor: Statements, node: ast.Raise) -> None:
    """Python raises whatever no compiled handler could take."""
    flow = visitor.flow
    match node.exc:
        case ast.Call(ast.Name() as cls, args, []):
            parts = [p for a in args for p in (a.values if isinstance(a, ast.JoinedStr) else [a])]
        case ast.Name() as cls:
            parts = []
        case _:
            flow.hand_back()
    if flow.handlers and node.cause is None and all(_cannot_fail(visitor, p) for p in parts):
        known = visitor.value(cls)
        if isinstance(known, Known) and known.value in EXCEPTIONS:
            flow.throw(known.value)
    flow.hand_back()


def _cannot_fail(visitor: Statements, part: ast.expr) -> bool:
    """Whether part of a message, which compiled code never makes, is sure to have no effect."""
    match part:
        case (ast.Name() as name) | ast.FormattedValue(ast.Name() as name, _, None):
            return kind_of(visitor.value(name)) in _ALWAYS_PRINTABLE
    return isinstance(part, ast.Constant)


def attempt(
    visitor: Statements, body: list[ast.stmt], clauses: list[Clause], otherwise: list[ast.stmt]
) -> None:
    flow = visitor.flow

    def write(end: Meeting) -> None:
        caught, passed = flow.meeting("caught"), flow.meeting("passed")
        flow.handlers.append(caught)
        try:
            block = flow.leading_to(passed, partial(visitor.run, body))
        finally:
            flow.handlers.pop()
        flow.emit(Try(block, _handlers(visitor, clauses, caught, end)))
        flow.settle(passed)
        visitor.run(otherwise)

    flow.region("attempt", write)


def _handlers(
    visitor: Statements, clauses: list[Clause], caught: Meeting, end: Meeting
) -> list[tuple[tuple[type[Exception], ...], list[Stmt]]]:
    flow = visitor.flow
    if not flow.is_reached(caught):
        return []
    flow.settle(caught)
    env, left, handlers = flow.env, list(EXCEPTIONS), []

    def write(clause: Clause) -> None:
        if clause.name:
            flow.bind(visitor.scope.key(clause.name), _CAUGHT)
        for statement in clause.body:
            if flow.facts.has_python and _is_report(visitor, statement):
                # The rest is still compiled, or it could change captured data unseen.
                flow.call("require", const(False))
            else:
                visitor.run([statement])
        flow.jump(end)

    for clause in clauses:
        flow.env = dict(env)
        given = clause.classes
        classes = (Exception,) if given is None else _classes(list(map(visitor.value, given)))
        if taken := tuple(each for each in left if issubclass(each, classes)):
            left = [each for each in left if each not in taken]
            handlers.append((taken, flow.nested(partial(write, clause))))
    return handlers


def _is_report(visitor: Statements, statement: ast.stmt) -> bool:
    """Whether a statement only prints or logs, which Python can do for the odd record."""
    match statement:
        case ast.Expr(ast.Call(ast.Name() as owner) | ast.Call(ast.Attribute(ast.Name() as owner))):
            known = visitor.value(owner)
        case _:
            return False
    calls = [node.func for node in ast.walk(statement) if isinstance(node, ast.Call)]
    names = {getattr(each, "id", None) or getattr(each, "attr", None) for each in calls[1:]}
    reports = isinstance(known, Known) and (
        isinstance(known.value, logging.Logger)
        or any(known.value is each for each in (print, logging, warnings))
    )
    return reports and names <= _HARMLESS


def _classes(values: list[Value]) -> tuple[type, ...]:
    options = [v for each in values for v in (each.values if isinstance(each, Items) else [each])]
    known = [option.value for option in options if isinstance(option, Known)]
    classes = tuple(c for c in known if isinstance(c, type) and issubclass(c, BaseException))
    if len(classes) < len(options):
        raise UnsupportedError("'except' takes classes of exception")
    return classes
