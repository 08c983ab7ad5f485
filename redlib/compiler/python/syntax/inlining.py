"""A function is written out where it is called, and so compiled for the types that it is given."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial

from redlib.compiler.python.conversions import held
from redlib.compiler.python.flow import Flow, Meeting
from redlib.compiler.python.iteration import lazy
from redlib.compiler.python.syntax.frames import Closure, Frame, Scope
from redlib.compiler.python.syntax.source import outline
from redlib.compiler.python.syntax.statements import Statements
from redlib.compiler.python.values import Consumer, Items, UnsupportedError, Value, const
from redlib.compiler.python.variables import Key

Deliver = Callable[[Value], object]


def inline(
    flow: Flow,
    function: Closure,
    args: tuple[Value, ...],
    keywords: dict[str, Value],
    deliver: Deliver | None,
) -> Value:
    if function.node in flow.callers and not function.is_prelude:
        raise UnsupportedError("recursion is not compiled; write a loop")
    call = _Call(flow, function, _bind(function, args, keywords))
    if not call.outline.is_generator:
        return call.as_function(deliver)
    iterator = lazy(flow, call.as_generator)
    if deliver:
        deliver(iterator)
    return iterator


class _Call:
    def __init__(self, flow: Flow, function: Closure, arguments: dict[str, Value]) -> None:
        self.outline = outline(function.node)
        if self.outline.is_generator or self.outline.has_closures:
            arguments = {name: held(flow, value) for name, value in arguments.items()}
        self._flow = flow
        self._function = function
        self._arguments = arguments
        self._name = getattr(function.node, "name", "call")
        self._site = flow.site
        self._callers = (*flow.callers, function.node)

    def as_function(self, deliver: Deliver | None) -> Value:
        flow = self._flow
        result = flow.result_key()
        give = _outside_handlers(flow, deliver) if deliver else partial(flow.bind, result)
        flow.region(self._name, partial(self._run, give, None))
        return const(None) if deliver else flow.take(result)

    def as_generator(self, consumer: Consumer) -> None:
        shielded = Consumer(_outside_handlers(self._flow, consumer.take), consumer.any_order)
        self._flow.region(self._name, partial(self._run, lambda _: None, shielded))

    def _run(self, give: Deliver, consumer: Consumer | None, end: Meeting) -> None:
        flow, sealed = self._flow, self._flow.sealed
        if flow.unordered_depth and not self._function.is_prelude:
            flow.sealed = frozenset(flow.facts.containers)
        try:
            self._run_body(give, consumer, end)
        finally:
            flow.sealed = sealed

    def _run_body(self, give: Deliver, consumer: Consumer | None, end: Meeting) -> None:
        flow, function, node = self._flow, self._function, self._function.node
        scope = Scope(flow.new_scope(), self.outline.names, function.outer, self.outline.unstable)
        for name, value in self._arguments.items():
            flow.bind(Key(scope.number, name), value)

        def leave(value: Value) -> None:
            give(value)
            if not self.outline.has_closures:
                flow.close_scope(scope.number)
            flow.jump(end)

        body = Statements(flow, Frame(function, self._site, self._callers, leave, consumer), scope)
        if isinstance(node, ast.Lambda):
            with body.at(node.body):
                leave(body.value(node.body))
        else:
            body.run(node.body)
            with body.at(node):
                leave(const(None))


def _outside_handlers(flow: Flow, take: Deliver) -> Deliver:
    """Keep a function's own handlers from catching what its caller's code raises."""
    callers = list(flow.handlers)

    def guarded(value: Value) -> None:
        if flow.handlers == callers:
            take(value)
        else:
            flow.shielded(partial(take, value))

    return guarded


def _bind(
    function: Closure, args: tuple[Value, ...], keywords: dict[str, Value]
) -> dict[str, Value]:
    parameters = function.node.args
    positional = [arg.arg for arg in (*parameters.posonlyargs, *parameters.args)]
    named = [arg.arg for arg in (*parameters.args, *parameters.kwonlyargs)]
    bound = dict(zip(positional, args, strict=False))
    name = getattr(function.node, "name", "the lambda").rstrip("_")
    if parameters.kwarg:
        raise UnsupportedError(f"{name} takes **{parameters.kwarg.arg}; name its parameters")
    if (args[len(positional) :] and not parameters.vararg) or any(
        keyword in bound or keyword not in named for keyword in keywords
    ):
        raise UnsupportedError(f"{name} is not compiled with these arguments")
    bound |= keywords
    for missing in (each for each in (*positional, *named) if each not in bound):
        if missing not in function.defaults:
            raise UnsupportedError(f"{name} needs a value for {missing}")
        bound[missing] = function.defaults[missing]()
    if parameters.vararg:
        bound[parameters.vararg.arg] = Items(args[len(positional) :])
    return bound
