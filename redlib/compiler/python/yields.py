"""Shapes what a mapper yields to fit its reduction, and checks that the reduction takes it.

Columns fold values after their record has gone, so nothing that they would reject may be yielded.
"""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from itertools import combinations
from typing import Any

from redlib.compiler.errors import CompileError
from redlib.compiler.ir.nodes import Call, Emit, Expr
from redlib.compiler.ir.types import (
    NOTHING,
    Fields,
    Optional,
    Sequence,
    Table,
    Tuple,
    Type,
    kind,
    parts,
    without_none,
)
from redlib.compiler.python.conversions import (
    as_int,
    common_type,
    expect,
    plain,
    present,
    spread,
    storable,
    store,
)
from redlib.compiler.python.data import check_hashable
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.iteration import iterate, length_of
from redlib.compiler.python.sequences import unpack
from redlib.compiler.python.values import (
    Consumer,
    Entry,
    Items,
    Lazy,
    Mixed,
    TableView,
    UnsupportedError,
    Value,
    const,
    describe,
    kind_of,
    type_of,
)
from redlib.reductions import Aggregation, Count, Each, MapUnion

Reduction = Aggregation[Any, Any, Any]
_SAMPLES: dict[str, list[Any]] = {
    "int": [1],
    "float": [1.5],
    "number": [1, 1.5],
    "bool": [True],
    "text": ["a"],
    "decimal": [Decimal("1.5")],
    "none": [None],
    "nothing": [],
}


def deliver(flow: Flow, reduction: Reduction, result: Value) -> None:
    """Emit what a mapper returned: each item of an iterator, or else the one value."""
    if isinstance(result, Lazy):
        iterate(flow, result, Consumer(partial(_route, flow, reduction, ()), any_order=True))
    elif kind_of(result) == "list" and not reduction.takes_collections:
        raise UnsupportedError("the mapper returns a list; yield its items, or return iter(...)")
    else:
        _route(flow, reduction, (), result)


def _route(flow: Flow, reduction: Reduction, keys: tuple[Expr, ...], value: Value) -> None:
    """Peel off a key for each `MapUnion`."""
    if not isinstance(reduction, MapUnion):
        _emit(flow, keys, _leaf(flow, reduction, value))
        return
    inner = reduction.inner

    def entry(key: Value, item: Value) -> None:
        _route(flow, inner, (*keys, _key(flow, key)), item)

    value = present(flow, value)
    items = spread(flow, value)
    if isinstance(value, Entry):
        entry(value.key, value.value)
    elif items and items.origins:
        for name, item in zip(items.names or (), items.values, strict=True):
            entry(const(name), item)
    elif kind_of(value) == "dict":
        table = expect(flow, value, "dict")
        if keys:
            # An empty inner map still makes its outer key, which pairs cannot say.
            flow.call("require", flow.call("gt", length_of(flow, table), const(0)))
        iterate(
            flow, TableView(table, "items"), Consumer(lambda e: entry(*unpack(flow, e, 2, None)))
        )
    elif items and (len(items.values) == 2 or (items.values[2:] and isinstance(inner, MapUnion))):
        key, *rest = items.values
        entry(key, rest[0] if len(rest) == 1 else Items(tuple(rest)))
    elif kind_of(value) == "tuple" and not items:
        _route(flow, reduction, keys, _fixed(flow, value, reduction.levels()[0] + 1))
    else:
        raise UnsupportedError(f"{reduction!r} takes (key, value) or a dict, not {describe(value)}")


def _fixed(flow: Flow, sequence: Value, length: int) -> Items:
    flow.call("require", flow.call("eq", length_of(flow, sequence), const(length)))
    return Items(tuple(unpack(flow, sequence, length, None)))


def _key(flow: Flow, key: Value) -> Expr:
    type = common_type([storable(flow, key)])
    check_hashable(type)
    if unfit := {"number", "decimal"}.intersection(map(kind, _within(type))):
        raise UnsupportedError(
            "a compiled key cannot be a Decimal; use its text"
            if "decimal" in unfit
            else "this key may be an int or a float; wrap it in int() or float()"
        )
    if items := spread(flow, key):
        return Call("row", tuple(_key(flow, item) for item in items.values), type)
    return store(flow, key)


def _leaf(flow: Flow, reduction: Reduction, value: Value) -> Value:
    """A value with each tuple spread, and with no None that the reduction would reject."""
    if kind_of(value) in ("none", "optional") and _rejection(reduction, [None]):
        value = present(flow, value)
    if isinstance(reduction, Count) and type_of(value):
        return const(1)
    if kind_of(value) == "bool" and _counts_bools_as_ints(reduction):
        return as_int(flow, value)
    if kind_of(value) == "dict":
        value = plain(flow, value)
    if isinstance(reduction, Each) and kind_of(value) in ("tuple", "list"):
        items = spread(flow, value) or _fixed(flow, value, len(reduction.parts))
        if len(items.values) == len(reduction.parts):
            return Items(tuple(map(partial(_leaf, flow), reduction.parts, items.values)))
    for type in _within(common_type([storable(flow, value)])):
        if isinstance(type, Fields) or (isinstance(type, Tuple) and type.origins):
            plain(flow, Call("retype", (), type))
        if kind(type) in ("array", "match", "row"):
            raise UnsupportedError(f"{type} cannot be yielded in compiled code; yield a tuple")
    if items := spread(flow, value):
        if _rejection(reduction, _samples(common_type([items]))):
            return Items(tuple(present(flow, item) for item in items.values))
        return items
    return value


def _counts_bools_as_ints(reduction: Reduction) -> bool:
    """If so they can go in a vector of ints, which is much the quicker."""
    if _rejection(reduction, [True, 1]):
        return False
    return repr(reduction.reduce_all([True])) == repr(reduction.reduce_all([1]))


def _emit(flow: Flow, keys: tuple[Expr, ...], leaf: Value) -> None:
    """Ints and floats have vectors of their own, so an int-or-float is sent to the right one."""

    def emit(form: str) -> None:
        value = _row(flow, leaf, form)
        for key in reversed(keys):
            value = Call("pair", (key, value), NOTHING)
        flow.emit(Emit(value, flow.place()))

    def when(op: str, flags: list[Expr]) -> Expr:
        return flags[0] if len(flags) == 1 else flow.call(op, flags[0], when(op, flags[1:]))

    flags = list(_int_flags(leaf))
    if not flags:
        emit("boxed")
        return
    some_ints = partial(emit, "int")
    if len(flags) > 1:
        some_ints = lambda: flow.branch(  # noqa: E731
            when("bool.and", flags), partial(emit, "int"), partial(emit, "boxed")
        )
    flow.branch(when("bool.or", flags), some_ints, partial(emit, "float"))


def _int_flags(leaf: Value) -> Iterator[Expr]:
    if isinstance(leaf, Mixed):
        yield leaf.is_int
    for item in leaf.values if isinstance(leaf, Items) else ():
        yield from _int_flags(item)


def _row(flow: Flow, leaf: Value, form: str) -> Expr:
    if isinstance(leaf, Items) and leaf.values:
        items = tuple(_row(flow, item, form) for item in leaf.values)
        return Call("row", items, Tuple(tuple(item.type for item in items)))
    if isinstance(leaf, Mixed) and form != "boxed":
        return leaf.value if form == "float" else flow.call("float.truncate", leaf.value)
    return store(flow, leaf)


def check_emits(emits: list[Emit], reduction: Reduction) -> None:
    """Check each yield by itself, and against each other that could meet it under a key."""
    while isinstance(reduction, MapUnion):
        reduction = reduction.inner
    sites = {_types(emit.value): emit for emit in reversed(emits)}
    seen: list[Any] = []
    for (*_, leaf), emit in reversed(sites.items()):
        seen += _samples(leaf)
        if reason := _rejection(reduction, seen):
            raise CompileError(f"the reduction does not take this {leaf}: {reason}", emit.location)
    for (first, emit), (second, _) in combinations(sites.items(), 2):
        if any(map(_confusable, first[:-1], second[:-1])):
            raise CompileError(
                "ints, floats and bools cannot share a place in compiled keys; convert them to one",
                emit.location,
            )


def _types(value: Expr) -> tuple[Type, ...]:
    """The types of the keys, and then of the value."""
    if isinstance(value, Call) and value.op == "pair":
        return value.args[0].type, *_types(value.args[1])
    return (value.type,)


def _confusable(first: Type, second: Type) -> bool:
    """Whether keys of two types could be equal in Python, and not in the kernel."""
    first, second = without_none(first), without_none(second)
    if kind(first) == kind(second) == "tuple":
        if isinstance(first, Tuple) and isinstance(second, Tuple):
            alike = len(first.items) == len(second.items)
            return alike and any(map(_confusable, first.items, second.items))
        return any(_confusable(a, b) for a in parts(first) for b in parts(second))
    return len({kind(first), kind(second)} & {"int", "float", "bool"}) == 2


def _within(type: Type) -> Iterator[Type]:
    yield type
    for part in parts(type):
        yield from _within(part)


def _rejection(reduction: Reduction, values: list[Any]) -> str | None:
    """Why a reduction rejects some values, if it does."""
    try:
        reduction.accumulator().add_all(values * 2)
    except (TypeError, ValueError, IndexError) as error:
        return str(error)
    return None


def _samples(type: Type) -> list[Any]:
    """Values that show each way in which one of a type could be unfit."""
    if isinstance(type, Optional):
        return [*_samples(type.item), None]
    inner = [_samples(part) for part in parts(type)]
    if isinstance(type, Tuple):
        if not all(inner):
            return []
        usual = [samples[0] for samples in inner]
        others = ((at, s) for at, samples in enumerate(inner) for s in samples[1:])
        return [tuple(usual), *((*usual[:at], s, *usual[at + 1 :]) for at, s in others)]
    if isinstance(type, Sequence):
        make = list if type.kind == "list" else tuple
        return [*(make([sample]) for sample in inner[0]), make()]
    if isinstance(type, Table):
        if type.value is None:
            return [set(inner[0])]
        return [{key: value} for key in inner[0][:1] for value in inner[1]] or [{}]
    return _SAMPLES[kind(type)]
