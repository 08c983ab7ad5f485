"""The loop behind `add_all`, written out for each depth of keys and each innermost reduction.

A call costs more than the work on one value, so the loop makes none for the usual value: it
unpacks the keys and then runs the innermost reduction's `shortcut`, or appends to a batch.
Anything else goes to the ordinary `add`, which is also where every error comes from. The source is
put together from this module's text and the built-ins' shortcuts, never from a user's.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from textwrap import dedent, indent
from typing import TYPE_CHECKING, Any

from redlib.reductions.errors import WrongKindError
from redlib.reductions.values import PLAIN_KEYS

if TYPE_CHECKING:
    from redlib.reductions.base import BuiltIn
    from redlib.reductions.tally import Tally

Loop = Callable[["Tally", Iterable[Any]], None]

# Python compiles only twenty nested blocks.
MAX_DEPTH = 6

_LOOP = """
def loop(tally, values, type=type, tuple=tuple, dict=dict, int=int, float=float):
    reduction, leaf = tally.reduction, tally.leaf
    start, add, kind_of = leaf.start, leaf.add, leaf.kind_of
    state, batches, room = tally.state, tally.batches, tally.room
    try:
        for {item} in values:
{body}
    finally:
        tally.room = room
"""

_ITEM = """
if type(item) is tuple:
    try:
        {keys} value = item
    except ValueError:
        pass
    else:
{entry}
        continue
elif type(item) is dict:
    {check}
{entries}
    continue
reduction.add(state, item)
"""

_ENTRIES = """
for key{level}, value in {source}.items():
    if type(value) is not dict or not value:
        reduction.add(state, ({keys} value))
        continue
{entries}
"""

_SHORTCUT = """
try:
{shortcut}
except (LookupError, TypeError, ArithmeticError):
{add}
    continue
"""

_APPEND = """
try:
    batches[kind_of(value)]{path}.append(value)
except (KeyError, TypeError):
    pass
else:
    room -= 1
    if room < 0:
        tally.settled()
        room = tally.room
    continue
tally.add_and_open(({keys}), value)
"""

_ADD = """
try:
    table = state{outer_path}
    held = table[{key}] if {key} in table else start() if type({key}) in PLAIN_KEYS else table
except (KeyError, TypeError):
    held = table = None
if held is table:
    reduction.add(state, ({keys} value))
else:
    try:
        table[{key}] = add(held, value)
    except WrongKindError as error:
        error.locate(reduction, {keys})
        raise
"""


def bulk_loop(depth: int, leaf: BuiltIn[Any, Any, Any], atomic: bool) -> Loop:
    """The loop for `leaf` under `depth` nested `MapUnion`s."""
    if depth > MAX_DEPTH:
        return _plain_loop
    return _compiled(depth, leaf.shortcut, has_batches(leaf), atomic)


def has_batches(leaf: BuiltIn[Any, Any, Any]) -> bool:
    """Whether any value of `leaf` can wait in a batch."""
    return bool(leaf.batch_types) or leaf.kind_of is not type


def key_names(depth: int) -> str:
    """`key1, key2,` for a depth of two."""
    return " ".join(f"key{level}," for level in range(1, depth + 1))


def key_path(depth: int) -> str:
    """`[key1][key2]` for a depth of two."""
    return "".join(f"[key{level}]" for level in range(1, depth + 1))


def define(name: str, source: str, **names: Any) -> Any:
    """The function `name` that `source` defines, with `names` as its globals."""
    exec(compile(source, f"<redlib {name}>", "exec"), names)
    return names[name]


def _plain_loop(tally: Tally, values: Iterable[Any]) -> None:
    for value in values:
        tally.add(value)


@cache
def _compiled(depth: int, shortcut: str, batched: bool, atomic: bool) -> Loop:
    body = entry = _entry(depth, shortcut, batched)
    if depth:
        body = _ITEM.format(
            keys=key_names(depth),
            entry=_nested(entry, 2),
            check="reduction.check(state, item)" if atomic else "",
            entries=_nested(_entries(1, depth, entry), 1),
        )
    source = _LOOP.format(item="item" if depth else "value", body=_nested(body, 3))
    loop: Loop = define("loop", source, PLAIN_KEYS=PLAIN_KEYS, WrongKindError=WrongKindError)
    return loop


def _entry(depth: int, shortcut: str, batched: bool) -> str:
    """Source that adds `value` under `key1` to `keyn`."""
    keys, path = key_names(depth), key_path(depth)
    # Only a table stays the same object, so only a table may be kept in a local.
    add = "tally.state = add(tally.state, value)"
    if depth:
        add = _ADD.format(keys=keys, key=f"key{depth}", outer_path=key_path(depth - 1))
    source = _APPEND.format(keys=keys, path=path) if batched else add
    if not shortcut:
        return source
    shortcut = dedent(shortcut).replace("STATE", f"state{path}" if depth else "tally.state")
    return _SHORTCUT.format(shortcut=_nested(shortcut, 1), add=_nested(add, 1)) + source


def _entries(level: int, depth: int, entry: str) -> str:
    """Source that runs `entry` on everything in a nested map."""
    source = "item" if level == 1 else "value"
    if level == depth:
        return f"for key{level}, value in {source}.items():\n{_nested(entry, 1)}"
    entries = _nested(_entries(level + 1, depth, entry), 1)
    return _ENTRIES.format(level=level, source=source, keys=key_names(level), entries=entries)


def _nested(source: str, levels: int) -> str:
    return indent(source.strip("\n"), "    " * levels)
