"""A method for each kind of expression, and a default that refuses."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from redlib.compiler.errors import CompileError
from redlib.compiler.ir.nodes import Expr
from redlib.compiler.ir.types import TRUTH, Match, without_none
from redlib.compiler.python.builder import Restart
from redlib.compiler.python.captured import capture
from redlib.compiler.python.conversions import expect, held, present, spread
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.iteration import lazy
from redlib.compiler.python.library import comparisons, operators, sequences, tables
from redlib.compiler.python.library.comparisons import both, either, negate, truth
from redlib.compiler.python.library.formatting import formatted, joined, to_text
from redlib.compiler.python.library.numbers import unary
from redlib.compiler.python.library.prelude import iterables
from redlib.compiler.python.syntax.comprehensions import producer
from redlib.compiler.python.syntax.frames import Closure, Frame, Scope
from redlib.compiler.python.syntax.source import Function
from redlib.compiler.python.values import (
    Items,
    Known,
    UnsupportedError,
    Unusable,
    Value,
    const,
    kind_of,
)

BINARY = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.FloorDiv: "floor_divide",
    ast.Mod: "modulo",
    ast.Pow: "power",
    ast.LShift: "shift_left",
    ast.RShift: "shift_right",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
}
_UNARY = {ast.USub: "negate", ast.UAdd: "plus", ast.Invert: "invert"}
_ORDERS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_LONGEST_CHAIN = 4
"""Membership in a display of more constants than this is a lookup in a set."""


class Expressions:
    def __init__(self, flow: Flow, frame: Frame, scope: Scope) -> None:
        self.flow = flow
        self.frame = frame
        self.scope = scope

    @contextmanager
    def at(self, node: ast.expr | ast.stmt | ast.pattern) -> Iterator[None]:
        """Blame a node for what is refused, unless it is in the prelude."""
        flow, function = self.flow, self.frame.function
        outer = flow.site, flow.callers, flow.place, flow.in_prelude
        flow.site, flow.callers = (*self.frame.calls, node), self.frame.callers
        flow.in_prelude = function.is_prelude
        if not function.is_prelude:
            flow.place = partial(function.file.locate, node)
        try:
            yield
        except UnsupportedError as error:
            raise CompileError(str(error), flow.place()) from None
        finally:
            flow.site, flow.callers, flow.place, flow.in_prelude = outer

    def value(self, node: ast.expr) -> Value:
        with self.at(node):
            visit: Callable[[ast.expr], Value] = getattr(self, f"_{type(node).__name__}", _refuse)
            return visit(node)

    def condition(self, node: ast.expr) -> Expr:
        """The truth of an expression, whose parts then need not have one type."""
        with self.at(node):
            if not isinstance(node, ast.BoolOp):
                return truth(self.flow, self.value(node))
            combine = both if isinstance(node.op, ast.And) else either
            result = self.condition(node.values[0])
            for operand in node.values[1:]:
                result = combine(self.flow, result, partial(self.condition, operand))
            return result

    def iterable(self, node: ast.expr) -> Value:
        """An expression that is only gone through, so a list display need not be built."""
        if isinstance(node, ast.List) and not any(isinstance(e, ast.Starred) for e in node.elts):
            return Items(tuple(map(self.value, node.elts)))
        return self.value(node)

    def store(self, target: ast.expr, value: Value) -> None:
        with self.at(target):
            match target:
                case ast.Name():
                    self.flow.assign(self.scope.key(target.id), value)
                case ast.Tuple(targets) | ast.List(targets):
                    stars = (at for at, each in enumerate(targets) if isinstance(each, ast.Starred))
                    items = sequences.unpack(self.flow, value, len(targets), next(stars, None))
                    for each, item in zip(
                        targets, [held(self.flow, i) for i in items], strict=True
                    ):
                        self.store(each.value if isinstance(each, ast.Starred) else each, item)
                case ast.Subscript(container, index) if not isinstance(index, ast.Slice):
                    operators.set_item(self.flow, self.value(container), self.value(index), value)
                case _:
                    raise UnsupportedError(
                        "compiled code assigns to names and items, not to attributes or slices; "
                        "yield what you want to keep"
                    )

    def closure(self, node: Function) -> Closure:
        arguments = node.args
        positional = [*arguments.posonlyargs, *arguments.args]
        pairs = [
            *zip(
                positional[len(positional) - len(arguments.defaults) :],
                arguments.defaults,
                strict=True,
            ),
            *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
        ]
        values = {arg.arg: held(self.flow, self.value(given)) for arg, given in pairs if given}
        defaults = {name: partial(values.__getitem__, name) for name in values}
        function = self.frame.function
        return Closure(function.file, node, self.scope, dict(defaults), function.is_prelude)

    def _Constant(self, node: ast.Constant) -> Value:
        if isinstance(node.value, str) and len(node.value) > 1000:
            return capture(self.flow, node.value, "long_text")
        return const(node.value)

    def _Name(self, node: ast.Name) -> Value:
        value, unstable = self.scope.read(self.flow, node.id)
        return held(self.flow, value) if unstable else value

    def _NamedExpr(self, node: ast.NamedExpr) -> Value:
        self.store(node.target, self.value(node.value))
        return self._Name(node.target)

    def _Lambda(self, node: ast.Lambda) -> Value:
        return self.closure(node)

    def _Attribute(self, node: ast.Attribute) -> Value:
        return operators.attribute(self.flow, held(self.flow, self.value(node.value)), node.attr)

    def _Subscript(self, node: ast.Subscript) -> Value:
        container = self.value(node.value)
        match node.slice:
            case ast.Tuple([ast.Slice(None, None, None), column]):
                return operators.column(self.flow, container, self.value(column))
        if not isinstance(index := node.slice, ast.Slice):
            return operators.subscript(self.flow, container, self.value(index))
        start, stop, step = (
            self.value(bound) if bound else const(None)
            for bound in (index.lower, index.upper, index.step)
        )
        return operators.sliced(self.flow, container, (start, stop, step))

    def _BinOp(self, node: ast.BinOp) -> Value:
        left, right = self.value(node.left), self.value(node.right)
        return operators.binary(self.flow, binary_name(node.op), left, right)

    def _UnaryOp(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return negate(self.flow, self.condition(node.operand))
        return unary(self.flow, _UNARY[type(node.op)], self.value(node.operand))

    def _BoolOp(self, node: ast.BoolOp, at: int = 0) -> Value:
        flow = self.flow
        if flow.site in flow.facts.conditions:
            return flow.call("retype", self.condition(node), type=TRUTH)
        first = self.value(node.values[at])
        if at + 1 == len(node.values):
            return first
        test, result = truth(flow, first), flow.result_key()
        is_or = isinstance(node.op, ast.Or)

        def stop() -> None:
            no_match = isinstance(first, Expr) and isinstance(without_none(first.type), Match)
            flow.bind(result, present(flow, first) if is_or else const(None) if no_match else first)

        def go_on() -> None:
            flow.bind(result, self._BoolOp(node, at + 1))

        flow.branch(test, *((stop, go_on) if is_or else (go_on, stop)))
        if isinstance(flow.env[result].value, Unusable):
            flow.facts.conditions.add(flow.site)
            raise Restart
        return flow.take(result)

    def _IfExp(self, node: ast.IfExp) -> Value:
        sides = partial(self.value, node.body), partial(self.value, node.orelse)
        return self.flow.choose(self.condition(node.test), *sides)

    def _Compare(self, node: ast.Compare) -> Value:
        return self._chain(node, self.value(node.left), 0)

    def _chain(self, node: ast.Compare, left: Value, at: int) -> Expr:
        flow, op, operand = self.flow, node.ops[at], node.comparators[at]
        is_last = at + 1 == len(node.ops)
        if isinstance(op, ast.In | ast.NotIn):
            right = self._container(operand, left) if is_last else self.value(operand)
            result = comparisons.contains(flow, right, left)
        elif isinstance(op, ast.Is | ast.IsNot):
            result = comparisons.identical(flow, left, right := self.value(operand))
        else:
            result = comparisons.compare(
                flow, _ORDERS[type(op)], left, right := self.value(operand)
            )
        if isinstance(op, ast.NotIn | ast.IsNot):
            result = negate(flow, result)
        if is_last:
            return result
        return expect(
            flow,
            flow.choose(result, partial(self._chain, node, right, at + 1), lambda: result),
            "bool",
        )

    def _container(self, node: ast.expr, wanted: Value) -> Value:
        """The right side of `in`, where a display of constants need not be built."""
        if isinstance(node, ast.Set | ast.List | ast.Tuple) and kind_of(wanted) in ("text", "int"):
            items = [item.value for item in node.elts if isinstance(item, ast.Constant)]
            alike = {kind_of(const(item)) for item in items} == {kind_of(wanted)}
            if alike and len(items) == len(node.elts):
                if len(items) <= _LONGEST_CHAIN:
                    return Items(tuple(map(const, items)))
                made = self.flow.facts.captured.get(node)
                made = made or (node, capture(self.flow, dict.fromkeys(items), "choices"))
                return self.flow.facts.captured.setdefault(node, made)[1]
        return self.iterable(node)

    def _Call(self, node: ast.Call) -> Value:
        if isinstance(node.func, ast.Attribute):
            with self.at(node.func):
                function = operators.attribute(
                    self.flow, self.value(node.func.value), node.func.attr
                )
        else:
            function = self.value(node.func)
        match node:
            case ast.Call(args=[ast.Starred(rows)], keywords=[]) if function == Known(zip):
                if not isinstance(given := self.value(rows), Items) or given.origins:
                    return self.flow.invoke(iterables.transpose, given)
                return self.flow.invoke(function, *given.values)
        args = self._fixed(node.args)
        keywords = {each.arg: self.value(each.value) for each in node.keywords if each.arg}
        if args is None or len(keywords) < len(node.keywords):
            raise UnsupportedError("in a compiled call, * takes a tuple and ** is not taken")
        return self.flow.invoke(function, *args, **keywords)

    def _fixed(self, nodes: Sequence[ast.expr]) -> list[Value] | None:
        """The values of some expressions, if the number that each star gives is fixed."""
        groups = self._groups(nodes)
        tuples = [spread(self.flow, group) for group in groups if kind_of(group) == "tuple"]
        if len(tuples) < len(groups) or not all(tuples):
            return None
        return [item for items in tuples if items for item in items.values]

    def _groups(self, nodes: Sequence[ast.expr]) -> list[Value]:
        return [
            self._starred(node) if isinstance(node, ast.Starred) else Items((self.value(node),))
            for node in nodes
        ]

    def _starred(self, node: ast.Starred) -> Value:
        with self.at(node):
            return sequences.tuple_of(self.flow, self.value(node.value))

    def _Tuple(self, node: ast.Tuple | ast.List | ast.Set) -> Value:
        result: Value = Items(())
        for group in self._groups(node.elts):
            result = sequences.concatenate(self.flow, result, group)
        return result

    def _List(self, node: ast.List) -> Value:
        return sequences.list_of(self.flow, self._Tuple(node))

    def _Set(self, node: ast.Set) -> Value:
        return tables.set_of(self.flow, self._Tuple(node))

    def _Dict(self, node: ast.Dict) -> Value:
        keys, values = [], []
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                raise UnsupportedError("** is not compiled in a dict; use update()")
            keys.append(self.value(key))
            values.append(self.value(value))
        return tables.dict_display(self.flow, keys, values)

    def _JoinedStr(self, node: ast.JoinedStr) -> Value:
        return joined(self.flow, [expect(self.flow, self.value(v), "text") for v in node.values])

    def _FormattedValue(self, node: ast.FormattedValue) -> Value:
        value = self.value(node.value)
        if node.conversion == ord("s"):
            value = to_text(self.flow, value)
        elif node.conversion != -1:
            raise UnsupportedError("!r and !a are not compiled; leave the conversion out")
        spec = self.value(node.format_spec) if node.format_spec else const("")
        return formatted(self.flow, value, spec)

    def _GeneratorExp(self, node: ast.GeneratorExp) -> Value:
        return lazy(self.flow, producer(self, node))

    def _ListComp(self, node: ast.ListComp) -> Value:
        return sequences.gathered(self.flow, producer(self, node))

    def _SetComp(self, node: ast.SetComp | ast.DictComp) -> Value:
        produce = producer(self, node)
        table = tables.new_table(self.flow, is_set=isinstance(node, ast.SetComp))
        return tables.filled(self.flow, table, produce)

    _DictComp = _SetComp

    def inside(self, names: frozenset[str]) -> Expressions:
        """The visitor for a new scope within this one."""
        return Expressions(self.flow, self.frame, Scope(self.flow.new_scope(), names, self.scope))


def _refuse(node: ast.expr) -> Value:
    if isinstance(node, ast.Slice):
        raise UnsupportedError("a slice is compiled only as the whole index, or as in a[:, j]")
    raise UnsupportedError("this is not compiled inside an expression; make it a statement")


def binary_name(op: ast.operator) -> str:
    if type(op) not in BINARY:
        raise UnsupportedError("@ is not compiled; write sum(a * b for a, b in zip(left, right))")
    return BINARY[type(op)]
