"""Iterators that change an item after yielding it."""

from itertools import groupby, islice
from threading import Lock
from types import SimpleNamespace

import numpy as np
import pytest

from redlib import Items, Job, ListJoin, SourceError, Sum
from tests.sources.reading import records


def refilled(item, key, wrap=lambda item: item):
    for number in range(200):
        item[key] = number
        yield wrap(item)


def attributes():
    item = SimpleNamespace()
    for item.number in range(200):
        yield item


def seldom_changed():
    item = [0]
    for number in range(200):
        item[0] = 19900 * (number == 150)
        yield item


ITERATORS = {
    "list": (lambda: refilled([0], 0), lambda item: item[0]),
    "dict": (lambda: refilled({}, "x"), lambda item: item["x"]),
    "nested": (lambda: refilled([0], 0, lambda item: (1, item)), lambda item: item[1][0]),
    "bytearray": (lambda: refilled(bytearray(1), 0), lambda item: item[0]),
    "view": (lambda: refilled(np.zeros(9), 0, lambda item: item[:2]), lambda item: item[0]),
    "object": (attributes, lambda item: item.number),
    "seldom": (seldom_changed, lambda item: item[0]),
    "groupby": (lambda: groupby(range(200), lambda n: n // 3), lambda item: sum(item[1])),
}


@pytest.mark.parametrize(
    ("name", "engine"),
    [(name, engine) for name in ITERATORS for engine in ["serial", "threads", "processes", "auto"]]
    + [("list", "jvm"), ("dict", "jvm")],
)
def test_each_item_counts_as_it_was_when_it_was_yielded(name, engine):
    items, mapper = ITERATORS[name]
    assert Job(mapper, Sum()).run(items(), engine=engine) == 19900


@pytest.mark.parametrize("start", [2, 50, 990, 5000])
@pytest.mark.parametrize("length", [3, 200])
def test_reuse_that_begins_late_is_refused_however_brief(start, length):
    def items():
        yield from ([0] for _ in range(start))
        yield from islice(refilled([0], 0), length)
        yield from ([0] for _ in range(50))

    with pytest.raises(SourceError, match="changed an item after yielding it"):
        records(Items(items(), split_size=1000))


def test_reuse_of_what_cannot_be_copied_is_refused():
    with pytest.raises(SourceError, match="changed an item after yielding it"):
        records(refilled([0, Lock()], 0))


def test_items_that_stay_as_they_are_are_not_copied():
    class Reader:
        position = 0

    reader, table = Reader(), dict.fromkeys(range(10_000))
    rows = [[reader, table, float("nan")] for _ in range(100)]
    items = (rows[reader.position] for reader.position in range(100))
    assert Job(lambda row: [id(row)], ListJoin()).run(items) == [*map(id, rows)]


def test_a_mapper_may_change_its_own_record():
    rows = ({"x": number} for number in range(200))
    assert Job(lambda row: row.pop("x"), Sum()).run(rows, engine="threads") == 19900
