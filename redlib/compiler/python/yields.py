"""Shapes what a mapper yields to fit its reduction."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, reduce

from redlib.compiler.ir.nodes import Call, Emit, Expr
from redlib.compiler.ir.types import (
    TIMEDELTA,
    TRUTH,
    Fields,
    Table,
    Tuple,
    Type,
    kind,
    parts,
)
from redlib.compiler.python.acceptance import Reduction, rejection, samples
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
from redlib.compiler.python.library.sequences import unpack
from redlib.compiler.python.values import (
    Consumer,
    Entry,
    Items,
    Lazy,
    Mixed,
    Static,
    TableView,
    UnsupportedError,
    Value,
    const,
    describe,
    kind_of,
    type_of,
)
from redlib.reductions import Count, Each, MapUnion, SetUnion, SkipNone, Together

_TIMEDELTA = "a timedelta cannot be yielded in compiled code; yield its total_seconds()"


@dataclass(frozen=True)
class _Pair(Static):
    """A map of one entry."""

    key: Expr
    value: Value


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
        emit = _emit_members if _has_plain_members(reduction, value) else _emit_under
        emit(flow, keys, _leaf(flow, reduction, value))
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


def _emit_under(flow: Flow, keys: tuple[Expr, ...], leaf: Value) -> None:
    for outer in reversed(keys):
        leaf = _Pair(outer, leaf)
    _emit(flow, leaf)


def _has_plain_members(reduction: Reduction, value: Value) -> bool:
    """Whether this is a set for a union whose members a key table tells apart as Python does."""
    type = type_of(value)
    if not isinstance(reduction, SetUnion) or not isinstance(type, Table) or kind(type) != "set":
        return False
    return {"int", "text", "tuple"}.issuperset(map(kind, _within(type.key)))


def _emit_members(flow: Flow, keys: tuple[Expr, ...], members: Value) -> None:
    """Emit a set a member at a time, which needs no boxing. An empty one still makes its keys."""

    def emit(member: Value) -> None:
        key = _key(flow, member)
        _emit_under(flow, keys, Call("member", (key,), Tuple((key.type,))))

    flow.branch(
        flow.call("gt", length_of(flow, members), const(0)),
        partial(iterate, flow, members, Consumer(emit, any_order=True)),
        partial(_emit_under, flow, keys, members),
    )


def _fixed(flow: Flow, sequence: Value, length: int) -> Items:
    flow.call("require", flow.call("eq", length_of(flow, sequence), const(length)))
    return Items(tuple(unpack(flow, sequence, length, None)))


def _key(flow: Flow, key: Value) -> Expr:
    type = common_type([storable(flow, key)])
    check_hashable(type)
    _check_unnamed(type)
    if TIMEDELTA in _within(type):
        raise UnsupportedError(_TIMEDELTA)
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
    if kind_of(value) in ("none", "optional") and rejection(reduction, [None]):
        value = present(flow, value)
    if isinstance(reduction, Count) and type_of(value) not in (None, TRUTH):
        return const(1)
    if kind_of(value) == "bool" and _counts_bools_as_ints(reduction):
        return as_int(flow, value)
    if pair := _inner_pair(flow, reduction, value):
        return pair
    if kind_of(value) == "dict":
        value = plain(flow, value)
    if isinstance(reduction, Each) and kind_of(value) in ("tuple", "list"):
        row = spread(flow, value) or _fixed(flow, value, len(reduction.parts))
        if len(row.values) == len(reduction.parts):
            return Items(tuple(map(partial(_leaf, flow), reduction.parts, row.values)))
    for type in _within(common_type([storable(flow, value)])):
        if isinstance(type, Fields) or (isinstance(type, Tuple) and type.origins):
            plain(flow, Call("retype", (), type))
        if kind(type) == "timedelta":
            raise UnsupportedError(_TIMEDELTA)
        if kind(type) in ("array", "match", "row", "instance"):
            raise UnsupportedError(f"{type} cannot be yielded in compiled code; yield a tuple")
    if not _takes_apart(reduction):
        _check_unnamed(common_type([storable(flow, value)]))
    if items := spread(flow, value):
        if rejection(reduction, samples(common_type([items]))):
            return Items(tuple(present(flow, item) for item in items.values))
        return items
    return value


def _takes_apart(reduction: Reduction) -> bool:
    """Whether a tuple that it is given is sure not to be in its result."""
    if isinstance(reduction, SkipNone):
        return _takes_apart(reduction.inner)
    if isinstance(reduction, Together):
        return all(map(_takes_apart, reduction.parts.values()))
    if isinstance(reduction, Each):
        return all(isinstance(part, Count) or rejection(part, [(1,)]) for part in reduction.parts)
    return isinstance(reduction, Count)


def _check_unnamed(type: Type) -> None:
    if any(isinstance(part, Tuple) and part.names and not part.origins for part in _within(type)):
        raise UnsupportedError("a named tuple would lose its names in Java; yield a plain tuple")


def _inner_pair(flow: Flow, reduction: Reduction, value: Value) -> _Pair | None:
    """One entry for maps that lie inside another reduction, where it cannot be split in several."""
    inners = _under_maps(reduction)
    items = spread(flow, value) if inners else None
    if inners and isinstance(value, Entry):
        key, *rest = value.key, value.value
    elif inners and items and items.origins and len(items.values) == 1:
        key, *rest = *map(const, items.names or ()), *items.values
    elif inners and items and not items.origins and items.values[1:]:
        key, *rest = items.values
    else:
        return None
    if rest[1:] and not all(isinstance(inner, MapUnion) for inner in inners):
        return None
    inner = Together(**{f"part{at}": each for at, each in enumerate(inners)})
    item = Items(tuple(rest)) if rest[1:] else rest[0]
    return _Pair(_key(flow, key), _leaf(flow, inner if inners[1:] else inners[0], item))


def _under_maps(reduction: Reduction) -> list[Reduction]:
    """The reductions for the value of a pair, if all that is given the pair takes it as a map."""
    if isinstance(reduction, MapUnion):
        return [reduction.inner]
    if isinstance(reduction, SkipNone):
        return _under_maps(reduction.inner)
    if isinstance(reduction, Together):
        found = [_under_maps(p) for p in reduction.parts.values() if not isinstance(p, Count)]
        return [inner for inners in found for inner in inners] if all(found) else []
    return []


def _counts_bools_as_ints(reduction: Reduction) -> bool:
    """If so they can go in a vector of ints, which is much the quicker."""
    if rejection(reduction, [True, 1]):
        return False
    return repr(reduction.reduce_all([True])) == repr(reduction.reduce_all([1]))


def _emit(flow: Flow, value: Value) -> None:
    """Ints and floats have vectors of their own, so an int-or-float is sent to the right one."""

    def emit(form: str) -> None:
        flow.emit(Emit(_shaped(flow, value, form), flow.place()))

    def emit_with_ints() -> None:
        all_ints = reduce(partial(flow.call, "bool.and"), flags) if flags[1:] else const(True)
        flow.branch(all_ints, partial(emit, "int"), partial(emit, "boxed"))

    if flags := list(_int_flags(value)):
        any_ints = reduce(partial(flow.call, "bool.or"), flags)
        flow.branch(any_ints, emit_with_ints, partial(emit, "float"))
    else:
        emit("boxed")


def _int_flags(value: Value) -> Iterator[Expr]:
    match value:
        case Mixed():
            yield value.is_int
        case _Pair():
            yield from _int_flags(value.value)
        case Items():
            for item in value.values:
                yield from _int_flags(item)


def _shaped(flow: Flow, value: Value, form: str) -> Expr:
    match value:
        case _Pair():
            return _compound("pair", value.key, _shaped(flow, value.value, form))
        case Call("member"):
            return value
        case Items() if value.values:
            return _compound("row", *(_shaped(flow, item, form) for item in value.values))
        case Mixed() if form != "boxed":
            return value.value if form == "float" else flow.call("float.truncate", value.value)
    return store(flow, value)


def _compound(op: str, *args: Expr) -> Expr:
    return Call(op, args, Tuple(tuple(arg.type for arg in args)))


def _within(type: Type) -> Iterator[Type]:
    yield type
    for part in parts(type):
        yield from _within(part)
