"""Values as text: `str`, f-strings, `format` and `%`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial, reduce
from itertools import count
from string import Formatter

from redlib.compiler.ir.nodes import Const, Expr
from redlib.compiler.python.conversions import as_float, constant, expect, present, spread
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.library.comparisons import is_none
from redlib.compiler.python.library.numbers import NUMERIC, by_case, to_int
from redlib.compiler.python.library.registry import function, method
from redlib.compiler.python.library.texts import pad
from redlib.compiler.python.library.time_texts import strftime, to_iso
from redlib.compiler.python.values import (
    UnsupportedError,
    Value,
    const,
    describe,
    flavour,
    kind_of,
)

_SPEC = r"(?s)(?:(.)?([<>^]))?(0)?([1-9][0-9]{0,3})?(?:\.([0-9]{1,2})(?=f))?([sdf])?"
_PERCENT = r"%(-?)(0?)([1-9][0-9]{0,3})?(\.[0-9]{1,2}(?=f))?([sdf%])"
_EMPTY = const("")


def joined(flow: Flow, pieces: Iterable[Expr]) -> Expr:
    """Works every piece out first, so that the result grows in place."""
    texts = [piece for piece in pieces if piece != _EMPTY]
    return reduce(partial(flow.call, "text.concat"), texts) if texts else _EMPTY


@function(str)
def to_text(flow: Flow, value: Value = _EMPTY, /) -> Expr:
    def choose(condition: Expr, yes: str, no: Value | None = None) -> Expr:
        text = flow.choose(
            condition, lambda: const(yes), lambda: no or to_text(flow, present(flow, value))
        )
        return expect(flow, text, "text")

    if isinstance(value, Const):
        return const(str(value.value))
    match kind_of(value), value:
        case "optional", _:
            return choose(is_none(flow, value), "None")
        case "number", _:
            return expect(flow, by_case(flow, value, partial(to_text, flow)), "text")
        case "text", Expr() as text:
            return text
        case "date", Expr() as day:
            return to_iso(flow, day)
        case "datetime", Expr() as moment:
            return to_iso(flow, moment, const(" "))
        case "bool", Expr() as condition:
            return choose(condition, "True", const("False"))
        case "int", Expr() as integer:
            return flow.call("format.integer", integer)
        case "float", Expr() as real if flavour(real) != "narrow":
            return flow.call("format.real", real)
    raise UnsupportedError(
        f"{describe(value)} is not made into text in compiled code; join its parts"
    )


@function(format)
def formatted(flow: Flow, value: Value, spec: Value = _EMPTY, /) -> Expr:
    text = constant(spec, "a format")
    if text == "":
        return to_text(flow, value)
    value = present(flow, value)
    if isinstance(value, Expr) and kind_of(value) in ("date", "datetime"):
        return strftime(flow, value, spec)
    is_number = kind_of(value) in NUMERIC
    parsed = re.fullmatch(_SPEC, text) if isinstance(text, str) else None
    codes = {"text": (None, "s"), "int": (None, "d", "f"), "float": (None, "f")}
    codes["number"] = codes["int"]
    if not parsed or parsed[6] not in codes.get(kind_of(value), ()):
        raise UnsupportedError(
            f"the format {text!r} is not compiled for {describe(value)}; a width, an alignment, "
            "'d' and '.2f' are"
        )
    fill, side, zero, width, places, code = parsed.groups()
    if code == "f":
        result = flow.call("format.fixed", as_float(flow, value), const(int(places or 6)))
    else:
        result = to_text(flow, expect(flow, value, "int") if code == "d" else value)
    if not width:
        return result
    side = side or (("=" if zero else ">") if is_number else "<")
    return pad(side, flow, result, const(int(width)), const(fill or zero or " "))


@method("text", "format")
def format_method(flow: Flow, template: Value, /, *args: Value, **named: Value) -> Value:
    pieces: list[Expr] = []
    values = {**{str(at): arg for at, arg in enumerate(args)}, **named}
    automatic = count()
    try:
        fields = list(Formatter().parse(str(constant(template, "a template"))))
    except ValueError as error:
        raise UnsupportedError(f"this template is malformed: {error}") from None
    numbering = {name == "" for _, name, _, _ in fields if name == "" or (name or "").isdigit()}
    for literal, name, spec, conversion in fields:
        pieces.append(const(literal))
        if name is not None:
            value = values.get(name or str(next(automatic)))
            if value is None or conversion or len(numbering) > 1:
                raise UnsupportedError("a compiled template takes plain fields; use an f-string")
            pieces.append(formatted(flow, value, const(spec)))
    return joined(flow, pieces)


def percent(flow: Flow, template: Value, operand: Value) -> Value:
    items = spread(flow, operand) if kind_of(operand) == "tuple" else None
    values = list(items.values if items else [operand])
    first, *rest = re.split(_PERCENT, str(constant(template, "a template")))
    fields = [rest[at : at + 6] for at in range(0, len(rest), 6)]
    stray = "%" in first + "".join(rest[5::6]) or any(f[4] == "%" and any(f[:4]) for f in fields)
    if stray or sum(field[4] != "%" for field in fields) != len(values):
        raise UnsupportedError("with %, only %s, %d and %.2f are compiled; use an f-string")
    pieces: list[Expr] = [const(first)]
    for left, zero, width, places, code, literal in fields:
        value = const("%") if code == "%" else values.pop(0)
        if code in "s%":
            value, code, zero = to_text(flow, value), "s", ""
        elif kind_of(value := present(flow, value)) not in NUMERIC:
            raise UnsupportedError(f"%{code} takes a number, not {describe(value)}")
        elif code == "d":
            value = to_int(flow, value)
        side = "<" if left else zero or ">"
        pieces += [formatted(flow, value, const(f"{side}{width or ''}{places or ''}{code}"))]
        pieces.append(const(literal))
    return joined(flow, pieces)
