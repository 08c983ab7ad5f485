"""The loop behind `add_all`, written out for each depth of keys and each innermost reduction.

A call costs more than the work on one value, so the loop makes none for the usual value: it
unpacks the keys and then runs the innermost reduction's `shortcut`, or appends to a batch.
Anything else goes to the ordinary `add`, which is also where every error comes from. The source is
put together from this module's text and the built-ins' shortcuts, never from a user's.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from textwrap import dedent, indent
from typing import TYPE_CHECKING, Any

from redlib.reductions.errors import WrongKindError
from redlib.reductions.values import PLAIN_KEYS

if TYPE_CHECKING:
    from redlib.reductions.base import BuiltIn
    from redlib.reductions.tally import Tally

# Python compiles only twenty nested blocks.
MAX_DEPTH = 6

_LOOP = """
def loop(tally, source, mapper=None, values_in=None, type=type, tuple=tuple, dict=dict, next=next):
    reduction, leaf, state = tally.reduction, tally.leaf, tally.state
    start, add, kind_of, bare_types = leaf.start, leaf.add, leaf.kind_of, leaf.bare_types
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
    {whole}
    {check}
{entries}
    continue
reduction.add(state, item)
"""

_WHOLE = "if len(item) > 64 and leaf.add_entries(state, item): continue"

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
    if {by_key} and type(value) is float:
        next(floats){path}.append(value)
    else:
        next(batches)[kind_of(value)]{path}.append(value)
    continue
except StopIteration:
    tally.settled()
    batches, floats = tally.tickets
except (KeyError, TypeError):
    pass
tally.add_and_open(({keys}), value)
"""

_ADD = """
try:
    table = state{outer_path}
    known = {key} in table
except (KeyError, TypeError):
    table = None
if table is None or not (known or type({key}) in PLAIN_KEYS):
    reduction.add(state, ({keys} value))
elif not known and type(value) in bare_types:
    table[{key}] = value
else:
    try:
        table[{key}] = add(table[{key}] if known else start(), value)
    except WrongKindError as error:
        error.locate(reduction, {keys})
        raise
"""


def bulk_loop(tally: Tally, feed: str, atomic: bool) -> Callable[..., None]:
    """The function that adds to `tally` what `feed`, one of the three above, draws."""
    if tally.depth > MAX_DEPTH:
        return _compiled(feed, 0, "tally.add(value)")
    leaf = tally.leaf
    return _compiled(
        feed, tally.depth, _body(tally.depth, leaf.shortcut, has_batches(leaf), atomic)
    )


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


@cache
def _compiled(feed: str, depth: int, body: str) -> Callable[..., None]:
    feed = feed.format(
        item="item" if depth else "value",
        body=_nested(body, 1),
        inner_body=_nested(body, 2),
        innermost_body=_nested(body, 3),
    )
    loop: Callable[..., None] = define(
        "loop",
        _LOOP.format(feed=_nested(feed, 1)),
        PLAIN_KEYS=PLAIN_KEYS,
        SINGLE_VALUES=SINGLE_VALUES,
        WrongKindError=WrongKindError,
    )
    return loop


@cache
def _body(depth: int, shortcut: str, batched: bool, atomic: bool) -> str:
    """Source that adds `item`, a tuple or a map, or with no keys, `value`."""
    entry = _entry(depth, shortcut, batched)
    if not depth:
        return entry
    return _ITEM.format(
        keys=key_names(depth),
        entry=_nested(entry, 2),
        whole=_WHOLE if depth == 1 else "",
        check="reduction.check(state, item)" if atomic else "",
        entries=_nested(_entries(1, depth, entry), 1),
    )


def _entry(depth: int, shortcut: str, batched: bool) -> str:
    """Source that adds `value` under `key1` to `keyn`."""
    keys, path = key_names(depth), key_path(depth)
    # Only a table stays the same object, so only a table may be kept in a local.
    add = "tally.state = add(tally.state, value)"
    if depth:
        add = _ADD.format(keys=keys, key=f"key{depth}", outer_path=key_path(depth - 1))
    source = _APPEND.format(keys=keys, path=path, by_key=depth > 0) if batched else add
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
