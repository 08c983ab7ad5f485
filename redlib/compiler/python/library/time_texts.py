"""Dates and times to and from text."""

from __future__ import annotations

import locale
import re
import warnings
from datetime import date, datetime
from functools import lru_cache, partial
from importlib import import_module

from redlib.compiler.ir.nodes import Const, Expr
from redlib.compiler.ir.types import DATE, DATETIME, Optional, Type
from redlib.compiler.python.conversions import constant, expect, present
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.library.registry import function, method
from redlib.compiler.python.values import Known, Method, UnsupportedError, Value, const

_READ = "YymbBdaAzHIpMSf%"
_WRITTEN = _READ + "juwUWGV"
_NAMES = "bBaAp"
_SHORTHANDS = {"%F": "%Y-%m-%d", "%T": "%H:%M:%S"}
_ISO_CLOCKS = {
    "auto": "%H:%M:%S%.",
    "hours": "%H",
    "minutes": "%H:%M",
    "seconds": "%H:%M:%S",
    "microseconds": "%H:%M:%S.%f",
}


def _from_iso(type: Type, flow: Flow, text: Value, /) -> Expr:
    with_clock = const(type == DATETIME)
    return flow.call("time_parser.iso", expect(flow, text, "text"), with_clock, type=type)


function(date.fromisoformat)(partial(_from_iso, DATE))
function(datetime.fromisoformat)(partial(_from_iso, DATETIME))


@method("date datetime", "isoformat")
def to_iso(flow: Flow, moment: Expr, /, *args: Value, **named: Value) -> Expr:
    options = dict(zip(("sep", "timespec"), args, strict=False)) | named
    separator = constant(options.get("sep", const("T")), "the separator")
    clock = _ISO_CLOCKS.get(str(constant(options.get("timespec", const("auto")), "timespec")))
    allowed = ("sep", "timespec") if moment.type == DATETIME else ()
    known = sum(name in allowed for name in options) == len(args) + len(named)
    if not known or not clock or separator not in ("T", " "):
        raise UnsupportedError("isoformat() is not compiled with these arguments; use strftime()")
    format = "%Y-%m-%d" if moment.type == DATE else f"%Y-%m-%d{separator}{clock}%:"
    return flow.call("time_formats.format", moment, const(format))


@method("date datetime", "strftime")
def strftime(flow: Flow, moment: Expr, /, format: Value) -> Expr:
    text = re.sub("%.", lambda found: _SHORTHANDS.get(found[0], found[0]), _text_of(format))
    return flow.call("time_formats.format", moment, _checked(text, _WRITTEN))


@function(datetime.strptime)
def strptime(flow: Flow, string: Value, format: Value, /) -> Value:
    text, checked = flow.hold(expect(flow, string, "text")), _checked(_text_of(format), _READ)
    directives = [each for each in re.findall("%(.)", checked.value) if each != "%"]
    if len(set(directives)) < len(directives):
        raise UnsupportedError("strptime() takes each directive once")
    parsed = flow.call("time_parser.by_format", text, checked, type=Optional(DATETIME))

    def raise_if_python_would() -> None:
        match = flow.invoke(Method(Known(_pattern(checked.value), "format"), "fullmatch"), text)
        assert isinstance(match, Expr)
        flow.branch(flow.call("optional.is_none", match), partial(flow.throw, ValueError))

    if flow.handlers:
        flow.branch(flow.call("optional.is_none", parsed), raise_if_python_would)
    return present(flow, parsed)


@lru_cache(maxsize=64)
def _pattern(format: str) -> re.Pattern[str]:
    """What Python's own `strptime` matches a text against."""
    with warnings.catch_warnings(action="ignore"):
        pattern: re.Pattern[str] = import_module("_strptime").TimeRE().compile(format)
    return pattern


def _text_of(format: Value) -> str:
    text = constant(format, "a format (keep several in a tuple)")
    if not isinstance(text, str) or "\0" in text:
        raise UnsupportedError("a format is text")
    return text


def _checked(format: str, known: str) -> Const:
    for directive in re.findall("(?s)%(.?)", format):
        if not directive or directive not in known:
            offered = " ".join(f"%{each}" for each in known)
            raise UnsupportedError(f"%{directive} is not compiled here; these are: {offered}")
        if directive in _NAMES and not re.match(r"C\b|POSIX", locale.setlocale(locale.LC_TIME)):
            raise UnsupportedError(f"%{directive} is compiled for the C locale; use numbers")
    return const(format)
