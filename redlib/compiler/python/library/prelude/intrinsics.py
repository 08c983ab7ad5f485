"""What the prelude needs that Python has no name for. Calls to these are compiled, never run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from redlib.compiler.ir.nodes import Const, Expr
from redlib.compiler.ir.types import parts
from redlib.compiler.python.conversions import as_float, constant, expect, present
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.iteration import as_sequence, iterate, lazy
from redlib.compiler.python.library import comparisons, maths
from redlib.compiler.python.library.registry import function
from redlib.compiler.python.library.sequences import new_sequence
from redlib.compiler.python.values import (
    Consumer,
    Items,
    Known,
    Lazy,
    Mixed,
    UnsupportedError,
    Value,
    const,
    describe,
    field_names,
    flavour,
    kind_of,
    type_of,
)


def _intrinsic(lowering: Callable[..., Value]) -> Callable[..., Any]:
    return function(lowering)(lowering)


norm = _intrinsic(maths.norm)
same_item = _intrinsic(comparisons.same_item)


@_intrinsic
def fail(flow: Flow, reason: Value | None = None) -> Value:
    """Hand the record back, or given a reason refuse the mapper."""
    if reason:
        raise UnsupportedError(constant(reason, "a reason"))
    flow.hand_back()


@_intrinsic
def in_any_order(flow: Flow, items: Value) -> Value:
    """The same items, for a loop whose result does not depend on their order."""
    return lazy(flow, lambda consumer: iterate(flow, items, Consumer(consumer.take, True)))


@_intrinsic
def perhaps_unread(flow: Flow, items: Value) -> Value:
    """The same items, where Python may stop before the last. What they raise is handed back."""
    return lazy(flow, lambda consumer: flow.shielded(partial(iterate, flow, items, consumer)))


@_intrinsic
def iterator(flow: Flow, value: Value) -> Value:
    if not isinstance(value, Lazy):
        raise UnsupportedError(f"{describe(value)} is not an iterator; wrap it in iter()")
    return value


@_intrinsic
def counter(flow: Flow, value: Value) -> Value:
    if getattr(type_of(value), "default", None) is not Counter:
        raise UnsupportedError(f"{describe(value)} is not a Counter")
    return value


@_intrinsic
def is_float(flow: Flow, value: Value) -> Value:
    """Whether a value's class is `float` itself."""
    if kind_of(value) not in ("float", "number", "optional") or flavour(value) in (
        "wide",
        "narrow",
    ):
        return const(False)
    if flavour(value):
        raise UnsupportedError(
            "sum() treats NumPy's floats and Python's apart; use float() on each"
        )
    if isinstance(value, Mixed):
        return comparisons.negate(flow, value.is_int)
    return const(True) if kind_of(value) == "float" else is_float(flow, present(flow, value))


@_intrinsic
def is_int(flow: Flow, value: Value) -> Value:
    """Whether a value is one of Python's own ints, and not NumPy's."""
    if flavour(value) in ("wide", "narrow"):
        return const(False)
    return flow.invoke(isinstance, value, Known(int))


@_intrinsic
def rounding_error(flow: Flow, left: Value, right: Value) -> Value:
    return flow.call("float.rounding_error", as_float(flow, left), as_float(flow, right))


@_intrinsic
def compensated(flow: Flow, total: Value, lost: Expr) -> Value:
    """A sum with what it lost to rounding, which for anything but a float is nothing."""
    if isinstance(lost, Const):
        return total
    if isinstance(total := present(flow, total), Mixed):
        return Mixed(expect(flow, compensated(flow, total.value, lost), "float"), total.is_int)
    real = expect(flow, total, "float")
    return flow.call("float.compensated", real, lost, type=real.type)


@_intrinsic
def named_tuple(flow: Flow, cls: Known, *items: Value) -> Value:
    return Items(items, field_names(cls.value))


@_intrinsic
def percent_decoded(flow: Flow, text: Value) -> Value:
    return flow.call("text.percent_decode", expect(flow, text, "text"))


@_intrinsic
def sort_by(flow: Flow, items: Value, keys: Value, reverse: Value) -> Value:
    cells, ranks = as_sequence(flow, items), as_sequence(flow, keys)
    comparisons.check_comparable(parts(ranks.type)[0])
    backward = comparisons.truth(flow, expect(flow, reverse, "int"))
    return new_sequence(flow, flow.call("value.sort", cells, ranks, backward, type=cells.type))
