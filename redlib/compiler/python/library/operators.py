"""Sends each operator, subscript and attribute to the code for the type of its operand."""

from __future__ import annotations

import operator
import re
from contextlib import suppress
from functools import reduce
from types import UnionType

from redlib.compiler.ir.nodes import Captured, Const, Expr
from redlib.compiler.ir.types import TEXT, Sequence, kind
from redlib.compiler.python.captured import attribute_of, capture, why_not_data
from redlib.compiler.python.conversions import constant, expect, opened, present
from redlib.compiler.python.flow import Flow, present_or_raise
from redlib.compiler.python.iteration import length_of
from redlib.compiler.python.library import patterns, sequences, tables, texts
from redlib.compiler.python.library.formatting import percent
from redlib.compiler.python.library.instances import member_of
from redlib.compiler.python.library.numbers import NUMERIC, arithmetic
from redlib.compiler.python.library.prelude import containers
from redlib.compiler.python.library.registry import ATTRIBUTES, METHODS
from redlib.compiler.python.library.times import TIMES, time_arithmetic
from redlib.compiler.python.values import (
    Items,
    Known,
    Method,
    UnsupportedError,
    Value,
    const,
    describe,
    flavour,
    kind_of,
    labels_of,
)

_SEQUENCES = ("list", "tuple")
_JOINED_BY_OR = (re.RegexFlag, type, UnionType)
_SET_OPERATORS = {
    "or": containers.union,
    "and": containers.intersection,
    "subtract": containers.difference,
}


def binary(flow: Flow, op: str, left: Value, right: Value) -> Value:
    if op == "or" and isinstance(left, Known) and isinstance(left.value, _JOINED_BY_OR):
        other = right.value if isinstance(right, Known) else constant(right, "this")
        with suppress(TypeError):
            return Known(operator.or_(left.value, other), left.name)
    left = present(flow, left)
    if op == "modulo" and kind_of(left) == "text":
        return percent(flow, left, right)
    right = present(flow, right)
    kinds = kind_of(left), kind_of(right)
    if kinds[0] in NUMERIC and kinds[1] in NUMERIC:
        return arithmetic(flow, op, left, right)
    if kinds[0] in TIMES or kinds[1] in TIMES:
        return time_arithmetic(flow, op, left, right)
    if op == "multiply" and kinds[0] in NUMERIC and kinds[1] in ("text", *_SEQUENCES):
        return binary(flow, op, right, left)
    match op, *kinds:
        case "add", "text", "text":
            if isinstance(left, Const) and isinstance(right, Const):
                return const(left.value + right.value)
            return flow.call("text.concat", expect(flow, left, "text"), expect(flow, right, "text"))
        case "multiply", "text", _:
            return flow.call("text.repeat", expect(flow, left, "text"), expect(flow, right, "int"))
        case ("add", "list", "list") | ("add", "tuple", "tuple"):
            return sequences.concatenate(flow, left, right)
        case "multiply", "list" | "tuple", _ if not flavour(right):
            return sequences.repeat(flow, left, right)
        case _, "set", "set" if op in _SET_OPERATORS:
            return flow.invoke(_SET_OPERATORS[op], left, right)
    for side in (left, right):
        if isinstance(side, Known):
            raise why_not_data(side)
    if "array" in kinds:
        raise UnsupportedError(
            "arithmetic on whole arrays is not compiled; loop over the items, as in "
            "sum((a - b) ** 2 for a, b in zip(point, centre))"
        )
    raise UnsupportedError(f"this is not compiled for {describe(left)} and {describe(right)}")


def in_place(flow: Flow, op: str, left: Value, right: Value) -> Value:
    """An augmented assignment's operator, which changes a list or a set where it is."""
    if kind_of(left := present(flow, left)) not in ("list", "set"):
        return binary(flow, op, left, right)
    if (op, kind_of(left)) == ("add", "list"):
        sequences.extend(flow, left, right)
    elif (op, kind_of(left), kind_of(right)) == ("or", "set", "set"):
        tables.update(flow, left, right)
    else:
        raise UnsupportedError("this is not compiled in place; write it as a = a op b")
    return left


def subscript(flow: Flow, container: Value, index: Value) -> Value:
    container = present_or_raise(flow, container, TypeError)
    match kind_of(container), container:
        case "text", Expr() as text:
            return flow.call("chars.get", text, expect(flow, index, "int"))
        case "array", _ if isinstance(index, Items) and not index.origins:
            return reduce(lambda row, at: subscript(flow, row, at), index.values, container)
        case "tuple", _ if labels_of(container) and kind_of(index) == "text":
            if (name := constant(index, "a column's name")) not in labels_of(container):
                raise UnsupportedError(f"there is no column {name!r}")
            return subscript(flow, container, const(labels_of(container).index(name)))
        case "list" | "tuple" | "array" | "range" | "row", _:
            return sequences.item_of(flow, opened(flow, container), index)
        case "match", Expr() as match:
            return patterns.group(flow, match, index)
        case _, Known(value=list(items) | tuple(items), name=name):
            at = constant(index, f"an index into {name}, whose items are unlike,")
            if type(container.value) in (list, tuple) and at in range(-len(items), len(items)):
                return capture(flow, items[at], name)
            raise why_not_data(container)
        case ("dict", _) | (_, Known()):
            return tables.item_of(flow, container, index)
    raise UnsupportedError(f"{describe(container)} cannot be indexed")


def column(flow: Flow, array: Value, index: Value) -> Value:
    if not (isinstance(array, Captured) and kind_of(array) == "array" and array.value.ndim == 2):
        raise UnsupportedError("a[:, j] is compiled for a captured array of two dimensions")
    return subscript(flow, attribute(flow, array, "T"), expect(flow, index, "int"))


def sliced(flow: Flow, container: Value, bounds: tuple[Value, Value, Value]) -> Value:
    container = present(flow, container)
    if isinstance(container, Expr) and container.type == TEXT:
        return texts.slice_of(flow, container, bounds)
    if kind_of(container) not in (*_SEQUENCES, "array"):
        raise UnsupportedError(f"a slice of {describe(container)} is not compiled")
    return sequences.slice_of(flow, container, bounds)


def set_item(flow: Flow, container: Value, index: Value, item: Value) -> None:
    container = present(flow, container)
    if kind_of(container) == "dict" or isinstance(container, Known):
        tables.put(flow, container, index, item)
    else:
        sequences.set_item(flow, container, index, item)


def family(value: Value) -> str:
    """The name under which a value's methods are registered."""
    if isinstance(value, Known):
        return {re.Pattern: "pattern", dict: "dict"}.get(type(value.value), "object")
    return kind_of(value)


def attribute(flow: Flow, owner: Value, name: str) -> Value:
    if hasattr(None, name):
        owner = present(flow, owner)
    owner = present_or_raise(flow, owner, AttributeError)
    if (member := member_of(flow, owner, name)) is not None:
        return member
    if (family(owner), name) in METHODS:
        return Method(owner, name)
    if (family(owner), name) in ATTRIBUTES:
        return ATTRIBUTES[family(owner), name](flow, owner)  # type: ignore[no-any-return]
    if isinstance(owner, Known):
        return attribute_of(flow, owner, name)
    if name in ("T", "shape", "size") and isinstance(owner, Captured) and kind_of(owner) == "array":
        return capture(flow, getattr(owner.value, name), f"{owner.name}_{name}")
    if name == "shape" and isinstance(owner, Expr) and kind_of(owner) == "array":
        return Items(_shape(flow, owner))
    offered = sorted(each for receiver, each in METHODS | ATTRIBUTES if receiver == family(owner))
    hint = f"; these are: {', '.join(offered)}" if offered else ""
    hint = "; loop over its items" if kind_of(owner) == "array" else hint
    raise UnsupportedError(f"{name!r} of {describe(owner)} is not compiled{hint}")


def _shape(flow: Flow, array: Expr) -> tuple[Value, ...]:
    assert isinstance(array.type, Sequence)
    length = length_of(flow, array)
    if kind(array.type.item) != "array":
        return (length,)
    flow.call("require", flow.call("gt", length, const(0)))
    return length, *_shape(flow, flow.call("seq.at", array, const(0), type=array.type.item))
