"""Reducible in both styles; test_races.py has it under contention."""

import asyncio
import copy
import gc
import pickle
import threading
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from greenlet import greenlet

from redlib import (
    Aggregation,
    Combine,
    Count,
    Each,
    EmptyError,
    FloatAverage,
    IntegerMinimum,
    IntegerSum,
    Largest,
    ListJoin,
    MapUnion,
    Minimum,
    Reducible,
    SetIntersection,
    SetUnion,
    SkipNone,
    Sum,
    Variance,
)


def on_a_thread(function, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def test_every_way_to_give_keys():
    roads = Reducible(MapUnion(MapUnion(IntegerSum())))
    for _ in range(2):
        roads.add("a", "b", 1)
        roads.add("a", {"b": 1})
        roads.add(("a", "b", 1))
        roads.add({"a": {"b": 1}})
        roads.add_all([("a", "b", 1), {"a": {"b": 1}}])
    assert roads.reduce() == roads.reduce() == {"a": {"b": 12}}
    for items in (), ("a", "b"), ("a", "b", 1, 2), ("a", [], 1):
        with pytest.raises(TypeError, match="MapUnion"):
            roads.add(*items)
    pairs = Reducible(Each(Sum(), Count()))
    pairs.add(1, "a")
    pairs.add((2, "b"))
    assert pairs.reduce() == (3, 2)


def test_every_value_weighs_the_same():
    mean = Reducible(FloatAverage())
    on_a_thread(mean.add_all, [1, 2, 3])
    mean.add(10)
    assert mean.reduce() == 4


def test_a_bad_value_fails_its_own_add():
    least = Reducible(MapUnion(Minimum()))
    least.add_all([("k", 2.0), ("k", 1.0)])
    with pytest.raises(TypeError, match=r"'a'.*\['k'\]"):
        least.add("k", "a")
    assert least.drain() == {"k": 1.0}
    least.add("k", "a")
    with pytest.raises(TypeError, match="cannot order"):
        least.add("k", 1.0)
    assert least.drain() == {"k": "a"}


def test_a_rejected_add_does_not_rule_out_set():
    total = Reducible(IntegerSum())
    with pytest.raises(TypeError):
        total.add("1")
    total.set(2)
    assert total.reduce() == 2


def test_values_of_two_threads_that_do_not_mix_fail_the_reader():
    least = Reducible(Minimum())
    on_a_thread(least.add, 1)
    on_a_thread(least.add, "a")
    on_a_thread(least.add, 2)
    for read in least.reduce, least.drain, least.drain_accumulator, least.reduce, least.drain:
        with pytest.raises(TypeError, match="cannot order"):
            read()


@pytest.mark.parametrize("threads_end", [False, True])
def test_a_drain_that_cannot_merge_loses_nothing(threads_end):
    broken = False

    def union(first, second):
        if broken:
            first.clear()
            raise OSError("not now")
        return first | second

    index = Reducible(MapUnion(Combine(union, commutative=True)))
    with ExitStack() as stack:
        pools = [stack.enter_context(ThreadPoolExecutor(1)) for _ in range(5)]
        for number, pool in enumerate(pools):
            pool.submit(index.add, {number: {number}, "all": {number}}).result()
        broken = True
        if threads_end:
            stack.close()
        index.add("late", {5})
        for drain in index.drain, index.drain_accumulator:
            with pytest.raises(OSError, match="not now"):
                drain()
        broken = False
        own_keys = {number: {number} for number in range(5)}
        assert index.drain() == {**own_keys, "all": {0, 1, 2, 3, 4}, "late": {5}}
        assert index.drain() == {}


@pytest.mark.parametrize("step", ["merge", "finish"])
def test_a_drain_that_an_aggregation_fails_loses_nothing(step, monkeypatch):
    class Total(Aggregation):
        def start(self):
            return 0

        def add(self, state, value):
            return state + value

        merge = add

        def finish(self, state):
            return state

    total = Reducible(Total())
    total.add(3)
    on_a_thread(total.add, 4)
    with monkeypatch.context() as patch:
        patch.setattr(Total, step, lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            total.drain()
    total.add(10)
    assert total.drain() == 17


def test_a_drain_leaves_no_trace_of_its_keys():
    means = Reducible(MapUnion(MapUnion(FloatAverage())))
    means.add_all([("a", "b", 1.0), ("c", "d", 2.0)] * 2)
    assert means.drain() == {"a": {"b": 1.0}, "c": {"d": 2.0}}
    means.add("a", "b", 3.0)
    assert means.drain() == {"a": {"b": 3.0}}


def test_drain_starts_afresh():
    means = Reducible(MapUnion(FloatAverage()))
    means.add_all([("a", 1.0), ("a", 2.0), ("b", 1.0)])
    first = means.drain_accumulator()
    means.add("a", 6.0)
    assert means.reduce() == {"a": 6.0}
    assert first.merge(means.drain_accumulator()).result() == {"a": 3.0, "b": 1.0}
    assert means.drain() == {}
    assert Reducible(FloatAverage()).drain(default=None) is None


def test_each_variable_is_one_value():
    mean = Reducible(FloatAverage())
    with pytest.raises(EmptyError, match="initial"):
        mean.get()
    mean.set(100)
    mean.set(1)
    on_a_thread(mean.set, 3)
    assert (mean.get(), mean.reduce()) == (1, 2)
    mean.set(mean.reduction.reduce(mean.get(), 8))
    assert mean.reduce() == 4


def test_changes_in_place_count_and_the_callers_value_does_not():
    words, given = Reducible(SetUnion()), {"a"}
    words.set(given)
    given.add("b")
    on_a_thread(lambda: words.get().add("c"))
    words.reduce().add("d")
    assert words.reduce() == {"a", "c"}


def test_counts_are_set_only_from_reduce():
    count = Reducible(Count())
    for _ in range(3):
        count.set(count.reduction.reduce(count.get(), "owl"))
    assert count.reduce() == 3
    for reduction, value in (Count(), 4), (Variance(), 1.0), (MapUnion(Count()), {"k": 1}):
        with pytest.raises(TypeError, match="use add"):
            Reducible(reduction).set(value)


def test_mixing_the_styles_loses_nothing():
    index = Reducible(MapUnion(SetUnion()))
    index.get()["a"] = {1}
    index.add("a", {2})
    assert index.get() == index.reduce() == {"a": {1, 2}}
    with pytest.raises(TypeError):
        index.get()["b"] = {3}
    with pytest.raises(AttributeError):
        index.get()["a"].add(3)
    with pytest.raises(RuntimeError, match="add"):
        index.set({})
    with pytest.raises(RuntimeError, match="get"):
        index.drain()
    top = Reducible(Largest(2))
    top.add(1)
    assert top.get() == [1]
    with pytest.raises(TypeError, match="snapshot"):
        top.get().append(2)


def test_an_untouched_initial_is_not_a_value():
    common = Reducible(SetIntersection(), initial=set())
    on_a_thread(common.get)
    common.get().add(1)
    assert common.reduce() == {1}
    least = Reducible(IntegerMinimum(), initial=5)
    assert on_a_thread(least.get) == 5
    assert least.reduce(default=None) is None
    least.set(least.get())
    assert least.reduce() == 5
    for reduction in FloatAverage(), SkipNone(FloatAverage()):
        mean = Reducible(reduction, initial=0.0)
        mean.set(reduction.reduce(mean.get(), 6))
        assert mean.reduce() == 6


def test_an_object_without_equality_as_initial():
    class Box:
        def __init__(self, total):
            self.total = total

    boxes = Reducible(Combine(lambda a, b: Box(a.total + b.total)), initial=Box(0))
    on_a_thread(boxes.get)
    assert boxes.reduce(default=None) is None
    boxes.get().total += 2
    assert boxes.reduce().total == 2


@pytest.mark.parametrize(
    ("reduction", "initial"), [(IntegerSum(), 10), (Count(), 2), (MapUnion(Sum()), {"k": 1})]
)
def test_an_initial_that_would_count_once_a_thread(reduction, initial):
    with pytest.raises(ValueError, match="number of threads"):
        Reducible(reduction, initial)


def test_order_must_be_waived():
    with pytest.raises(ValueError, match="any_order"):
        Reducible(MapUnion(ListJoin()))
    joined = Reducible(ListJoin(), any_order=True)
    joined.add_all([[1], [2]])
    on_a_thread(joined.add, [3])
    assert joined.reduce() in ([1, 2, 3], [3, 1, 2])


def test_it_cannot_be_copied():
    for duplicate in pickle.dumps, copy.copy, copy.deepcopy:
        with pytest.raises(TypeError, match="drain_accumulator"):
            duplicate(Reducible(Sum()))


def test_asyncio_tasks():
    total = Reducible(IntegerSum())

    async def twice():
        total.add(1)
        await asyncio.sleep(0)
        total.add(1)

    async def both():
        await asyncio.gather(twice(), twice())

    asyncio.run(both())
    assert total.reduce() == 4


def test_greenlets():
    total = Reducible(IntegerSum())
    for _ in range(10_000):
        greenlet(total.add).switch(1)
    assert total.reduce() == 10_000


def test_memory_is_bounded_with_no_reader():
    totals = Reducible(MapUnion(Sum()))
    tracemalloc.start()
    try:
        for number in range(60_000):
            totals.add("k", float(number))
        for _ in range(1500):
            thread = threading.Thread(target=totals.add, args=["threads", 1])
            thread.start()
            thread.join()
        current, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert current < 500_000
    assert peak < 1_000_000
    assert totals.reduce() == {"k": sum(range(60_000)), "threads": 1500}


def test_a_dropped_reducible_frees_its_values():
    class Key:
        pass

    counts, key = Reducible(MapUnion(Count())), Key()
    counts.add(key, 1)
    alive = weakref.ref(key)
    del counts, key
    gc.collect()
    assert alive() is None
