"""The builtins and the functions of `itertools`, `bisect` and `math` that loop."""

from __future__ import annotations

import bisect
import functools
import itertools
import math
import operator
from typing import Any

from redlib.compiler.python.library.prelude.intrinsics import (
    compensated,
    fail,
    in_any_order,
    is_float,
    is_int,
    iterator,
    norm,
    perhaps_unread,
    rounding_error,
    sort_by,
)
from redlib.compiler.python.library.registry import function

ABSENT: Any = object()


def any_up_to_first(items: Any) -> Any:
    for item in in_any_order(items):  # noqa: SIM110
        if item:
            return True
    return False


def any_of_all(items: Any) -> Any:
    found = False
    for item in in_any_order(perhaps_unread(items)):
        if item:
            found = True
    return found


@function(all)
def all_(items: Any, /) -> Any:
    return not any(not item for item in items)


@function(min)
def min_(*items: Any, key: Any = None, default: Any = ABSENT) -> Any:
    return extreme(candidates(items, default), key, default, False)


@function(max)
def max_(*items: Any, key: Any = None, default: Any = ABSENT) -> Any:
    return extreme(candidates(items, default), key, default, True)


def candidates(args: Any, default: Any) -> Any:
    if len(args) == 1:
        return args[0]
    return args if args and default is ABSENT else fail()


def extreme(items: Any, key: Any, default: Any, greatest: Any) -> Any:
    best: Any
    best_rank: Any
    found = False
    for item in in_any_order(items) if key is None else items:
        rank = item if key is None else key(item)
        if not found or (rank > best_rank if greatest else rank < best_rank):  # noqa: F821
            best, best_rank, found = item, rank, True
    if found:
        return best
    if default is ABSENT:
        raise ValueError
    return default


def plain_sum(items: Any, total: Any) -> Any:
    for item in in_any_order(items):
        total = total + item
    return total


def compensated_sum(items: Any, total: Any, of_ints: Any) -> Any:
    """From Python 3.12, `sum` adds back what it lost to rounding; from 3.14, for ints too."""
    lost = 0.0
    for item in in_any_order(items):
        if (is_float(item) or (of_ints and is_int(item))) and is_float(total):
            lost += rounding_error(total, item)
        total = total + item
    return compensated(total, lost)


@function(math.prod)
def product(items: Any, /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


@function(functools.reduce)
def reduce(combine: Any, items: Any, result: Any = ABSENT, /) -> Any:
    if result is ABSENT:
        return reduce_from_first(combine, items)
    for item in items:
        result = combine(result, item)
    return result


def reduce_from_first(combine: Any, items: Any) -> Any:
    result: Any
    found = False
    for item in items:
        result, found = combine(result, item) if found else item, True  # noqa: F821
    return result if found else fail()


@function(sorted)
def sorted_(items: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    items = list(in_any_order(items) if key is None else items)
    return sort_by(items, items if key is None else [key(item) for item in items], reverse)


@function(enumerate)
def enumerate_(iterable: Any, start: Any = 0) -> Any:
    index = operator.index(start)
    for item in iterable:
        yield index, item
        index += 1


@function(map)
def map_(change: Any, /, *iterables: Any) -> Any:
    if len(iterables) == 1:
        return (change(item) for item in iterables[0])
    return (change(*items) for items in zip(*iterables, strict=False))


@function(filter)
def filter_(keep: Any, items: Any, /) -> Any:
    return (item for item in items if (item if keep is None else keep(item)))


@function(iter)
def iter_(items: Any, /) -> Any:
    return (item for item in items)


@function(next)
def next_(items: Any, default: Any = ABSENT, /) -> Any:
    for item in iterator(items):
        return item
    return fail() if default is ABSENT else default


@function(itertools.chain)
def chain(*iterables: Any) -> Any:
    return (item for items in iterables for item in items)


@function(itertools.chain.from_iterable)
def flatten(iterables: Any, /) -> Any:
    return (item for items in iterables for item in items)


def transpose(sequences: Any) -> Any:
    """`zip(*sequences)`."""
    rows = list(sequences)
    for row in rows:
        if not isinstance(row, list | tuple | str):
            fail("zip(*...) is compiled for lists, tuples and text")
    return columns_of(rows)


def columns_of(rows: Any) -> Any:
    at = 0
    while rows and all(at < len(row) for row in rows):
        yield tuple(row[at] for row in rows)
        at += 1


@function(itertools.pairwise)
def pairwise(items: Any, /) -> Any:
    previous: Any
    found = False
    for item in items:
        if found:
            yield previous, item  # noqa: F821
        previous, found = item, True


@function(itertools.combinations)
def combinations(iterable: Any, r: Any) -> Any:
    items = list(iterable)
    if r != 2:
        fail("combinations() is compiled for pairs; write loops")
    return ((items[i], items[j]) for i in range(len(items)) for j in range(i + 1, len(items)))


@function(itertools.product)
def pairs_of(first: Any, second: Any = ABSENT, /, *, repeat: Any = 1) -> Any:
    if repeat != (2 if second is ABSENT else 1):
        fail("product() is compiled for pairs; write loops")
    left = list(first)
    right = left if second is ABSENT else list(second)
    return ((a, b) for a in left for b in right)


@function(bisect.bisect_right)
def bisect_right(items: Any, wanted: Any, /) -> Any:
    return search(items, lambda item: not wanted < item)


@function(bisect.bisect_left)
def bisect_left(items: Any, wanted: Any, /) -> Any:
    return search(items, lambda item: item < wanted)


def search(items: Any, is_before: Any) -> Any:
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        if is_before(items[middle]):
            low = middle + 1
        else:
            high = middle
    return low


@function(divmod)
def divmod_(left: Any, right: Any, /) -> Any:
    return left // right, left % right


@function(pow)
def pow_(base: Any, exp: Any) -> Any:
    return base**exp


@function(math.radians)
def radians(x: Any, /) -> Any:
    return math.copysign(x, x) * (math.pi / 180)


@function(math.degrees)
def degrees(x: Any, /) -> Any:
    return math.copysign(x, x) * (180 / math.pi)


@function(math.dist)
def dist(first: Any, second: Any, /) -> Any:
    if len(first) != len(second):
        raise ValueError
    return norm(math.fabs(a + 0.0 - b) for a, b in zip(first, second, strict=False))
