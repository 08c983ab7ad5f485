"""Regular expressions."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache, partial

from redlib.compiler import regex
from redlib.compiler.ir.nodes import Captured, Const, Expr
from redlib.compiler.ir.types import REGEX, TEXT, Match, Optional, Sequence, Tuple
from redlib.compiler.python.captured import table_of
from redlib.compiler.python.conversions import constant, expect, present
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.library.comparisons import is_none
from redlib.compiler.python.library.prelude import strings
from redlib.compiler.python.library.registry import function, method
from redlib.compiler.python.library.sequences import new_sequence
from redlib.compiler.python.library.tables import dict_display
from redlib.compiler.python.values import (
    NO_VALUE,
    ZERO,
    Items,
    Known,
    Method,
    UnsupportedError,
    Value,
    const,
    kind_of,
)


@lru_cache(maxsize=64)
def _translate(pattern: re.Pattern[str]) -> list[int]:
    try:
        return list(regex.translate(pattern))
    except ValueError as error:
        raise UnsupportedError(f"this pattern is not compiled: {error}") from None


@function(re.compile)
def compiled(flow: Flow, pattern: Value, flags: Value = ZERO) -> Known:
    if isinstance(pattern, Known) and isinstance(pattern.value, re.Pattern) and flags == ZERO:
        return pattern
    text = constant(pattern, "a pattern")
    bits = flags.value if isinstance(flags, Known) else constant(flags, "a pattern's flags")
    if not isinstance(text, str) or not isinstance(bits, int):
        raise UnsupportedError("a pattern is a str, and its flags are those of re")
    try:
        return Known(re.compile(text, bits), "pattern")
    except (re.error, ValueError) as error:
        raise UnsupportedError(f"this pattern is malformed: {error}") from None


def _regex(flow: Flow, pattern: Known) -> Expr:
    return table_of(flow, pattern.name, REGEX, partial(_translate, pattern.value))


def _match_type(pattern: Known) -> Match:
    return Match(pattern.value.groups, tuple(pattern.value.groupindex.items()))


def _match(op: str, flow: Flow, pattern: Known, /, string: Value) -> Value:
    text, type = expect(flow, string, "text"), Optional(_match_type(pattern))
    return flow.call(f"regex.{op}", _regex(flow, pattern), text, type=type)


def _findall(flow: Flow, pattern: Known, /, string: Value) -> Value:
    groups = pattern.value.groups
    type = Sequence(Tuple((TEXT,) * groups) if groups > 1 else TEXT)
    text = expect(flow, string, "text")
    return new_sequence(flow, flow.call("regex.find_all", _regex(flow, pattern), text, type=type))


def _split(flow: Flow, pattern: Known, /, string: Value) -> Value:
    if pattern.value.groups:
        raise UnsupportedError("split() is compiled for patterns without groups; write (?:...)")
    text, type = expect(flow, string, "text"), Sequence(TEXT)
    return new_sequence(flow, flow.call("regex.split", _regex(flow, pattern), text, type=type))


def _sub(flow: Flow, pattern: Known, /, repl: Value, string: Value, count: Value = ZERO) -> Value:
    text = expect(flow, string, "text")
    if kind_of(repl) == "object":
        return flow.invoke(strings.substitute, pattern, repl, text, count)
    template = constant(repl, "a replacement that is no function")
    if isinstance(template, str) and "\\" not in template and count == ZERO:
        literal = expect(flow, repl, "text")
        return flow.call("regex.replace_all", _regex(flow, pattern), text, literal)
    return flow.invoke(strings.substitute_parts, pattern, _parts(pattern, template), text, count)


def _parts(pattern: Known, template: object) -> Items:
    """A replacement as its plain texts, and the numbers of the groups between them."""
    if not isinstance(template, str):
        raise UnsupportedError("a replacement is text or a function")
    numbers = {str(n): n for n in range(pattern.value.groups + 1)} | pattern.value.groupindex
    pieces = re.split(r"\\([1-9](?![0-9])|g<\w+>)", template)
    texts = pieces[::2]
    groups = [numbers.get(name.removeprefix("g<").rstrip(">")) for name in pieces[1::2]]
    if None in groups or "\\" in "".join(texts):
        raise UnsupportedError(
            r"a backslash in a replacement is compiled for the pattern's groups: \1 or \g<name>"
        )
    pieces[1::2] = groups
    return Items(tuple(const(piece) for piece in pieces if piece != ""))


def _finditer(flow: Flow, pattern: Known, /, string: Value) -> Value:
    text, type = expect(flow, string, "text"), Sequence(_match_type(pattern))
    return flow.invoke(
        iter, flow.call("regex.find_matches", _regex(flow, pattern), text, type=type)
    )


def _of_module(name: str, count: int) -> Callable[..., Value]:
    """A function of `re`, which takes a pattern, `count` arguments of its method, and flags."""

    def lower(
        flow: Flow, pattern: Value, *args: Value, flags: Value = ZERO, **options: Value
    ) -> Value:
        if len(args) == count + 1 and name not in ("split", "sub"):
            args, flags = args[:-1], args[-1]
        return flow.invoke(Method(compiled(flow, pattern, flags), name), *args, **options)

    return lower


_METHODS: dict[str, Callable[..., Value]] = {
    **{name: partial(_match, name) for name in ("match", "search", "fullmatch")},
    "findall": _findall,
    "finditer": _finditer,
    "split": _split,
    "sub": _sub,
}
for _name, _lowering in _METHODS.items():
    method("pattern", _name)(_lowering)
    function(getattr(re, _name))(_of_module(_name, 2 if _name == "sub" else 1))


def _type(match: Expr) -> Match:
    assert isinstance(match.type, Match)
    return match.type


@method("match", "group")
def group(flow: Flow, match: Expr, /, *groups: Value) -> Value:
    if len(groups) > 1:
        return Items(tuple(group(flow, match, each) for each in groups))
    which = groups[0] if groups else const(0)
    if isinstance(which, Const | Captured) and which.type == TEXT:
        which = const(dict(_type(match).names).get(which.value, -1))
    index = expect(flow, which, "int")
    if isinstance(index, Const) and 0 <= index.value <= _type(match).groups:
        return flow.call("seq.at", match, index, type=Optional(TEXT) if index.value else TEXT)
    flow.call("require", flow.call("ge", index, const(0)))
    return flow.call("seq.get", match, index, type=Optional(TEXT))


def _position(is_end: bool, flow: Flow, match: Expr, which: Value = ZERO, /) -> Value:
    part = group(flow, match, which)

    def index() -> Value:
        text = flow.call("seq.at", match, const(-1), type=TEXT)
        return flow.call("chars.index_of_part", text, expect(flow, part, "text"), const(is_end))

    return flow.choose(is_none(flow, part), lambda: const(-1), index)


method("match", "start")(partial(_position, False))
method("match", "end")(partial(_position, True))


def _group_or(flow: Flow, match: Expr, index: int, default: Value) -> Value:
    text = group(flow, match, const(index))
    if default == NO_VALUE:
        return text
    return flow.choose(is_none(flow, text), lambda: default, partial(present, flow, text))


@method("match", "groups")
def groups(flow: Flow, match: Expr, /, default: Value = NO_VALUE) -> Value:
    indexes = range(1, _type(match).groups + 1)
    return Items(tuple(_group_or(flow, match, index, default) for index in indexes))


@method("match", "groupdict")
def groupdict(flow: Flow, match: Expr, /, default: Value = NO_VALUE) -> Value:
    names = dict(_type(match).names)
    values = [_group_or(flow, match, index, default) for index in names.values()]
    return dict_display(flow, list(map(const, names)), values)
