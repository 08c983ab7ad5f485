"""Loops. An iterable is given the code for one item, and writes the loop around it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from redlib.compiler.ir.nodes import (
    Assign,
    Block,
    Captured,
    Const,
    Expr,
    Label,
    Stmt,
    Var,
    may_fail,
)
from redlib.compiler.ir.types import (
    NOTHING,
    OUTSIDE,
    TEXT,
    Sequence,
    Table,
    Tuple,
    Type,
    bare,
    join_all,
    parts,
)
from redlib.compiler.python.captured import capture, why_not_data
from redlib.compiler.python.conversions import (
    common_type,
    held,
    opened,
    spread,
    storable,
    store,
)
from redlib.compiler.python.data import LONGEST_TUPLE
from redlib.compiler.python.flow import Flow, Meeting
from redlib.compiler.python.values import (
    Consumer,
    Items,
    Known,
    Lazy,
    Span,
    TableView,
    UnsupportedError,
    Unusable,
    Value,
    const,
    describe,
    kind_of,
)
from redlib.compiler.python.variables import Key

_LONGEST_UNROLLED = 4
_ORDERED = (list, tuple, *(type(getattr({}, part)()) for part in ("keys", "values", "items")))
_USED = Unusable("an iterator can be used only once in compiled code; keep its items in a list")


class Indexed(NamedTuple):
    """An iterable whose items can be had in any order. Both parts look at it afresh."""

    length: Callable[[], Expr]
    item: Callable[[Expr], Value]
    changes: bool = False


def lazy(flow: Flow, run: Callable[[Consumer], object]) -> Lazy:
    token = Key(flow.new_scope(), "<unused>")
    flow.bind(token, const(True))
    return Lazy(run, token)


def iterate(flow: Flow, iterable: Value, consumer: Consumer) -> None:
    iterable = opened(flow, iterable)
    if isinstance(iterable, Lazy):
        flow.read(iterable.token)
        flow.bind(iterable.token, _USED)
        iterable.run(consumer)
    elif (items := unrolled(flow, iterable)) is not None:
        for item in items:
            consumer.take(item)
    elif isinstance(iterable, Expr) and iterable.type == TEXT:
        _characters(flow, iterable, consumer)
    elif is_unordered(iterable):
        _members(flow, iterable, consumer)
    else:
        _items(flow, iterable, consumer)


def _items(flow: Flow, iterable: Value, consumer: Consumer) -> None:
    bounded = not isinstance(iterable, Span)
    loop_over(flow, [indexed(flow, iterable)], lambda items: consumer.take(items[0]), bounded)


def _members(flow: Flow, members: Value, consumer: Consumer) -> None:
    if not consumer.any_order:
        raise UnsupportedError(
            "the result could depend on the order of a set, which only Python knows; "
            "go through sorted(...) of it"
        )

    def take(member: Value) -> None:
        start = len(flow.block)
        try:
            consumer.take(member)
        finally:
            flow.fallible_unordered_loops += may_fail(flow.block[start:])

    loop = partial(_items, flow, members, Consumer(take))
    flow.unordered_loops += 1
    flow.unordered_depth += 1
    try:
        if flow.facts.has_python:
            # How far the loop has got when an exception ends it depends on the order too.
            flow.shielded(loop)
        else:
            loop()
    finally:
        flow.unordered_depth -= 1


def is_unordered(value: Value) -> bool:
    """Whether it is a set of the mapper's own making. A captured one comes in Python's order."""
    type = value.type if isinstance(value, Expr) else None
    return isinstance(type, Table) and type.value is None and type.origins != {OUTSIDE}


def unrolled(flow: Flow, value: Value) -> tuple[Value, ...] | None:
    """The items, if a loop over them is better written out."""
    if isinstance(value, Known) or (
        flow.unrolls_names and isinstance(value, Captured) and parts(value.type) == (TEXT,)
    ):
        if type(value.value) in _ORDERED and len(value.value) <= 2 * LONGEST_TUPLE:
            return tuple(capture(flow, item, value.name) for item in value.value)
        if isinstance(value, Known):
            raise why_not_data(value)
    items = spread(flow, value)
    if items is None:
        return None
    types = {bare(item.type) if isinstance(item, Expr) else id(item) for item in items.values}
    are_names = flow.unrolls_names and TEXT in types
    if len(items.values) > _LONGEST_UNROLLED and len(types) == 1 and not are_names:
        return None
    return tuple(held(flow, item) for item in items.values)


def loop_over(
    flow: Flow, sources: list[Indexed], take: Callable[[list[Value]], object], bounded: bool = True
) -> None:
    """Go through some iterables in step, as far as the shortest."""

    def shortest() -> Expr:
        least, *others = (source.length() for source in sources)
        for other in others:
            least = flow.call(
                "select", flow.call("lt", other, least), other, least, type=least.type
            )
        return least

    def turn(index: Expr) -> None:
        take([source.item(index) for source in sources])

    def while_there_are_more(end: Meeting) -> None:
        def checked_turn(index: Expr) -> None:
            flow.branch(flow.call("ge", index, shortest()), partial(flow.jump, end))
            turn(index)

        flow.loop(checked_turn, const(2**31 - 1), bounded=False)

    if any(source.changes for source in sources):
        flow.region("items", while_there_are_more)
    else:
        flow.loop(turn, shortest(), bounded)


def indexed(flow: Flow, value: Value) -> Indexed:
    if isinstance(value, Span):
        return Indexed(partial(length_of, flow, value), partial(_step, flow, value))
    if isinstance(value, Expr) and isinstance(value.type, Table):
        value = TableView(value, "keys")
    if isinstance(value, TableView):
        return _entries(flow, flow.hold(value.table), value.part)
    sequence = flow.hold(as_sequence(flow, value, keep_list=True))
    assert isinstance(sequence.type, Sequence)
    item_type, changes = sequence.type.item, sequence.type.mutable
    return Indexed(
        lambda: length_of(flow, value if isinstance(value, Items) else sequence),
        lambda at: flow.load(flow.call("seq.at", view(flow, sequence), at, type=item_type)),
        changes,
    )


def _step(flow: Flow, span: Span, index: Expr) -> Expr:
    if (span.start, span.step) == (const(0), const(1)):
        return index
    return flow.call("int.step", span.start, index, span.step)


def _entries(flow: Flow, table: Expr, part: str) -> Indexed:
    size = length_of(flow, table)

    def length() -> Expr:
        # Python raises if a table grows while it is gone through.
        flow.call("require", flow.call("eq", length_of(flow, table), size))
        return size

    def item(at: Expr, part: str = part) -> Value:
        if part == "items":
            return Items((item(at, "keys"), item(at, "values")))
        column = table_column(flow, table, part)
        return flow.load(flow.call("seq.at", column, at, type=parts(column.type)[0]))

    assert isinstance(table.type, Table)
    return Indexed(length, item, changes=OUTSIDE not in table.type.origins)


def table_column(flow: Flow, table: Expr, part: str) -> Expr:
    type = Sequence(parts(table.type)[part == "values"])
    return flow.call(f"table.{part}", table, type=type)


def _characters(flow: Flow, text: Expr, consumer: Consumer) -> None:
    rest = Var("rest", TEXT)
    flow.emit(Assign(rest, text))

    def turn(end: Meeting) -> None:
        flow.branch(flow.call("text.is_empty", rest), partial(flow.jump, end))
        character = flow.call("chars.first", rest)
        flow.emit(Assign(rest, flow.call("text.after", rest, character)))
        consumer.take(character)

    flow.region("characters", lambda end: flow.loop(lambda _: turn(end)))


def view(flow: Flow, sequence: Expr) -> Expr:
    """The items of a sequence, until it next changes."""
    if isinstance(type := sequence.type, Sequence) and type.mutable:
        return flow.call("list.items", sequence, type=replace(type, mutable=False))
    return sequence


def length_of(flow: Flow, value: Value) -> Expr:
    match value := opened(flow, value):
        case Items(values) | Expr(type=Tuple(items=values)):
            return const(len(values))
        case Span():
            return value.length
        case TableView():
            return length_of(flow, value.table)
        case Const(value=str(text)):
            return const(len(text))
        case Expr() if value.type == TEXT:
            return flow.call("chars.length", value)
        case Expr(type=Sequence()):
            return flow.call("seq.length", view(flow, value))
        case Expr(type=Table()):
            return flow.call("seq.length", table_column(flow, value, "keys"))
        case Known():
            raise why_not_data(value)
    raise UnsupportedError(f"{describe(value)} has no len()")


def as_sequence(flow: Flow, iterable: Value, keep_list: bool = False) -> Expr:
    """The items of an iterable, for use at once."""
    iterable = opened(flow, iterable)
    if isinstance(iterable, Expr):
        if isinstance(iterable.type, Sequence):
            return iterable if keep_list else view(flow, iterable)
        if iterable.type == TEXT:
            return flow.call("chars.all", iterable, type=Sequence(TEXT))
        items_alike = len(set(map(bare, parts(iterable.type)))) == 1
        if isinstance(iterable.type, Tuple) and items_alike:
            item = join_all(iterable.type.items) or NOTHING
            return flow.call("retype", iterable, type=Sequence(item, "tuple"))
    if items := spread(flow, iterable):
        values = [storable(flow, item) for item in items.values]
        return store(flow, items, Sequence(common_type(values), "tuple"))
    if kind_of(iterable) not in ("iterator", "range", "set", "dict") and not isinstance(
        iterable, TableView | Known
    ):
        raise UnsupportedError(f"{describe(iterable)} is not iterable")
    return collect(flow, partial(iterate, flow, iterable))


def collect(
    flow: Flow,
    produce: Callable[[Consumer], object],
    any_order: bool = False,
    widen: Callable[[Type], Type] = lambda type: type,
) -> Expr:
    """Gather items in a new sequence. Their type is known only once every one has been seen."""
    items = Var("items", NOTHING)
    start = Block(Label("start"), [])
    flow.emit(start)
    appends: list[tuple[Value, list[Stmt]]] = []

    def take(item: Value) -> None:
        appends.append((storable(flow, item), []))
        flow.emit(Block(Label("append"), appends[-1][1]))

    produce(Consumer(take, any_order))
    type = widen(common_type([item for item, _ in appends]))
    items.type = Sequence(type, mutable=True)
    flow.nested(
        lambda: flow.emit(Assign(items, flow.call("list.empty", type=items.type))), start.body
    )

    def append(item: Value) -> None:
        flow.call("list.append", items, store(flow, item, type))

    with flow.without_handlers():
        for item, block in appends:
            flow.nested(partial(append, item), block)
    return view(flow, items)
