"""The loops of comprehensions and generator expressions."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from redlib.compiler.python.conversions import held, present
from redlib.compiler.python.iteration import iterate
from redlib.compiler.python.syntax.source import bound_names
from redlib.compiler.python.values import Consumer, Items, UnsupportedError, Value

if TYPE_CHECKING:
    from redlib.compiler.python.syntax.expressions import Expressions

Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp


def producer(outer: Expressions, node: Comprehension) -> Callable[[Consumer], None]:
    """What writes the loops. As in Python, only the first iterable is worked out at once."""
    if any(clause.is_async for clause in node.generators):
        raise UnsupportedError("async is not compiled")
    first = held(outer.flow, present(outer.flow, outer.iterable(node.generators[0].iter)))
    names = frozenset(bound_names(clause.target for clause in node.generators))
    assigns = any(isinstance(each, ast.NamedExpr) for each in ast.walk(node))

    def produce(consumer: Consumer) -> None:
        any_order = consumer.any_order and not assigns
        _clause(outer.inside(names), node, 0, first, Consumer(consumer.take, any_order))

    return produce


def _clause(
    inner: Expressions, node: Comprehension, at: int, iterable: Value, consumer: Consumer
) -> None:
    clause = node.generators[at]

    def rest(tests: list[ast.expr]) -> None:
        if tests:
            inner.flow.branch(inner.condition(tests[0]), partial(rest, tests[1:]))
        elif at + 1 < len(node.generators):
            _clause(inner, node, at + 1, inner.iterable(node.generators[at + 1].iter), consumer)
        elif isinstance(node, ast.DictComp):
            consumer.take(Items((inner.value(node.key), inner.value(node.value))))
        else:
            consumer.take(inner.value(node.elt))

    def take(item: Value) -> None:
        inner.store(clause.target, item)
        rest(clause.ifs)

    with inner.at(clause.iter):
        iterate(inner.flow, iterable, Consumer(take, consumer.any_order))
