"""The methods of lists, dicts and sets."""

from __future__ import annotations

from typing import Any

from redlib.compiler.python.library.prelude.intrinsics import counter, perhaps_unread, same_item
from redlib.compiler.python.library.registry import function, method


def has_item(items: Any, wanted: Any) -> Any:
    return any(same_item(wanted, item) for item in items)


@method("list tuple", "count")
def count(items: Any, wanted: Any, /) -> Any:
    return sum(same_item(wanted, item) for item in items)


@method("list tuple", "index")
def index(items: Any, wanted: Any, /) -> Any:
    for at, item in enumerate(items):
        if same_item(wanted, item):
            return at
    raise ValueError


@method("list", "remove")
def remove(items: Any, wanted: Any, /) -> None:
    items.pop(items.index(wanted))


def count_into(counts: Any, items: Any) -> None:
    for item in items:
        counts[item] += 1


@method("dict", "most_common")
def most_common(counts: Any, n: Any = None) -> Any:
    ranked = sorted(counter(counts).items(), key=lambda entry: entry[1], reverse=True)
    return ranked if n is None else ranked[: max(n, 0)]


@method("set", "union")
def union(first: Any, second: Any, /) -> Any:
    return {item for items in (first, second) for item in items}


@method("set", "intersection")
def intersection(first: Any, second: Any, /) -> Any:
    return {item for item in perhaps_unread(second) if item in first}


@method("set", "difference")
def difference(first: Any, second: Any, /) -> Any:
    second = as_set(second)
    return {item for item in first if item not in second}


@method("set", "isdisjoint")
def isdisjoint(first: Any, second: Any, /) -> Any:
    return not any(item in first for item in second)


@method("set", "issuperset")
def issuperset(first: Any, second: Any, /) -> Any:
    return all(item in first for item in second)


@method("set", "issubset")
def issubset(first: Any, second: Any, /) -> Any:
    return issuperset(as_set(second), first)


def as_set(items: Any) -> Any:
    return items if isinstance(items, set | frozenset) else set(perhaps_unread(items))


def compare_sets(op: Any, left: Any, right: Any) -> Any:
    if op == "eq" or op == "ne":
        return (len(left) == len(right) and issuperset(left, right)) == (op == "eq")
    if op == "lt" or op == "le":
        return (op == "le" or len(left) < len(right)) and issuperset(right, left)
    return (op == "ge" or len(left) > len(right)) and issuperset(left, right)


@function(dict.fromkeys)
def from_keys(keys: Any, value: Any = None, /) -> Any:
    return {key: value for key in keys}  # noqa: C420


def items_at(item: Any, *keys: Any) -> Any:
    return item[keys[0]] if len(keys) == 1 else (item[keys[0]], item[keys[1]])
