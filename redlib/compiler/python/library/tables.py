"""Dicts and sets, and the mappings that are read by constant keys alone."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from redlib.compiler.ir.nodes import Captured, Const, Expr
from redlib.compiler.ir.types import (
    NOTHING,
    Fields,
    Optional,
    Table,
    Tuple,
    Type,
    bare,
    join,
    kind,
    parts,
)
from redlib.compiler.python.captured import capture, why_not_data
from redlib.compiler.python.conversions import (
    common_type,
    constant,
    held,
    plain,
    present,
    retyped,
    spread,
    storable,
    store,
)
from redlib.compiler.python.data import check_hashable, record_type
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.iteration import iterate, table_column
from redlib.compiler.python.library.registry import function, method
from redlib.compiler.python.library.sequences import unpack
from redlib.compiler.python.values import (
    NO_VALUE,
    Consumer,
    Entry,
    Items,
    Known,
    Mixed,
    TableView,
    UnsupportedError,
    Value,
    const,
    describe,
    kind_of,
    type_of,
)

_EMPTY = Items(())


def new_table(flow: Flow, is_set: bool = False, default: type | None = None) -> Expr:
    type = flow.made_here(Table(NOTHING, None if is_set else NOTHING, default))
    return flow.call("table.empty", type=type)


def dict_display(flow: Flow, keys: list[Value], values: list[Value]) -> Value:
    """No table is built for one that is only yielded, or only read by constant keys."""
    origins = frozenset([flow.site])
    if keys and flow.site not in flow.facts.tables:
        names = tuple(key.value for key in keys if isinstance(key, Const))
        if len(set(names)) == len(keys):
            return Items(tuple(values), names, origins)
        if len(keys) == 1:
            return Entry(held(flow, keys[0]), held(flow, values[0]), origins)
    table = new_table(flow)
    for key, value in zip(keys, values, strict=True):
        put(flow, table, key, value)
    return table


def filled(flow: Flow, table: Expr, produce: Callable[[Consumer], object]) -> Expr:
    """Add each item to a set, or each pair to a dict."""
    if kind_of(table) == "set":
        produce(Consumer(partial(add, flow, table), any_order=True))
    else:
        produce(Consumer(lambda pair: put(flow, table, *unpack(flow, pair, 2, None))))
    return table


@function(set)
@method("set", "copy")
def set_of(flow: Flow, iterable: Value = _EMPTY, /) -> Value:
    return filled(flow, new_table(flow, is_set=True), partial(iterate, flow, iterable))


@function(frozenset)
def frozen_set_of(flow: Flow, iterable: Value = _EMPTY, /) -> Value:
    table, type = _table(flow, set_of(flow, iterable))
    return retyped(flow, table, replace(type, default=frozenset))


@function(dict)
def dict_of(flow: Flow, source: Value = _EMPTY, /, **entries: Value) -> Value:
    update(flow, table := new_table(flow), source, **entries)
    return table


@function(defaultdict)
def default_dict(flow: Flow, factory: Value, /) -> Value:
    if not isinstance(factory, Known) or factory.value not in (int, float, str, list, set):
        raise UnsupportedError("a compiled defaultdict takes int, float, str, list or set")
    return new_table(flow, default=factory.value)


@function(Counter)
def counter(flow: Flow, iterable: Value = _EMPTY, /) -> Value:
    _count_into(flow, table := new_table(flow, default=Counter), iterable)
    return table


def _count_into(flow: Flow, counts: Expr, iterable: Value) -> Value:
    from redlib.compiler.python.library.prelude.containers import count_into

    if kind_of(iterable := plain(flow, iterable)) == "dict" or isinstance(iterable, Known):
        raise UnsupportedError("a compiled Counter takes the items to count, not a mapping")
    return flow.invoke(count_into, counts, iterable)


@method("set", "update")
@method("dict", "update")
def update(flow: Flow, table: Value, source: Value = _EMPTY, /, **entries: Value) -> Value:
    table, type = _table(flow, table)
    if entries and (type.default is Counter or type.value is None):
        raise UnsupportedError("this update() is not compiled; write a loop")
    if type.default is Counter:
        return _count_into(flow, table, source)
    if type.value and kind_of(source := plain(flow, source)) == "dict":
        source = TableView(_table(flow, source)[0], "items")
    filled(flow, table, partial(iterate, flow, source))
    for name, value in entries.items():
        put(flow, table, const(name), value)
    return NO_VALUE


@method("set", "add")
def add(flow: Flow, table: Value, key: Value, /) -> Value:
    table, type = _changed(flow, table, key, None)
    return flow.call("table.add", table, store(flow, key, type.key))


def put(flow: Flow, table: Value, key: Value, value: Value) -> None:
    table, type = _changed(flow, table, key, value)
    flow.call("table.put", table, store(flow, key, type.key), store(flow, value, type.value))


def _table(flow: Flow, value: Value) -> tuple[Expr, Table]:
    if isinstance(value, Known):
        raise why_not_data(value)
    value = plain(flow, value)
    assert isinstance(value, Expr)
    assert isinstance(value.type, Table)
    return value, value.type


def _changed(flow: Flow, table: Value, key: Value, value: Value | None) -> tuple[Expr, Table]:
    table, type = _table(flow, table)
    if type.default is frozenset:
        raise UnsupportedError("a frozenset cannot be changed")
    keys = _holding(flow, type.key, key, "keys")
    check_hashable(keys)
    values = _holding(flow, type.value, value, "values") if type.value and value else None
    flow.change(table, replace(type, key=keys, value=values))
    return table, type


def _holding(flow: Flow, type: Type, value: Value, what: str) -> Type:
    if joined := join(type, common_type([storable(flow, value)])):
        return joined
    raise UnsupportedError(
        f"a compiled dict or set cannot have both {type} and {describe(value)} {what}"
    )


def _lookup_key(flow: Flow, key: Value, type: Type) -> Expr:
    """A key as a table's own type. Where it has no equal in that type, Python does the lookup."""
    own = common_type([storable(flow, key)])
    check_hashable(own)
    if type == NOTHING or bare(join(type, own) or NOTHING) == bare(type):
        return store(flow, key, None if type == NOTHING else type)
    if isinstance(own, Optional):
        return _lookup_key(flow, present(flow, key), type)
    items = spread(flow, key)
    if isinstance(type, Tuple) and items and len(items.values) == len(type.items):
        cells = map(partial(_lookup_key, flow), items.values, type.items)
        return flow.call("seq.make", *cells, type=type)
    if isinstance(key, Expr) and (kind(own), kind(type)) == ("int", "float"):
        return flow.call("int.exact_float", key)
    real = key.value if isinstance(key, Mixed) else key
    if isinstance(real, Expr) and kind_of(real) == "float" and kind(type) in ("int", "float"):
        if kind(type) == "float":
            return real
        flow.call("require", flow.call("float.is_integer", real))
        return flow.call("float.truncate", real)
    raise UnsupportedError(f"this looks for {own} among keys that are {type}; convert it first")


def find(flow: Flow, mapping: Value, key: Value) -> tuple[Expr, Callable[[], Value]]:
    """Whether a mapping has a key, and how to get its value if so."""
    if isinstance(type := type_of(mapping), Fields) and (name := _field_name(key)) is not None:
        assert isinstance(mapping, Expr)
        position = _field(flow, type, name, asked=True)
        found = flow.call("record.has_field", mapping, position)
        return found, partial(item_of, flow, mapping, key)
    if (entries := _constant_entries(flow, mapping, key)) is not None:
        wanted = constant(key, "this key")
        return const(wanted in entries), lambda: entries[wanted]()
    table, table_type = _table(flow, mapping)
    at = flow.call("table.find", table, _lookup_key(flow, key, table_type.key))

    def value() -> Value:
        values = table_column(flow, table, "values")
        return flow.load(flow.call("seq.at", values, at, type=parts(values.type)[0]))

    return flow.call("ge", at, const(0)), value


def _constant_entries(
    flow: Flow, mapping: Value, key: Value
) -> dict[object, Callable[[], Value]] | None:
    """The entries of a mapping that is not a table, if the key is one that finds them now."""
    if not isinstance(key, Const | Captured) or kind_of(key) not in ("text", "int"):
        return None
    if isinstance(mapping, Known) and type(mapping.value) is dict:
        name = f"{mapping.name}_item"
        return {k: partial(capture, flow, value, name) for k, value in mapping.value.items()}
    if (items := spread(flow, mapping)) and items.names:
        return {k: partial(items.values.__getitem__, at) for at, k in enumerate(items.names)}
    return None


def _field_name(key: Value) -> str | None:
    return key.value if isinstance(key, Const | Captured) and kind_of(key) == "text" else None


def _field(flow: Flow, fields: Fields, name: str, asked: bool) -> Expr:
    """The position of a field, which from now on is read. `asked` is for one that may be absent."""
    found = [example[name] for example in fields.examples if name in example]
    if name not in fields.types:
        fields.types[name] = record_type(found, flow.facts.tables, (*fields.path, name))
    # The rows of a table all have the same names, unlike dicts.
    if (asked and not found) or any(type(example) is dict for example in fields.examples[:1]):
        fields.may_lack.add(name)
    return const(list(fields.types).index(name))


def contains(flow: Flow, mapping: Value, key: Value) -> Expr:
    return find(flow, mapping, key)[0]


def item_of(flow: Flow, mapping: Value, key: Value) -> Value:
    if isinstance(type := type_of(mapping), Fields) and (name := _field_name(key)) is not None:
        assert isinstance(mapping, Expr)
        position = _field(flow, type, name, asked=bool(flow.handlers))
        return flow.load(flow.call("record.field", mapping, position, type=type.types[name]))
    if (entries := _constant_entries(flow, mapping, key)) is not None:
        return entries.get(constant(key, "this key"), flow.hand_back)()
    table, table_type = _table(flow, mapping)
    if table_type.default is Counter:
        return get(flow, table, key, const(0))
    if factory := table_type.default:
        return flow.choose(
            *find(flow, table, key), lambda: _inserted(flow, table, key, flow.invoke(factory))
        )
    cell = _lookup_key(flow, key, table_type.key)
    return flow.load(flow.call("table.get", table, cell, type=table_type.value))


@method("dict", "get")
def get(flow: Flow, mapping: Value, key: Value, default: Value = NO_VALUE, /) -> Value:
    return flow.choose(*find(flow, mapping, key), lambda: default)


@method("dict", "setdefault")
def setdefault(flow: Flow, mapping: Value, key: Value, default: Value = NO_VALUE, /) -> Value:
    return flow.choose(*find(flow, mapping, key), partial(_inserted, flow, mapping, key, default))


def _inserted(flow: Flow, table: Value, key: Value, value: Value) -> Value:
    put(flow, table, key, value)
    return value


def _view(part: str, flow: Flow, mapping: Value, /) -> Value:
    if isinstance(mapping, Known):
        return Known(getattr(mapping.value, part)(), mapping.name)
    return TableView(flow.hold(_table(flow, mapping)[0]), part)


for _part in ("keys", "values", "items"):
    method("dict", _part)(partial(_view, _part))
