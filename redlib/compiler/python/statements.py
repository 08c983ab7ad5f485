"""A method for each kind of statement, and a default that refuses."""

from __future__ import annotations

import ast
import sys
from functools import partial

from redlib.compiler.errors import CompileError
from redlib.compiler.ir.nodes import EXCEPTIONS, Refuse, Stmt, Try
from redlib.compiler.python import operators
from redlib.compiler.python.builder import DeadEnd
from redlib.compiler.python.captured import attribute_of
from redlib.compiler.python.conversions import held
from redlib.compiler.python.expressions import Expressions, binary_name
from redlib.compiler.python.flow import Meeting
from redlib.compiler.python.iteration import iterate
from redlib.compiler.python.matching import match_pattern
from redlib.compiler.python.source import bound_names, own_nodes
from redlib.compiler.python.values import (
    Consumer,
    Items,
    Known,
    UnsupportedError,
    Unusable,
    Value,
    const,
)

_INSTEAD: dict[type[ast.stmt], str] = {
    ast.With: "'with' is not compiled; open files before the job, and capture what they hold",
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

        def attempt(case: ast.match_case, end: Meeting, mismatch: Meeting) -> None:
            for name, value in match_pattern(self, case.pattern, subject, mismatch):
                flow.assign(self.scope.key(name), value)
            if case.guard:
                flow.branch(self.condition(case.guard), tuple, partial(flow.jump, mismatch))
            self.run(case.body)
            flow.jump(end)

        def write(end: Meeting) -> None:
            for case in node.cases:
                flow.region("case", partial(attempt, case, end))

        flow.region("match", write)

    def _Assert(self, node: ast.Assert) -> None:
        if __debug__:
            self.flow.call("require", self.condition(node.test))

    def _Raise(self, node: ast.Raise) -> None:
        match node.exc:
            case (ast.Name() as cls) | ast.Call(ast.Name() as cls, [] | [ast.Constant()], []):
                if self.flow.handlers and node.cause is None:
                    known = self.value(cls)
                    if isinstance(known, Known) and known.value in EXCEPTIONS:
                        self.flow.throw(known.value)
        self.flow.hand_back()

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
        flow = self.flow

        def write(end: Meeting) -> None:
            caught, passed = flow.meeting("caught"), flow.meeting("passed")
            flow.handlers.append(caught)
            try:
                body = flow.leading_to(passed, partial(self.run, node.body))
            finally:
                flow.handlers.pop()
            flow.emit(Try(body, self._handlers(node, caught, end)))
            flow.settle(passed)
            self.run(node.orelse)

        flow.region("attempt", write)

    def _handlers(
        self, node: ast.Try, caught: Meeting, end: Meeting
    ) -> list[tuple[tuple[type[Exception], ...], list[Stmt]]]:
        flow = self.flow
        if not flow.is_reached(caught):
            return []
        flow.settle(caught)
        env, left, handlers = flow.env, list(EXCEPTIONS), []

        def write(handler: ast.ExceptHandler) -> None:
            if handler.name:
                reason = "compiled code cannot look at an exception; leave out the 'as'"
                flow.bind(self.scope.key(handler.name), Unusable(reason))
            self.run(handler.body)
            flow.jump(end)

        for handler in node.handlers:
            flow.env = dict(env)
            classes = self._classes(handler.type) if handler.type else (Exception,)
            if taken := tuple(each for each in left if issubclass(each, classes)):
                left = [each for each in left if each not in taken]
                handlers.append((taken, flow.nested(partial(write, handler))))
        return handlers

    def _classes(self, node: ast.expr) -> tuple[type, ...]:
        value = self.value(node)
        options = value.values if isinstance(value, Items) else (value,)
        known = [option.value for option in options if isinstance(option, Known)]
        classes = tuple(c for c in known if isinstance(c, type) and issubclass(c, BaseException))
        if len(classes) < len(options):
            raise UnsupportedError("'except' takes classes of exception")
        return classes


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
