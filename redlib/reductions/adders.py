"""The source of `Reducible.add`, written out as in `loops`.

A fixed number of parameters makes the call a fifth cheaper than `*items` does.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from redlib.reductions import loops
from redlib.reductions.threaded import Parts
from redlib.reductions.values import MISSING

# `local.batches` and `local.floats` are the tickets of the thread's tally. The rest is a function
# of its own, since each local variable would slow this one.
_WITHOUT_LOCK = """
def add({parameters}):
    {gather}
    try:
        if {by_key} and type(value) is float:
            next(local.floats){path}.append(value)
            return
        if not {by_key} or value is not MISSING:
            next(local.batches)[{kind}]{path}.append(value)
            return
    except StopIteration:
        parts.make_room()
    except (AttributeError, KeyError, TypeError):
        pass
    add_with_lock({keys} value)
"""

_WITH_LOCK = """
def add({parameters}):
    {gather}
    if value is MISSING:
        return parts.add({given})
    try:
        part = local.part
    except AttributeError:
        part = parts.own()
    with part.lock:
        if not part.ready:
            parts.prepare(part)
        tally = part.tally
        state = tally.state
        for _ in (None,):
{entry}
        part.added = True
"""


def adder(parts: Parts) -> Callable[..., None]:
    """The function that adds to the calling thread's part."""
    depth, leaf = parts.reduction.levels()
    if depth > loops.MAX_DEPTH:
        return parts.add
    shape = loops.Shape.of(depth, leaf)
    with_lock, without_lock = _sources(shape)
    names = {"parts": parts, "local": parts.local, "MISSING": MISSING}
    add = loops.define(with_lock, reduction=parts.reduction, leaf=leaf, **names)
    if shape.kind:
        add = loops.define(without_lock, add_with_lock=add, **names)
    add.__qualname__ = f"Reducible({parts.reduction!r}).add"
    return add


@cache
def _sources(shape: loops.Shape) -> tuple[str, str]:
    depth, keys = shape.depth, loops.key_names(shape.depth)
    later = [f"key{level}=MISSING" for level in range(2, depth + 1)]
    fields = {
        "parameters": ", ".join(["key1", *later, "value=MISSING", "/"]),
        "gather": "",
        "given": "key1" if depth == 1 else f"*[key for key in ({keys}) if key is not MISSING]",
        "by_key": depth > 0,
        "keys": keys,
        "path": loops.key_path(depth),
        "kind": shape.kind,
        "entry": loops.nested(shape.single_entry(), 3),
    }
    if not depth:
        fields.update(parameters="value, /, *more", gather="if more: value = value, *more")
    return _WITH_LOCK.format(**fields), _WITHOUT_LOCK.format(**fields)
