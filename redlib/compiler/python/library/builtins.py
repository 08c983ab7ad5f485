"""The builtins that the prelude cannot write."""

from __future__ import annotations

import operator
import sys
from decimal import Decimal
from functools import partial
from types import UnionType

from redlib.compiler.ir.nodes import Const, Expr
from redlib.compiler.python.builder import Restart
from redlib.compiler.python.conversions import (
    constant,
    expect,
    held,
    plain,
    present,
    require_whole,
    spread,
)
from redlib.compiler.python.flow import Flow, Meeting
from redlib.compiler.python.iteration import (
    Indexed,
    indexed,
    is_unordered,
    iterate,
    lazy,
    length_of,
    loop_over,
    unrolled,
)
from redlib.compiler.python.library.comparisons import compare, is_none, truth
from redlib.compiler.python.library.numbers import arithmetic, by_case
from redlib.compiler.python.library.operators import binary
from redlib.compiler.python.library.prelude import iterables
from redlib.compiler.python.library.registry import function
from redlib.compiler.python.library.sequences import item_of
from redlib.compiler.python.values import (
    ZERO,
    Consumer,
    Items,
    Known,
    Lazy,
    Span,
    UnsupportedError,
    Value,
    const,
    describe,
    flavour,
    kind_of,
)

_CLASSES = {
    "int": int,
    "float": float,
    "bool": bool,
    "text": str,
    "none": type(None),
    "decimal": Decimal,
    "list": list,
    "row": list,
    "tuple": tuple,
    "dict": dict,
    "set": set,
    "range": range,
}
_ONE, _FALSE = const(1), const(False)


@function(len)
def length(flow: Flow, value: Value, /) -> Value:
    return length_of(flow, value)


@function(operator.index)
def index(flow: Flow, value: Value, /) -> Value:
    return flow.invoke(int, expect(flow, value, "int"))


for _function, _op in {
    operator.add: "add",
    operator.sub: "subtract",
    operator.mul: "multiply",
}.items():
    function(_function)(lambda flow, left, right, /, *, op=_op: binary(flow, op, left, right))


@function(operator.itemgetter)
def item_getter(flow: Flow, first: Value, /, *others: Value) -> Value:
    return Known(operator.itemgetter(*(constant(key, "an index") for key in (first, *others))))


@function(range)
def span(flow: Flow, first: Value, second: Value | None = None, step: Value = _ONE, /) -> Value:
    bounds = (ZERO, first, step) if second is None else (first, second, step)
    start, stop, stride = (flow.hold(expect(flow, bound, "int")) for bound in bounds)
    fixed = [bound.value for bound in (start, stop, stride) if isinstance(bound, Const)]
    if len(fixed) == 3 and fixed[2] and abs(fixed[1] - fixed[0]) < 2**62:
        return Span(start, stride, const(len(range(*fixed))))
    return Span(start, stride, flow.call("int.range_length", start, stop, stride))


@function(any)
def any_true(flow: Flow, items: Value, /) -> Value:
    """In its own order of a set, Python may fail on a member that Java would never reach."""
    if flow.site in flow.facts.exhaustive:
        return flow.invoke(iterables.any_of_all, items)
    before = flow.fallible_unordered_loops
    result = flow.invoke(iterables.any_up_to_first, items)
    if flow.fallible_unordered_loops > before and flow.facts.has_python:
        flow.facts.exhaustive.add(flow.site)
        raise Restart
    return result


@function(sum)
def total(flow: Flow, items: Value, /, start: Value = ZERO) -> Value:
    if kind_of(start) == "text":
        raise UnsupportedError("sum() does not add text; use ''.join(...)")
    sets_before = flow.unordered_loops
    if sys.version_info >= (3, 12) and kind_of(start) != "bool":
        of_ints = const(sys.version_info >= (3, 14))
        result = flow.invoke(iterables.compensated_sum, items, start, of_ints)
    else:
        result = flow.invoke(iterables.plain_sum, items, start)
    if flow.unordered_loops > sets_before and kind_of(result) not in ("int", "decimal"):
        raise UnsupportedError("this sum depends on the order of a set; sum sorted(...) of it")
    return result


@function(reversed)
def backward(flow: Flow, items: Value, /) -> Value:
    items = plain(flow, items)
    if isinstance(items, Lazy) or kind_of(items) == "set":
        raise UnsupportedError(f"{describe(items)} is not reversible")
    if fixed := spread(flow, items):
        return flow.invoke(iter, Items(fixed.values[::-1]))
    source = indexed(flow, items)
    count = source.length()
    last = arithmetic(flow, "subtract", count, _ONE)

    def item(at: Expr) -> Value:
        if source.changes:
            flow.call("require", flow.call("ge", source.length(), count))
        return source.item(expect(flow, arithmetic(flow, "subtract", last, at), "int"))

    reverse = [Indexed(lambda: count, item)]
    return lazy(
        flow, lambda consumer: loop_over(flow, reverse, lambda i: consumer.take(i[0]), False)
    )


@function(zip)
def zipped(flow: Flow, *iterables: Value, strict: Value = _FALSE) -> Value:
    sources = [held(flow, plain(flow, iterable)) for iterable in iterables]
    iterators = sum(isinstance(source, Lazy) for source in sources)
    if not sources or iterators > 1 or any(map(is_unordered, sources)):
        raise UnsupportedError("a compiled zip() takes at most one iterator, and no set; use lists")
    if strict != _FALSE:
        if iterators:
            raise UnsupportedError("a compiled strict zip() takes no iterator; use lists")
        flow.branch(truth(flow, strict), partial(_require_same_length, flow, sources))
    return lazy(flow, partial(_zip, flow, sources))


def _require_same_length(flow: Flow, sources: list[Value]) -> None:
    first, *others = (length_of(flow, source) for source in sources)
    for other in others:
        flow.call("require", flow.call("eq", first, other))


def _zip(flow: Flow, sources: list[Value], consumer: Consumer) -> None:
    # An iterator has to lead; a tuple that is written out may.
    leaders = [at for at, source in enumerate(sources) if isinstance(source, Lazy)] or [
        at for at, source in enumerate(sources) if unrolled(flow, source) is not None
    ]
    if leaders:
        flow.region("zip", partial(_zip_behind, flow, sources, leaders[0], consumer))
        return
    bounded = not all(isinstance(source, Span) for source in sources)
    followers = [indexed(flow, source) for source in sources]
    loop_over(flow, followers, lambda items: consumer.take(Items(tuple(items))), bounded)


def _zip_behind(
    flow: Flow, sources: list[Value], leader: int, consumer: Consumer, end: Meeting
) -> None:
    counter = flow.result_key()._replace(name="position")
    others = {
        at: spread(flow, source) or indexed(flow, source)
        for at, source in enumerate(sources)
        if at != leader
    }

    def position() -> Expr:
        return flow.hold(expect(flow, flow.read(counter), "int"))

    def stop_if_spent(which: range) -> None:
        for source in (others[at] for at in which):
            count = source.length() if isinstance(source, Indexed) else length_of(flow, source)
            flow.branch(compare(flow, "ge", position(), count), partial(flow.jump, end))

    def take(item: Value) -> None:
        stop_if_spent(range(leader + 1, len(sources)))
        items = [
            source.item(position())
            if isinstance(source, Indexed)
            else item_of(flow, source, position())
            for source in others.values()
        ]
        flow.assign(counter, arithmetic(flow, "add", position(), _ONE))
        consumer.take(Items((*items[:leader], item, *items[leader:])))
        # Python asks those before the leader first, and draws nothing from it if one is spent.
        stop_if_spent(range(leader))

    flow.assign(counter, ZERO)
    stop_if_spent(range(leader))
    iterate(flow, sources[leader], Consumer(take))


@function(isinstance)
def is_instance(flow: Flow, value: Value, classes: Value, /) -> Value:
    options = classes.values if isinstance(classes, Items) else (classes,)
    known = tuple(option.value for option in options if isinstance(option, Known))
    usual = {*_CLASSES.values(), frozenset}
    flat = {c for each in known for c in (each.__args__ if type(each) is UnionType else [each])}
    if len(known) < len(options) or not flat <= usual or len(flat & {set, frozenset}) == 1:
        raise UnsupportedError("isinstance() is compiled for int, float, str, list, tuple and dict")

    def check(each: Value) -> Value:
        require_whole(each)
        if kind_of(each) == "optional":
            if_none = const(type(None) in flat)
            return flow.choose(
                is_none(flow, each),
                lambda: if_none,
                lambda: by_case(flow, present(flow, each), check),
            )
        if flavour(each) and flat & {int, float, bool}:
            raise UnsupportedError("isinstance() of a NumPy number is not compiled")
        if isinstance(each, Known):
            return const(isinstance(each.value, tuple(flat)))
        return const(issubclass(_CLASSES.get(kind_of(each), object), tuple(flat)))

    return by_case(flow, value, check)
