"""The source of `add` and `add_all`, written out for each depth of keys and innermost reduction.

A call costs more than the work on one value, so this code makes none for the usual value: it
unpacks the keys and then runs the innermost reduction's `shortcut`, or appends to a batch.
Anything else goes to the ordinary `add`, which is also where every error comes from. The source is
put together from this module's text and the built-ins' shortcuts, never from a user's.
"""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from functools import cache
from textwrap import dedent, indent
from types import CodeType
from typing import TYPE_CHECKING, Any, NamedTuple

from redlib.reductions.errors import WrongKindError
from redlib.reductions.totals import is_moderate
from redlib.reductions.values import DICTS, IMMUTABLE, PLAIN_KEYS, as_key

if TYPE_CHECKING:
    from redlib.reductions.base import BuiltIn

# Python compiles only twenty nested blocks.
MAX_DEPTH = 6

_FUNCTION = """
def add(tally, source, mapper=None, values_in=None, type=type, tuple=tuple, next=next):
    reduction, leaf, state = tally.reduction, tally.leaf, tally.state
    batches, floats = tally.tickets
{feed}
"""

# Where the values come from. A mapper is called right in the loop, since a generator or `map`
# around it would cost a tenth of a light job's time.
GIVEN = """
for {item} in source:
{body}
"""
YIELDED = """
for record in source:
    for {item} in mapper(record):
{inner_body}
"""
RETURNED = """
for record in source:
    {item} = mapper(record)
    if type({item}) is not tuple and type({item}) not in SINGLE_VALUES:
        for {item} in values_in({item}):
{innermost_body}
        continue
{body}
"""
SINGLE_VALUES = frozenset({tuple, int, float, str, bool, bytes, dict, set, frozenset})

_ADD_ONE = """
def add(tally, {item}):
    reduction, leaf, state = tally.reduction, tally.leaf, tally.state
    for _ in (None,):
{body}
"""

# How an item is taken apart into keys and a value.
_ITEM = """
if type(item) is tuple:
    try:
        {keys} value = item
    except ValueError:
        pass
    else:
{entry}
        continue
elif type(item) in DICTS:
    {whole}
    {check}
{entries}
    continue
reduction.add(state, item)
"""
_WHOLE = "if len(item) > 64 and leaf.add_entries(state, item): continue"
_ENTRIES = """
for key{level}, value in {source}.items():
    if type(value) not in DICTS or not value:
        reduction.add(state, ({keys} value))
        continue
{entries}
"""

# The ways to add a value under its keys. One that has added it may `continue`.
_SHORTCUT = """
try:
{shortcut}
except ({errors}):
    pass
"""
_APPEND = """
try:
{first}
    if {by_key} and type(value) is float:
        next({floats}){path}.append(value)
    else:
        next({batches})[{kind}]{path}.append(value)
    continue
except StopIteration:
    batches, floats = tally.make_room()
except (LookupError, TypeError):
    pass
"""
_FIND = """
try:
    table = state{outer_path}
    known = {key} in table
except (KeyError, TypeError):
    table = known = None
"""
_STEP = """
if table is None or not (known or type({key}) in PLAIN_KEYS):
    reduction.add(state, ({keys} value))
elif not known and type(value) in leaf.bare_types:
    table[{key}] = value
else:
    try:
        table[{key}] = leaf.add(table[{key}] if known else leaf.start(), value)
    except WrongKindError as error:
        error.locate(reduction, {keys})
        raise
"""
# Only a table stays the same object, so only a table may be kept in a local.
_STEP_WITHOUT_KEYS = "tally.state = leaf.add(tally.state, value)\n"
_OPEN = "tally.open_batch({kind}, ({keys}), value)\n"


class Shape(NamedTuple):
    """All that the source depends on."""

    depth: int
    """How many keys a value has."""
    shortcut: str
    kind: str
    """Source for what sorts `value` into a batch; empty if none can wait in one."""

    @classmethod
    def of(cls, depth: int, leaf: BuiltIn[Any, Any, Any]) -> Shape:
        """The shape of `leaf` under so many `MapUnion`s."""
        kind = leaf.kind_source or ("type(value)" if leaf.batch_types else "")
        return cls(depth, leaf.shortcut, kind)

    def bulk_entry(self) -> str:
        """Source that adds `value` under `key1` to `keyn`, in a long loop."""
        if not self.kind:
            return self._shortcut() + self._find() + self._step()
        # A key that the shortcut misses has no batch either.
        shortcut = self._shortcut("TypeError, ArithmeticError")
        append = self._append(self.kind, "batches", "floats", first=shortcut)
        # Many keys come only once, so the first value of each opens no batch.
        opening = _only_if("known" if self.depth else "True", self._open(self.kind))
        return append + self._find() + self._step() + opening

    def single_entry(self) -> str:
        """The same for a call that adds one value.

        It prefers a batch to the shortcut, since `Reducible` needs no lock to append.
        """
        tries = self._shortcut()
        if self.kind:
            append = self._append("kind", "tally.tickets[0]", "tally.tickets[1]")
            tries = _only_if("kind not in leaf.batch_types", tries)
            tries += _only_if("kind in tally.batches", append)
        if self.depth:
            tries = self._find() + _only_if("known", tries)
        source = tries + self._step()
        return f"kind = {self.kind}\n{source}{self._open('kind')}" if self.kind else source

    def around(self, entry: str, atomic: bool) -> tuple[str, str]:
        """The name of an item, and source that runs `entry` on everything in it."""
        if not self.depth:
            return "value", entry
        if self.depth > MAX_DEPTH:
            return "item", "reduction.add(state, item)"
        return "item", _ITEM.format(
            keys=key_names(self.depth),
            entry=nested(entry, 2),
            whole=_WHOLE if self.depth == 1 else "",
            check="reduction.check(state, item)" if atomic else "",
            entries=nested(self._entries(1, entry), 1),
        )

    def _entries(self, level: int, entry: str) -> str:
        source = "item" if level == 1 else "value"
        if level == self.depth:
            return f"for key{level}, value in {source}.items():\n{nested(entry, 1)}"
        entries = nested(self._entries(level + 1, entry), 1)
        return _ENTRIES.format(level=level, source=source, keys=key_names(level), entries=entries)

    def _shortcut(self, errors: str = "LookupError, TypeError, ArithmeticError") -> str:
        state = f"state{key_path(self.depth)}" if self.depth else "tally.state"
        shortcut = nested(dedent(self.shortcut).replace("STATE", state), 1)
        return shortcut and _SHORTCUT.format(shortcut=shortcut, errors=errors)

    def _append(self, kind: str, batches: str, floats: str, first: str = "") -> str:
        path, by_key = key_path(self.depth), self.depth > 0
        return _APPEND.format(
            path=path,
            by_key=by_key,
            kind=kind,
            batches=batches,
            floats=floats,
            first=nested(first, 1),
        )

    def _find(self) -> str:
        if not self.depth:
            return ""
        return _FIND.format(key=f"key{self.depth}", outer_path=key_path(self.depth - 1))

    def _step(self) -> str:
        if not self.depth:
            return _STEP_WITHOUT_KEYS
        return _STEP.format(key=f"key{self.depth}", keys=key_names(self.depth))

    def _open(self, kind: str) -> str:
        return _OPEN.format(kind=kind, keys=key_names(self.depth))


@cache
def bulk_adder(shape: Shape, feed: str, atomic: bool) -> Callable[..., None]:
    """The function that adds to a tally what `feed`, one of the three above, draws.

    With `atomic`, a map is added whole or not at all.
    """
    item, body = shape.around(shape.bulk_entry(), atomic)
    feed = feed.format(
        item=item, body=nested(body, 1), inner_body=nested(body, 2), innermost_body=nested(body, 3)
    )
    return define(_FUNCTION.format(feed=nested(feed, 1)))


@cache
def single_adder(shape: Shape) -> Callable[[Any, Any], None]:
    """The function that adds one value to a tally."""
    item, body = shape.around(shape.single_entry(), atomic=True)
    return define(_ADD_ONE.format(item=item, body=nested(body, 2)))


def key_names(depth: int) -> str:
    """`key1, key2,` for a depth of two."""
    return " ".join(f"key{level}," for level in range(1, depth + 1))


def key_path(depth: int) -> str:
    """`[key1][key2]` for a depth of two."""
    return "".join(f"[key{level}]" for level in range(1, depth + 1))


def nested(source: str, levels: int) -> str:
    """`source`, indented."""
    return indent(source.strip("\n"), "    " * levels)


def define(source: str, **names: Any) -> Callable[..., None]:
    """The function `add` that `source` defines, with `names` among its globals."""
    names.update(
        as_key=as_key,
        is_moderate=is_moderate,
        Decimal=Decimal,
        DICTS=DICTS,
        IMMUTABLE=IMMUTABLE,
        PLAIN_KEYS=PLAIN_KEYS,
        SINGLE_VALUES=SINGLE_VALUES,
        WrongKindError=WrongKindError,
    )
    exec(_compiled(source), names)
    function: Callable[..., None] = names.pop("add")
    # Python specialises a function's code for its globals, so each needs code of its own.
    function.__code__ = function.__code__.replace()
    return function


@cache
def _compiled(source: str) -> CodeType:
    return compile(source, "<redlib add>", "exec")


def _only_if(condition: str, source: str) -> str:
    return source and f"if {condition}:\n{nested(source, 1)}\n"
