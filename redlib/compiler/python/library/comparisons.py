"""Truth, equality, order and membership."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial

from redlib.compiler.ir.nodes import Const, Expr
from redlib.compiler.ir.types import BOOL, TEXT, Fields, Optional, Scalar, Type, kind, parts
from redlib.compiler.python.captured import why_not_data
from redlib.compiler.python.conversions import (
    as_float,
    as_int,
    common_type,
    expect,
    plain,
    present,
    require_whole,
    retyped,
    spread,
    store,
)
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.iteration import length_of
from redlib.compiler.python.library import tables
from redlib.compiler.python.library.decimals import as_decimal
from redlib.compiler.python.library.numbers import NUMERIC
from redlib.compiler.python.library.registry import function
from redlib.compiler.python.library.times import TIMES, ticks, time_arithmetic
from redlib.compiler.python.values import (
    Entry,
    Items,
    Known,
    Mixed,
    Span,
    TableView,
    UnsupportedError,
    Value,
    const,
    describe,
    flavour,
    kind_of,
    labels_of,
)

_TRUE, _FALSE = const(True), const(False)
_DATA = (*NUMERIC, *TIMES, "text", "tuple", "list", "set", "dict")
_ALWAYS_TRUE = ("match", "iterator", "object", "instance", "date", "datetime")


@function(bool)
def truth(flow: Flow, value: Value = _FALSE, /) -> Expr:
    match value:
        case Const():
            return const(bool(value.value))
        case Expr(type=Optional()):
            return both(
                flow, negate(flow, is_none(flow, value)), lambda: truth(flow, present(flow, value))
            )
        case Expr() if kind_of(value) in ("bool", "truth"):
            return retyped(flow, value, BOOL)
        case Expr() if value.type == TEXT:
            return negate(flow, flow.call("text.is_empty", value))
        case Expr(type=Fields()):
            return flow.call("record.is_true", value)
        case Items():
            return const(bool(value.values))
        case Known() if not callable(value.value):
            raise why_not_data(value)
    if kind_of(value) in NUMERIC:
        return retyped(flow, compare(flow, "ne", value, const(0), exact=True), BOOL)
    if kind_of(value) == "timedelta":
        return flow.call("ne", ticks(flow, value), const(0))
    if kind_of(value) in _ALWAYS_TRUE or isinstance(value, Entry):
        return _TRUE
    if kind_of(value) == "array":
        raise UnsupportedError("an array has no truth value; test its len()")
    return compare(flow, "ne", length_of(flow, value), const(0))


def negate(flow: Flow, condition: Expr) -> Expr:
    if isinstance(condition, Const):
        return const(not condition.value)
    return flow.call("not", condition)


def both(flow: Flow, first: Expr, second: Callable[[], Value]) -> Expr:
    return expect(flow, flow.choose(first, second, lambda: _FALSE), "bool")


def either(flow: Flow, first: Expr, second: Callable[[], Value]) -> Expr:
    return expect(flow, flow.choose(first, lambda: _TRUE, second), "bool")


def is_none(flow: Flow, value: Value) -> Expr:
    require_whole(value)
    if isinstance(value, Expr) and isinstance(value.type, Optional):
        return flow.call("optional.is_none", value)
    return const(kind_of(value) == "none")


def identical(flow: Flow, left: Value, right: Value) -> Expr:
    require_whole(left)
    require_whole(right)
    if isinstance(left, Known) or isinstance(right, Known):
        return const(left == right)
    if isinstance(left, Const) and not isinstance(right, Const):
        left, right = right, left
    if kind_of(right) == "none":
        return is_none(flow, left)
    if not (isinstance(right, Const) and right.type == BOOL):
        raise UnsupportedError("'is' is compiled only with None, True and False; use ==")
    if kind_of(left) == "optional":
        is_there = negate(flow, is_none(flow, left))
        return both(flow, is_there, lambda: identical(flow, present(flow, left), right))
    if flavour(left):
        raise UnsupportedError("a NumPy bool is never True or False itself; leave out the 'is'")
    return compare(flow, "eq", left, right) if kind_of(left) == "bool" else _FALSE


def compare(flow: Flow, op: str, left: Value, right: Value, exact: bool = False) -> Expr:
    """`op` is eq, ne, lt, le, gt or ge. `exact` says that NumPy's rounding cannot matter."""
    equality = op in ("eq", "ne")
    if equality and {kind_of(left), kind_of(right)} & {"none", "optional"}:
        equal = _equal_or_none(flow, left, right)
        return equal if op == "eq" else negate(flow, equal)
    left, right = plain(flow, left), plain(flow, right)
    kinds = {kind_of(left), kind_of(right)}
    if kinds <= set(NUMERIC) or kinds == {"text"}:
        if isinstance(left, Const) and isinstance(right, Const):
            return const(getattr(operator, op)(left.value, right.value))
        if kinds == {"text"}:
            return _compare_texts(flow, op, expect(flow, left, "text"), expect(flow, right, "text"))
        return _compare_numbers(flow, op, left, right, exact)
    if kinds == {"timedelta"}:
        return flow.call(op, ticks(flow, left), ticks(flow, right))
    if kinds in ({"date"}, {"datetime"}):
        return flow.call(op, ticks(flow, time_arithmetic(flow, "subtract", left, right)), const(0))
    if kinds == {"tuple"} and (first := spread(flow, left)) and (second := spread(flow, right)):
        return _compare_items(flow, op, first.values, second.values)
    if kinds in ({"tuple"}, {"list"}):
        return _compare_sequences(flow, op, left, right)
    if kinds == {"set"}:
        from redlib.compiler.python.library.prelude.containers import compare_sets

        return truth(flow, flow.invoke(compare_sets, const(op), left, right))
    if (
        equality
        and len(kinds) == 2
        and kinds <= set(_DATA)
        and not (flavour(left) or flavour(right))
    ):
        return const(op == "ne")
    for side in (left, right):
        if isinstance(side, Known):
            raise why_not_data(side)
    raise UnsupportedError(f"comparing {describe(left)} with {describe(right)} is not compiled")


def _equal_or_none(flow: Flow, left: Value, right: Value) -> Expr:
    def if_left_is_there() -> Value:
        return both(
            flow,
            negate(flow, is_none(flow, right)),
            lambda: compare(flow, "eq", present(flow, left), present(flow, right)),
        )

    equal = flow.choose(is_none(flow, left), partial(is_none, flow, right), if_left_is_there)
    return expect(flow, equal, "bool")


def _compare_texts(flow: Flow, op: str, left: Expr, right: Expr) -> Expr:
    if op not in ("eq", "ne"):
        return flow.call(op, flow.call("text.compare", left, right), const(0))
    equal = flow.call("text.equal", left, right)
    return equal if op == "eq" else negate(flow, equal)


def _compare_numbers(flow: Flow, op: str, left: Value, right: Value, exact: bool) -> Expr:
    kinds, flavours = {kind_of(left), kind_of(right)}, {flavour(left), flavour(right)}
    type = Scalar("bool", "maybe" if flavours != {""} else "")
    if "decimal" in kinds:
        order = flow.call("decimal.compare", as_decimal(flow, left), as_decimal(flow, right))
        return flow.call(op, order, const(0))
    if kinds <= {"int", "bool"}:
        return flow.call(op, as_int(flow, left), as_int(flow, right), type=type)
    if not exact and any(flavour(v) == "narrow" and kind_of(v) != "int" for v in (left, right)):
        raise UnsupportedError("NumPy compares small floats in its own way; wrap it in float()")

    def is_large(value: Value) -> bool:
        small = isinstance(value, Const) and abs(value.value) <= 2**53
        return kind_of(value) == "int" and not small

    if flavours != {""} or not (is_large(left) or is_large(right)):
        sides = (
            flow.call("int.exact_float", as_int(flow, side)) if is_large(side) else side
            for side in (left, right)
        )
        return flow.call(op, *(as_float(flow, side) for side in sides), type=type)
    integer, real = (left, right) if is_large(left) else (right, left)
    order = flow.call("int.compare_float", as_int(flow, integer), as_float(flow, real))
    return flow.call(op, *((order, const(0.0)) if is_large(left) else (const(0.0), order)))


def same_item(flow: Flow, left: Value, right: Value) -> Expr:
    """Equality as a container sees it, for which a NaN may equal itself."""
    real = left.value if isinstance(left, Mixed) else left
    if isinstance(real, Expr) and kind_of(real) == "float" and not isinstance(right, Const):
        flow.call("require", negate(flow, flow.call("float.is_nan", real)))
    elif kind_of(left) == "optional" and kind(parts(common_type([left]))[0]) in ("float", "number"):
        flow.branch(is_none(flow, left), tuple, lambda: same_item(flow, present(flow, left), left))
    return truth(flow, compare(flow, "eq", left, right))


def _compare_items(flow: Flow, op: str, left: tuple[Value, ...], right: tuple[Value, ...]) -> Expr:
    if not left or not right:
        return const(getattr(operator, op)(len(left), len(right)))

    def first_decides() -> Value:
        if op in ("eq", "ne"):
            return const(op == "ne")
        return compare(flow, op, left[0], right[0])

    rest = partial(_compare_items, flow, op, left[1:], right[1:])
    return expect(
        flow, flow.choose(same_item(flow, left[0], right[0]), rest, first_decides), "bool"
    )


def _compare_sequences(flow: Flow, op: str, left: Value, right: Value) -> Expr:
    if kind_of(left) == "list":
        left, right = flow.invoke(list, left), flow.invoke(list, right)
    type = common_type([left, right])
    check_comparable(type)
    sides = store(flow, left, type), store(flow, right, type)
    if op not in ("eq", "ne"):
        return flow.call(op, flow.call("value.compare", *sides), const(0))
    equal = flow.call("value.equal", *sides)
    return equal if op == "eq" else negate(flow, equal)


def check_comparable(type: Type) -> None:
    if kind(type) in ("set", "dict", "array", "match", "row", "instance"):
        raise UnsupportedError(f"comparing {type} inside a container is not compiled")
    for part in parts(type):
        check_comparable(part)


def contains(flow: Flow, container: Value, item: Value) -> Expr:
    from redlib.compiler.python.library.prelude.containers import has_item

    container = present(flow, container)
    if isinstance(container, TableView) and container.part == "keys":
        container = container.table
    if labels_of(container):
        raise UnsupportedError("'in' is not compiled for a Spark row")
    is_dict = isinstance(container, Known) and type(container.value) is dict
    if is_dict or kind_of(container) in ("dict", "set"):
        return tables.contains(flow, container, item)
    if isinstance(container, Expr) and container.type == TEXT:
        return flow.call("text.contains", container, expect(flow, item, "text"))
    if isinstance(container, Span):
        return _in_range(flow, container, expect(flow, item, "int"))
    if kind_of(container) == "array" and kind(parts(common_type([container]))[0]) == "array":
        raise UnsupportedError("'in' is compiled for arrays of one dimension")
    return truth(flow, flow.invoke(has_item, container, item))


def _in_range(flow: Flow, span: Span, item: Expr) -> Expr:
    offset = flow.call("int.subtract", item, span.start)
    index = flow.call("int.floor_divide", offset, span.step)
    on_step = flow.call("eq", flow.call("int.modulo", offset, span.step), const(0))
    within = flow.call(
        "bool.and", flow.call("ge", index, const(0)), flow.call("lt", index, span.length)
    )
    return flow.call("bool.and", on_step, within)
