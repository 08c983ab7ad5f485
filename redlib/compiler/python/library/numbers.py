"""Arithmetic, and the builtins that convert and round numbers."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from redlib.compiler.ir.nodes import Const, Expr
from redlib.compiler.ir.types import FLOAT, TEXT, TIMEDELTA, Flavour, Scalar
from redlib.compiler.python.conversions import (
    as_float,
    as_int,
    expect,
    mixed,
    present,
    retyped,
)
from redlib.compiler.python.flow import Flow, present_or_raise
from redlib.compiler.python.library.decimals import check_context, decimal_arithmetic, round_decimal
from redlib.compiler.python.library.registry import function, method
from redlib.compiler.python.library.times import ticks
from redlib.compiler.python.values import (
    NO_VALUE,
    Mixed,
    UnsupportedError,
    Value,
    const,
    describe,
    flavour,
    kind_of,
)

NUMERIC = ("int", "float", "number", "bool", "decimal")
_FOLDS: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "floor_divide": operator.floordiv,
    "modulo": operator.mod,
    "power": operator.pow,
    "shift_left": operator.lshift,
    "shift_right": operator.rshift,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}
_UNARY_FOLDS: dict[str, Callable[[Any], Any]] = {
    "negate": operator.neg,
    "abs": abs,
    "invert": operator.inv,
}
_BITS = ("and", "or", "xor", "shift_left", "shift_right")


def arithmetic(flow: Flow, op: str, left: Value, right: Value) -> Value:
    """One of Python's binary operators, on numbers."""
    if (folded := _fold(op, left, right)) is not None:
        return folded
    numpy = common_flavour(left, right)
    kinds = {kind_of(left), kind_of(right)}
    if "decimal" in kinds:
        return decimal_arithmetic(flow, op, left, right)
    if kinds == {"bool"} and op in _BITS[:3]:
        sides = expect(flow, left, "bool"), expect(flow, right, "bool")
        return flow.call(f"bool.{op}", *sides, type=Scalar("bool", numpy))
    if kinds == {"bool"} and numpy:
        raise UnsupportedError("NumPy has its own arithmetic on bools; wrap one in int()")
    left, right = (as_int(flow, v) if kind_of(v) == "bool" else v for v in (left, right))
    if not numpy:
        return _real_arithmetic(flow, op, left, right, numpy)
    # NumPy warns where Python raises.
    result = flow.result_key()
    flow.shielded(lambda: flow.bind(result, _real_arithmetic(flow, op, left, right, numpy)))
    return flow.take(result)


def common_flavour(*values: Value) -> Flavour:
    flavours = set(map(flavour, values))
    if "narrow" in flavours:
        raise UnsupportedError(
            "NumPy's small types wrap or round in ways that are not compiled; wrap the item in "
            "int() or float(), or use an array of int64 or float64"
        )
    return "wide" if "wide" in flavours else "maybe" if "maybe" in flavours else ""


def _fold(op: str, left: Value, right: Value) -> Const | None:
    if not (isinstance(left, Const) and isinstance(right, Const)):
        return None
    if op in ("power", "shift_left") and not abs(right.value) <= 1024:
        return None
    try:
        return const(_FOLDS[op](left.value, right.value))
    except (ArithmeticError, TypeError, ValueError):
        return None


def _real_arithmetic(flow: Flow, op: str, left: Value, right: Value, numpy: Flavour) -> Value:
    kinds = {kind_of(left), kind_of(right)}
    real = Scalar("float", numpy)
    negative_power = op == "power" and isinstance(right, Const) and right.value < 0 and not numpy
    if op in _BITS or (kinds == {"int"} and not negative_power):
        first, second = expect(flow, left, "int"), expect(flow, right, "int")
        if op == "divide" and numpy:
            return flow.call(
                "float.divide", as_float(flow, first), as_float(flow, second), type=real
            )
        return flow.call(f"int.{op}", first, second, type=real if op == "divide" else _int(numpy))
    if "float" in kinds or negative_power:
        return _float_arithmetic(flow, op, as_float(flow, left), as_float(flow, right), real)
    a, b = mixed(flow, left), mixed(flow, right)
    result = _float_arithmetic(flow, op, a.value, b.value, real)
    if op == "divide":
        return result
    is_int = b.is_int if a.is_int == const(True) else a.is_int
    if const(True) not in (a.is_int, b.is_int):
        is_int = flow.call("bool.and", a.is_int, b.is_int)
    if op == "power" and b.value != const(2.0):
        flow.branch(is_int, lambda: flow.call("require", flow.call("ge", b.value, const(0.0))))
    return Mixed(flow.call("number.checked", result, is_int, type=real), is_int)


def _int(numpy: Flavour) -> Scalar:
    return Scalar("int", numpy)


def _float_arithmetic(flow: Flow, op: str, left: Expr, right: Expr, type: Scalar) -> Expr:
    if op == "power" and right == const(2.0):
        return flow.call("float.square", left, type=type)
    return flow.call(f"float.{op}", left, right, type=type)


def unary(flow: Flow, op: str, value: Value) -> Value:
    """`negate`, `abs`, `invert` or `plus`."""
    value = present(flow, value)
    if kind_of(value) == "timedelta" and op in ("negate", "abs"):
        return flow.call(f"int.{op}", ticks(flow, value), type=TIMEDELTA)
    if kind_of(value) not in NUMERIC:
        raise UnsupportedError(f"a number is needed, not {describe(value)}")
    numpy = common_flavour(value)
    if op == "invert" or kind_of(value) == "bool":
        value = expect(flow, value, "int")
    if kind_of(value) == "decimal":
        check_context()
    if op == "plus":
        return value
    if isinstance(value, Const):
        return const(_UNARY_FOLDS[op](value.value))
    if isinstance(value, Mixed):
        result, type = flow.call(f"float.{op}", value.value), value.value.type
        return Mixed(flow.call("number.checked", result, value.is_int, type=type), value.is_int)
    assert isinstance(value, Expr)
    return flow.call(f"{kind_of(value)}.{op}", value, type=Scalar(kind_of(value), numpy))


def by_case(flow: Flow, value: Value, use: Callable[[Value], Value]) -> Value:
    """Use an int-or-float as the one that it is."""
    if not isinstance(value, Mixed):
        return use(value)
    return flow.choose(
        value.is_int, lambda: use(expect(flow, value, "int")), lambda: use(value.value)
    )


@function(abs)
def absolute(flow: Flow, value: Value, /) -> Value:
    return unary(flow, "abs", value)


@function(int)
def to_int(flow: Flow, value: Value = const(0), /) -> Value:
    value = present_or_raise(flow, value, TypeError)
    if isinstance(value, Expr) and value.type == TEXT:
        return flow.call("parse.to_int", value)
    if isinstance(value, Expr) and kind_of(value) == "decimal":
        return flow.call("decimal.truncate", value)
    return whole("truncate", flow, value)


@function(float)
def to_float(flow: Flow, value: Value = const(0.0), /) -> Value:
    value = present_or_raise(flow, value, TypeError)
    if isinstance(value, Const) and value.value in ("inf", "-inf", "+inf", "nan"):
        return const(float(value.value))
    if isinstance(value, Expr) and value.type == TEXT:
        return flow.call("parse.to_float", value)
    return as_float(flow, value)


def whole(op: str, flow: Flow, value: Value, /) -> Value:
    value = present(flow, value)
    if kind_of(value) == "decimal":
        raise UnsupportedError("this is not compiled for a Decimal; int() and round(x, 0) are")
    if kind_of(value) in ("int", "bool"):
        if flavour(value) and op in ("floor", "ceil"):
            value = flow.call("int.exact_float", as_int(flow, value))
        else:
            return as_int(flow, value)
    return flow.call(f"float.{op}", as_float(flow, value))


@function(round)
def to_nearest(flow: Flow, number: Value, ndigits: Value = NO_VALUE) -> Value:
    number = present(flow, number)
    if flavour(number) and (ndigits != NO_VALUE or kind_of(number) == "bool"):
        raise UnsupportedError("NumPy rounds in its own way; write round(float(x), digits)")
    if ndigits == NO_VALUE:
        return whole("round", flow, number)
    digits = expect(flow, ndigits, "int")
    if kind_of(number) == "decimal":
        return round_decimal(flow, number, digits, NO_VALUE)

    def rounded(value: Value) -> Value:
        if isinstance(value, Expr) and value.type == FLOAT:
            return flow.call("float.round_to", value, digits)
        return flow.call("int.round", expect(flow, value, "int"), digits)

    return by_case(flow, number, rounded)


@method("int float bool number", "item")
def item(flow: Flow, value: Value, /) -> Value:
    if flavour(value) in ("", "maybe") or not isinstance(value, Expr):
        raise UnsupportedError("only a NumPy number has item(); use int() or float()")
    return retyped(flow, value, Scalar(kind_of(value)))
