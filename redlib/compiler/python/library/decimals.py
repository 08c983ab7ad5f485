"""`Decimal`, as far as money needs it."""

from __future__ import annotations

import decimal

from redlib.compiler.ir.nodes import Expr
from redlib.compiler.ir.types import TEXT
from redlib.compiler.python.conversions import (
    constant,
    expect,
    present,
)
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.library.registry import function, method
from redlib.compiler.python.values import (
    NO_VALUE,
    UnsupportedError,
    Value,
    const,
    flavour,
    kind_of,
)


def decimal_arithmetic(flow: Flow, op: str, left: Value, right: Value) -> Value:
    if op not in ("add", "subtract", "multiply"):
        raise UnsupportedError("of Decimal arithmetic, only +, - and * are compiled")
    check_context()
    return flow.call(f"decimal.{op}", as_decimal(flow, left), as_decimal(flow, right))


def check_context() -> None:
    context = decimal.getcontext()
    roomy = context.prec >= 17 and context.Emin <= -18 and context.Emax >= 17
    strict = context.traps[decimal.Inexact] or context.traps[decimal.Rounded]
    if not roomy or strict or context.rounding == decimal.ROUND_FLOOR:
        raise UnsupportedError("Decimal arithmetic is compiled for contexts like the default one")


def as_decimal(flow: Flow, value: Value) -> Expr:
    if isinstance(value, Expr) and kind_of(value) == "decimal":
        return value
    if kind_of(value) in ("float", "number") or flavour(value):
        raise UnsupportedError("a compiled Decimal is made from text or an int, and mixes with int")
    return flow.call("decimal.of_int", expect(flow, value, "int"))


@function(decimal.Decimal)
def to_decimal(flow: Flow, value: Value = const(0), /) -> Value:
    value = present(flow, value)
    if isinstance(value, Expr) and value.type == TEXT:
        return flow.call("decimal.parse", value)
    return as_decimal(flow, value)


@method("decimal", "quantize")
def quantize(flow: Flow, value: Value, /, exp: Value, rounding: Value = NO_VALUE) -> Value:
    places = flow.call("decimal.places", as_decimal(flow, present(flow, exp)))
    return round_decimal(flow, value, places, rounding)


def round_decimal(flow: Flow, value: Value, places: Expr, rounding: Value) -> Value:
    check_context()
    mode = constant(rounding, "a rounding") or decimal.getcontext().rounding
    if mode not in (decimal.ROUND_HALF_EVEN, decimal.ROUND_HALF_UP):
        raise UnsupportedError("Decimal rounding is compiled for ROUND_HALF_EVEN and ROUND_HALF_UP")
    half_up = const(mode == decimal.ROUND_HALF_UP)
    return flow.call("decimal.round", as_decimal(flow, value), places, half_up)
