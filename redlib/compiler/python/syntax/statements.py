"""A method for each kind of statement, and a default that refuses."""

from __future__ import annotations

import ast
import contextlib
import sys
from functools import partial

from redlib.compiler.errors import CompileError
from redlib.compiler.ir.nodes import Refuse
from redlib.compiler.python.builder import DeadEnd
from redlib.compiler.python.captured import attribute_of
from redlib.compiler.python.conversions import held
from redlib.compiler.python.flow import Meeting
from redlib.compiler.python.iteration import iterate
from redlib.compiler.python.library import operators
from redlib.compiler.python.syntax.exceptions import Clause, attempt, throw
from redlib.compiler.python.syntax.expressions import Expressions, binary_name
from redlib.compiler.python.syntax.matching import match_pattern
from redlib.compiler.python.syntax.source import bound_names, own_nodes
from redlib.compiler.python.values import (
    Consumer,
    Known,
    UnsupportedError,
    Unusable,
    Value,
    const,
)

_INSTEAD: dict[type[ast.stmt], str] = {
    ast.Delete: "'del' is not compiled; build a new container without the item",
    ast.ClassDef: "a class cannot be defined in compiled code; use a tuple",
}


class Statements(Expressions):
    def run(self, block: list[ast.stmt]) -> None:
        for node in block:
            try:
                with self.at(node):
                    visit = getattr(self, f"_{type(node).__name__}", None)
                    if visit is None:
                        raise UnsupportedError(_INSTEAD.get(type(node), "this is not compiled"))
                    visit(node)
            except CompileError as error:
                if self.frame.function.is_prelude:
                    raise
                # A later pass of a loop may know wider types, and not meet this.
                self.flow.emit(Refuse(error))
                raise DeadEnd from None

    def _Pass(self, node: ast.stmt) -> None:
        pass

    _Global = _Pass

    def _Nonlocal(self, node: ast.Nonlocal) -> None:
        raise UnsupportedError(
            "a compiled function cannot assign to a name that lives outside it; return or yield "
            "the value"
        )

    def _Expr(self, node: ast.Expr) -> None:
        match node.value:
            case ast.Constant():
                pass
            case ast.Yield(value):
                self._consumer().take(self.value(value) if value else const(None))
            case ast.YieldFrom(value):
                iterate(self.flow, self.iterable(value), self._consumer())
            case _:
                self.value(node.value)

    def _consumer(self) -> Consumer:
        assert self.frame.consumer
        return self.frame.consumer

    def _Return(self, node: ast.Return) -> None:
        self.frame.on_return(self.value(node.value) if node.value else const(None))

    def _Assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        value = held(self.flow, value) if len(node.targets) > 1 else value
        for target in node.targets:
            self.store(target, value)

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.store(node.target, self.value(node.value))

    def _AugAssign(self, node: ast.AugAssign) -> None:
        def changed(old: Value) -> Value:
            return operators.in_place(self.flow, binary_name(node.op), old, self.value(node.value))

        if isinstance(target := node.target, ast.Subscript):
            container, index = self.value(target.value), self.value(target.slice)
            value = changed(operators.subscript(self.flow, container, index))
            operators.set_item(self.flow, container, index, value)
        else:
            self.store(target, changed(self.value(target)))

    def _FunctionDef(self, node: ast.FunctionDef) -> None:
        if node.decorator_list:
            raise UnsupportedError("define a decorated helper outside the mapper")
        self.flow.assign(self.scope.key(node.name), self.closure(node))

    def _Import(self, node: ast.Import) -> None:
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            _module(alias.name)
            self.flow.assign(self.scope.key(name), _module(alias.name if alias.asname else name))

    def _ImportFrom(self, node: ast.ImportFrom) -> None:
        module = _module("." * node.level + (node.module or ""))
        for alias in node.names:
            value = attribute_of(self.flow, module, alias.name)
            self.flow.assign(self.scope.key(alias.asname or alias.name), value)

    def _If(self, node: ast.If) -> None:
        sides = partial(self.run, node.body), partial(self.run, node.orelse)
        self.flow.branch(self.condition(node.test), *sides)

    def _Match(self, node: ast.Match) -> None:
        flow, subject = self.flow, held(self.flow, self.value(node.subject))

        def write_case(case: ast.match_case, end: Meeting, mismatch: Meeting) -> None:
            for name, value in match_pattern(self, case.pattern, subject, mismatch):
                flow.assign(self.scope.key(name), value)
            if case.guard:
                flow.branch(self.condition(case.guard), tuple, partial(flow.jump, mismatch))
            self.run(case.body)
            flow.jump(end)

        def write(end: Meeting) -> None:
            for case in node.cases:
                flow.region("case", partial(write_case, case, end))

        flow.region("match", write)

    def _Assert(self, node: ast.Assert) -> None:
        if __debug__:
            self.flow.call("require", self.condition(node.test))

    def _Raise(self, node: ast.Raise) -> None:
        throw(self, node)

    def _Break(self, node: ast.Break) -> None:
        self.flow.jump(self.frame.loops[-1][0])

    def _Continue(self, node: ast.Continue) -> None:
        self.flow.jump(self.frame.loops[-1][1])

    def _turn(self, body: list[ast.stmt], after: Meeting) -> None:
        def write(end: Meeting) -> None:
            self.frame.loops.append((after, end))
            try:
                self.run(body)
            finally:
                self.frame.loops.pop()

        self.flow.region("turn", write)

    def _While(self, node: ast.While) -> None:
        flow = self.flow

        def repeat(after: Meeting, done: Meeting) -> None:
            def turn(_: object) -> None:
                flow.branch(self.condition(node.test), tuple, partial(flow.jump, done))
                self._turn(node.body, after)

            flow.loop(turn)

        def write(after: Meeting) -> None:
            flow.region("loop", partial(repeat, after))
            self.run(node.orelse)

        flow.region("loop", write)

    def _For(self, node: ast.For) -> None:
        flow, iterable = self.flow, self.iterable(node.iter)
        consumer = self.frame.consumer
        may_yield = consumer is not None and consumer.any_order
        assigned = None if self.frame.function.is_prelude else _independent_turns(node, may_yield)
        depth = flow.unordered_depth

        def write(after: Meeting) -> None:
            def take(item: Value) -> None:
                self.store(node.target, item)
                self._turn(node.body, after)
                for name in assigned if assigned and flow.unordered_depth > depth else ():
                    reason = f"{name} depends on the order of a set; loop over sorted(...) of it"
                    flow.bind(self.scope.key(name), Unusable(reason))

            with self.at(node.iter):
                iterate(flow, iterable, Consumer(take, any_order=assigned is not None))
            self.run(node.orelse)

        flow.region("loop", write)

    def _Try(self, node: ast.Try) -> None:
        if node.finalbody:
            raise UnsupportedError("'finally' is not compiled; put its statements after the try")
        clauses = [Clause([h.type] if h.type else None, h.name, h.body) for h in node.handlers]
        attempt(self, node.body, clauses, node.orelse)

    def _With(self, node: ast.With) -> None:
        match node.items:
            case [ast.withitem(ast.Call(function, classes, []), None)]:
                if self.value(function) == Known(contextlib.suppress):
                    return attempt(self, node.body, [Clause(classes, None, [])], [])
        raise UnsupportedError(
            "'with' is compiled only for suppress(); open files before the job, and capture what "
            "they hold"
        )


def _module(name: str) -> Known:
    if name not in sys.modules:
        raise UnsupportedError(f"import {name} at the top of the file, not in the mapper")
    return Known(sys.modules[name], name)


def _independent_turns(loop: ast.For, may_yield: bool) -> set[str] | None:
    """The names that a loop assigns, if its turns could come in any order but for those.

    Such a loop only yields, and adds whole constants to counters that it does not read.
    """
    nodes = list(own_nodes(loop.body))
    mentions = [n.id for s in loop.body for n in ast.walk(s) if isinstance(n, ast.Name)]
    counters = []
    for node in nodes:
        match node:
            case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub(), ast.Constant(int())):
                counters.append(name)
            case ast.Expr(ast.Yield() | ast.YieldFrom()) if may_yield:
                pass
            case ast.Break() | ast.Return() | ast.Expr() | ast.AugAssign():
                return None
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(attr="pop" | "setdefault"):
                return None
    unread = {name for name in counters if counters.count(name) == mentions.count(name)}
    return bound_names([loop.target, *loop.body]) - unread
