"""Lists and tuples."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal

from redlib.compiler.ir.nodes import Const, Expr
from redlib.compiler.ir.types import NOTHING, Sequence, Type, bare, join, kind, parts
from redlib.compiler.python.conversions import (
    common_type,
    expect,
    opened,
    retyped,
    spread,
    storable,
    store,
)
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.iteration import as_sequence, collect, iterate, length_of, view
from redlib.compiler.python.library.registry import function, method
from redlib.compiler.python.values import (
    NO_VALUE,
    Consumer,
    Items,
    UnsupportedError,
    Value,
    const,
    describe,
    kind_of,
)

Kind = Literal["list", "tuple"]
NO_LIMIT = 2**63 - 1
_EMPTY = Items(())


def new_sequence(flow: Flow, items: Expr, kind: Kind = "list") -> Expr:
    """A list or tuple of items that nothing else will change."""
    own = parts(items.type)[0]
    type = flow.made_here(Sequence(own, kind))
    assert isinstance(type, Sequence)
    items = _with_items_of(flow, items, type.item)
    return flow.call("list.of", items, type=type) if type.mutable else retyped(flow, items, type)


def _with_items_of(flow: Flow, items: Expr, type: Type) -> Expr:
    if bare(parts(items.type)[0]) == bare(type) or parts(items.type)[0] == NOTHING:
        return items
    return collect(flow, partial(iterate, flow, items), widen=lambda _: type)


def gathered(flow: Flow, produce: Callable[[Consumer], object], kind: Kind = "list") -> Expr:
    return new_sequence(flow, collect(flow, produce), kind)


def snapshot(flow: Flow, iterable: Value) -> Expr:
    """The items that an iterable has now."""
    items = as_sequence(flow, iterable, keep_list=True)
    if isinstance(items.type, Sequence) and items.type.mutable:
        items = view(flow, items)
        return flow.call("seq.copy", items, type=items.type)
    return items


@function(list)
@method("list", "copy")
def list_of(flow: Flow, iterable: Value = _EMPTY, /) -> Value:
    return new_sequence(flow, snapshot(flow, iterable))


@function(tuple)
def tuple_of(flow: Flow, iterable: Value = _EMPTY, /) -> Value:
    if items := spread(flow, iterable := opened(flow, iterable)):
        return Items(items.values)
    return new_sequence(flow, snapshot(flow, iterable), "tuple")


def item_of(flow: Flow, sequence: Value, index: Value) -> Value:
    if kind_of(sequence) == "array" and kind_of(index) == "bool":
        raise UnsupportedError("an array cannot be indexed by a bool in compiled code")
    at = expect(flow, index, "int")
    items = spread(flow, sequence)
    known: int | None = getattr(at, "value", None)
    # A captured index is taken as a constant only where the type depends on it.
    if items and (isinstance(at, Const) or len(set(map(describe, items.values))) > 1):
        with suppress(IndexError):
            if known is not None:
                return items.values[known]
    if items and isinstance(at, Const):
        flow.call("seq.get", store(flow, _EMPTY), at, type=NOTHING)
        flow.hand_back()
    cells = as_sequence(flow, sequence)
    return flow.load(flow.call("seq.get", cells, at, type=parts(cells.type)[0]))


def slice_bounds(flow: Flow, bounds: tuple[Value, Value, Value]) -> tuple[Expr, Expr, Expr]:
    """Start, stop and step, with a number in place of each None."""
    start, stop, step = (None if v == NO_VALUE else expect(flow, v, "int") for v in bounds)
    step = step or const(1)
    if not isinstance(step, Const) and not (start and stop):
        flow.call("require", flow.call("gt", step, const(0)))
    if isinstance(step, Const) and step.value < 0:
        return start or const(NO_LIMIT), stop or const(-NO_LIMIT), step
    return start or const(0), stop or const(NO_LIMIT), step


def slice_of(flow: Flow, sequence: Value, bounds: tuple[Value, Value, Value]) -> Value:
    start, stop, step = slice_bounds(flow, bounds)
    fixed = [bound.value for bound in (start, stop, step) if isinstance(bound, Const)]
    if len(fixed) == 3 and fixed[2] and (items := spread(flow, sequence)):
        return Items(items.values[slice(*fixed)])
    whole = as_sequence(flow, sequence, keep_list=True)
    cells = view(flow, whole)
    if step == const(1) and cells is whole:
        part = flow.call("seq.slice", cells, start, stop, type=cells.type)
    else:
        part = flow.call("seq.stride", cells, start, stop, step, type=cells.type)
    return part if kind(part.type) == "array" else new_sequence(flow, part, _kind(sequence))


def concatenate(flow: Flow, left: Value, right: Value) -> Value:
    if (first := spread(flow, left)) and (second := spread(flow, right)):
        return Items(first.values + second.values)
    sides = [as_sequence(flow, side) for side in (left, right)]
    item = _holding(parts(sides[0].type)[0], parts(sides[1].type)[0])
    cells = [_with_items_of(flow, side, item) for side in sides]
    return new_sequence(flow, flow.call("seq.concat", *cells, type=Sequence(item)), _kind(left))


def repeat(flow: Flow, sequence: Value, times: Value) -> Value:
    cells = as_sequence(flow, sequence)
    repeated = flow.call("seq.repeat", cells, expect(flow, times, "int"), type=cells.type)
    return new_sequence(flow, repeated, _kind(sequence))


def unpack(flow: Flow, value: Value, count: int, star: int | None) -> list[Value]:
    """The values for `count` targets, of which the one at `star` takes the rest."""
    value = opened(flow, value)
    needed = count if star is None else count - 1
    items = spread(flow, value)
    cells = None if items else as_sequence(flow, value)
    length = length_of(flow, items or cells or value)
    fits = items and (len(items.values) == needed if star is None else len(items.values) >= needed)
    if not fits:
        flow.call("seq.expect", length, const(needed), const(star is not None))
        if items:
            flow.hand_back()

    def target(at: int) -> Value:
        if at == star:
            stop = const(at + 1 - count) if at + 1 < count else NO_VALUE
            return list_of(
                flow, slice_of(flow, items or cells or value, (const(at), stop, NO_VALUE))
            )
        if cells and (star is None or at < star):
            return flow.load(flow.call("seq.at", cells, const(at), type=parts(cells.type)[0]))
        from_end = star is not None and at > star
        return item_of(flow, items or cells or value, const(at - count if from_end else at))

    return [target(at) for at in range(count)]


def _kind(sequence: Value) -> Kind:
    return "list" if kind_of(sequence) == "list" else "tuple"


def _holding(first: Type, second: Type) -> Type:
    if joined := join(first, second):
        return joined
    raise UnsupportedError(
        f"a compiled list cannot hold both {first} and {second}; use a tuple, or separate names"
    )


def _changed(flow: Flow, sequence: Value, item: Type = NOTHING) -> tuple[Expr, Type]:
    """A list that is about to be changed and given such an item, and the type of its items."""
    if not isinstance(sequence, Expr) or not isinstance(type := sequence.type, Sequence):
        raise UnsupportedError(f"{describe(sequence)} cannot be changed")
    if type.kind == "tuple":
        raise UnsupportedError("a tuple cannot be changed")
    flow.change(sequence, replace(type, item=_holding(type.item, item), mutable=True))
    return sequence, type.item


def set_item(flow: Flow, sequence: Value, index: Value, item: Value) -> None:
    changed, type = _changed(flow, sequence, common_type([storable(flow, item)]))
    flow.call("seq.set", view(flow, changed), expect(flow, index, "int"), store(flow, item, type))


@method("list", "append")
def append(flow: Flow, sequence: Value, item: Value, /) -> Value:
    changed, type = _changed(flow, sequence, common_type([storable(flow, item)]))
    return flow.call("list.append", changed, store(flow, item, type))


@method("list", "extend")
def extend(flow: Flow, sequence: Value, iterable: Value, /) -> Value:
    if kind_of(iterable) == "iterator":
        iterate(flow, iterable, Consumer(partial(append, flow, sequence)))
        return NO_VALUE
    items = as_sequence(flow, iterable)
    changed, type = _changed(flow, sequence, parts(items.type)[0])
    return flow.call("list.extend", changed, _with_items_of(flow, items, type))


@method("list", "pop")
def pop(flow: Flow, sequence: Value, index: Value = const(-1), /) -> Value:
    changed, type = _changed(flow, sequence)
    return flow.load(flow.call("list.pop", changed, expect(flow, index, "int"), type=type))


@method("list", "clear")
def clear(flow: Flow, sequence: Value, /) -> Value:
    return _replace(flow, sequence, _EMPTY)


@method("list", "reverse")
def reverse(flow: Flow, sequence: Value, /) -> Value:
    return _replace(flow, sequence, slice_of(flow, sequence, (NO_VALUE, NO_VALUE, const(-1))))


@method("list", "sort")
def sort(flow: Flow, sequence: Value, /, **options: Value) -> Value:
    return _replace(flow, sequence, flow.invoke(sorted, sequence, **options))


def _replace(flow: Flow, sequence: Value, items: Value) -> Value:
    return flow.call("list.replace", _changed(flow, sequence)[0], as_sequence(flow, items))
