"""The functions of `math`, and the like methods of numbers."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial, reduce

from redlib.compiler.ir.nodes import Expr
from redlib.compiler.ir.operations import TRANSCENDENTAL
from redlib.compiler.ir.types import FLOAT, Sequence
from redlib.compiler.python.conversions import (
    as_float,
    expect,
    present,
    retyped,
)
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.iteration import collect, iterate
from redlib.compiler.python.library.numbers import whole
from redlib.compiler.python.library.registry import function, method
from redlib.compiler.python.values import (
    Consumer,
    Items,
    UnsupportedError,
    Value,
    const,
    flavour,
)


def _on_floats(op: str, count: int) -> Callable[..., Value]:
    def lower(flow: Flow, *args: Value) -> Value:
        if len(args) != count:
            raise UnsupportedError(f"this function takes {count} argument(s)")
        return flow.call(op, *(as_float(flow, arg) for arg in args))

    return lower


def _on_int(op: str, flow: Flow, value: Value, /) -> Value:
    return flow.call(op, expect(flow, value, "int"))


def _transcendental(op: str, flow: Flow, value: Value, /) -> Expr:
    real = as_float(flow, value)
    return flow.call("math.checked", flow.call(op, real), real)


for _op in set(TRANSCENDENTAL) - {"math.atan2", "math.log"}:
    function(getattr(math, _op.removeprefix("math.")))(partial(_transcendental, _op))
for _function, _op, _count in [
    (math.fabs, "float.abs", 1),
    (math.sqrt, "math.sqrt", 1),
    (math.isnan, "float.is_nan", 1),
    (math.isinf, "float.is_infinite", 1),
    (math.isfinite, "float.is_finite", 1),
    (math.atan2, "math.atan2", 2),
    (math.copysign, "float.copysign", 2),
    (math.pow, "float.power", 2),
    (math.fmod, "math.fmod", 2),
]:
    function(_function)(_on_floats(_op, _count))
function(math.floor)(partial(whole, "floor"))
function(math.ceil)(partial(whole, "ceil"))
function(math.isqrt)(partial(_on_int, "int.isqrt"))
method("int", "bit_length")(partial(_on_int, "int.bit_length"))
method("int", "bit_count")(partial(_on_int, "int.bit_count"))
method("float", "is_integer")(_on_floats("float.is_integer", 1))


@function(math.trunc)
def truncate(flow: Flow, value: Value, /) -> Value:
    if flavour(value := present(flow, value)):
        raise UnsupportedError("most NumPy numbers have no math.trunc(); use int()")
    return whole("truncate", flow, value)


@function(math.log)
def logarithm(flow: Flow, value: Value, base: Value | None = None, /) -> Value:
    natural = _transcendental("math.log", flow, value)
    if base is None:
        return natural
    return flow.call("float.divide", natural, _transcendental("math.log", flow, base))


@function(math.gcd)
def gcd(flow: Flow, *values: Value) -> Value:
    integers = [const(0), *(expect(flow, value, "int") for value in values)]
    return reduce(partial(flow.call, "int.gcd"), integers)


@function(math.hypot)
def hypot(flow: Flow, *values: Value) -> Value:
    return norm(flow, Items(values))


def norm(flow: Flow, vector: Value) -> Value:
    def floats(consumer: Consumer) -> None:
        iterate(flow, vector, Consumer(lambda item: consumer.take(as_float(flow, item))))

    return flow.call("math.norm", retyped(flow, collect(flow, floats), Sequence(FLOAT)))
