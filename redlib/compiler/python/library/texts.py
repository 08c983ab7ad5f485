"""The methods of `str`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial

from redlib.compiler import unicode
from redlib.compiler.ir.nodes import Captured, Const, Expr
from redlib.compiler.ir.types import BYTES, CASES, TEXT, TRANSLATION, Sequence, parts
from redlib.compiler.python.captured import table_of
from redlib.compiler.python.conversions import constant, expect, present
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.iteration import as_sequence, collect, iterate
from redlib.compiler.python.library.registry import function, method
from redlib.compiler.python.library.sequences import NO_LIMIT, new_sequence, slice_bounds
from redlib.compiler.python.values import (
    NO_VALUE,
    Consumer,
    Items,
    Known,
    UnsupportedError,
    Value,
    const,
    is_utf8,
    kind_of,
)

_TEXTS = Sequence(TEXT)
_ALL = const(-1)


def _text(flow: Flow, value: Value) -> Expr:
    return expect(flow, value, "text")


def _int(flow: Flow, value: Value) -> Expr:
    return expect(flow, value, "int")


@method("text", "split")
def split(flow: Flow, text: Expr, /, sep: Value = NO_VALUE, maxsplit: Value = _ALL) -> Value:
    limit = _int(flow, maxsplit)
    if sep == NO_VALUE:
        items = flow.call("split.on_whitespace", text, limit, type=_TEXTS)
    else:
        items = flow.call("split.on", text, _text(flow, sep), limit, type=_TEXTS)
    return new_sequence(flow, items)


@method("text", "rsplit")
def rsplit(flow: Flow, text: Expr, /, sep: Value = NO_VALUE, maxsplit: Value = _ALL) -> Value:
    from redlib.compiler.python.library.prelude.strings import rsplit_on_whitespace

    if sep == NO_VALUE:
        return flow.invoke(rsplit_on_whitespace, text, maxsplit)
    items = flow.call("text.split_back", text, _text(flow, sep), _int(flow, maxsplit), type=_TEXTS)
    return new_sequence(flow, items)


def _partition(last: bool, flow: Flow, text: Expr, separator: Value, /) -> Value:
    cut = flow.call("text.cut", text, _text(flow, separator), const(last))
    before = flow.call("text.before_cut", text, cut)
    return Items((before, cut, flow.call("text.after_cut", text, cut)))


def _strip(side: str, flow: Flow, text: Expr, characters: Value = NO_VALUE, /) -> Value:
    if characters == NO_VALUE:
        return flow.call(f"strip.{side}", text)
    return flow.call(f"strip.{side}_of", text, _text(flow, characters))


def _cases(flow: Flow, name: str) -> Expr:
    return table_of(flow, f"{name}_case", CASES, partial(unicode.case_changes, name))


def _classes(flow: Flow, test: str) -> Expr:
    return table_of(flow, f"{test}_table", BYTES, partial(unicode.class_table, test))


def _change_case(name: str, flow: Flow, text: Expr, /) -> Value:
    return flow.call("text.change_case", _cases(flow, name), text)


def _title(every_word: bool, flow: Flow, text: Expr, /) -> Value:
    cased = _classes(flow, "cased") if every_word else table_of(flow, "no_table", BYTES, bytes)
    return flow.call("text.title", _cases(flow, "title"), text, _cases(flow, "lower"), cased)


def _test(name: str, flow: Flow, text: Expr, /) -> Value:
    return flow.call("text.test", text, _classes(flow, name))


@method("text", "isascii")
def isascii(flow: Flow, text: Expr, /) -> Value:
    return flow.call("text.is_ascii", text)


def _has_affix(op: str, flow: Flow, text: Expr, affix: Value, /, *bounds: Value) -> Value:
    from redlib.compiler.python.library.prelude.strings import has_any_affix

    if kind_of(affix := present(flow, affix)) == "tuple":
        test = str.startswith if op == "text.starts_with" else str.endswith
        return flow.invoke(has_any_affix, Known(test), text, affix, *bounds)
    affix = _text(flow, affix)
    return flow.call(op, _within(flow, text, affix, bounds), affix)


def _within(flow: Flow, text: Expr, part: Expr, bounds: tuple[Value, ...]) -> Expr:
    """The slice in which a method looks for a part."""
    if not bounds:
        return text
    # An empty part is not found where the bounds cross, which the slice alone does not show.
    flow.call("require", flow.call("not", flow.call("text.is_empty", part)))
    return flow.call("chars.slice", text, *_bounds(flow, *bounds))


def _bounds(flow: Flow, *bounds: Value) -> tuple[Expr, Expr]:
    if len(bounds) > 2:
        raise UnsupportedError("this method takes at most three arguments")
    start, stop = (*bounds, NO_VALUE, NO_VALUE)[:2]
    return slice_bounds(flow, (start, stop, NO_VALUE))[:2]


@method("text", "count")
def count(flow: Flow, text: Expr, part: Value, /, *bounds: Value) -> Value:
    part = _text(flow, part)
    return flow.call("text.count", _within(flow, text, part, bounds), part)


def _find(last: bool, flow: Flow, text: Expr, part: Value, /, *bounds: Value) -> Expr:
    return flow.call("text.find", text, _text(flow, part), *_bounds(flow, *bounds), const(last))


def _index(last: bool, flow: Flow, text: Expr, part: Value, /, *bounds: Value) -> Value:
    found = _find(last, flow, text, part, *bounds)
    flow.branch(flow.call("lt", found, const(0)), partial(flow.throw, ValueError))
    return found


@method("text", "replace")
def replace(flow: Flow, text: Expr, old: Value, new: Value, count: Value = _ALL, /) -> Value:
    return flow.call("text.replace", text, _text(flow, old), _text(flow, new), _int(flow, count))


def _remove(op: str, flow: Flow, text: Expr, affix: Value, /) -> Value:
    return flow.call(op, text, _text(flow, affix))


@function(str.maketrans)
def make_translation(flow: Flow, *args: Value) -> Value:
    fixed = [constant(arg, "an argument of maketrans()") for arg in args]
    try:
        return Known(str.maketrans(*fixed), "translation")
    except (TypeError, ValueError) as error:
        raise UnsupportedError(str(error)) from None


@method("text", "translate")
def translate(flow: Flow, text: Expr, table: Value, /) -> Value:
    mapping = table.value if isinstance(table, Known | Captured) else None
    codes = range(sys.maxunicode + 1)
    if type(mapping) is not dict or not all(type(c) is int and c in codes for c in mapping):
        raise UnsupportedError("translate() is compiled for a table that str.maketrans() made")
    changes = [
        (code, chr(new) if type(new) is int and new in codes else "" if new is None else new)
        for code, new in sorted(mapping.items())
    ]
    if not all(type(new) is str and is_utf8(new) for _, new in changes):
        raise UnsupportedError("translate() is compiled for a table of text, code points and None")
    return flow.call("text.translate", Captured("translation", TRANSLATION, changes), text)


@method("text", "join")
def join(flow: Flow, separator: Expr, iterable: Value, /) -> Value:
    items = as_sequence(flow, iterable)
    if parts(items.type) != (TEXT,):
        source = items

        def texts(consumer: Consumer) -> None:
            iterate(flow, source, Consumer(lambda item: consumer.take(_text(flow, item))))

        items = collect(flow, texts)
    return flow.call("text.join", separator, items)


def pad(side: str, flow: Flow, text: Expr, width: Value, fill: Value = const(" "), /) -> Expr:
    return flow.call("format.pad", text, _int(flow, width), _text(flow, fill), const(ord(side)))


@method("text", "zfill")
def zfill(flow: Flow, text: Expr, width: Value, /) -> Value:
    return pad("=", flow, text, width, const("0"))


@function(ord)
def code_point(flow: Flow, text: Value, /) -> Value:
    if isinstance(text, Const) and isinstance(text.value, str) and len(text.value) == 1:
        return const(ord(text.value))
    return flow.call("chars.ord", _text(flow, text))


@function(chr)
def character(flow: Flow, code: Value, /) -> Value:
    return flow.call("chars.chr", _int(flow, code))


def slice_of(flow: Flow, text: Expr, bounds: tuple[Value, Value, Value]) -> Value:
    start, stop, step = slice_bounds(flow, bounds)
    if step == const(1):
        return (
            text
            if (start, stop) == (const(0), const(NO_LIMIT))
            else flow.call("chars.slice", text, start, stop)
        )
    characters = flow.call("seq.stride", as_sequence(flow, text), start, stop, step, type=_TEXTS)
    return flow.call("text.join", const(""), characters)


_METHODS: dict[str, Callable[..., Value]] = {
    "partition": partial(_partition, False),
    "rpartition": partial(_partition, True),
    "strip": partial(_strip, "both"),
    "lstrip": partial(_strip, "left"),
    "rstrip": partial(_strip, "right"),
    "title": partial(_title, True),
    "capitalize": partial(_title, False),
    "startswith": partial(_has_affix, "text.starts_with"),
    "endswith": partial(_has_affix, "text.ends_with"),
    "find": partial(_find, False),
    "rfind": partial(_find, True),
    "index": partial(_index, False),
    "rindex": partial(_index, True),
    "removeprefix": partial(_remove, "text.remove_prefix"),
    "removesuffix": partial(_remove, "text.remove_suffix"),
    "ljust": partial(pad, "<"),
    "rjust": partial(pad, ">"),
    **{name: partial(_change_case, name) for name in ("upper", "lower", "casefold")},
    **{
        f"is{name}": partial(_test, f"is{name}")
        for name in ("alpha", "alnum", "decimal", "digit", "numeric", "space", "lower", "upper")
    },
}
for _name, _lowering in _METHODS.items():
    method("text", _name)(_lowering)
