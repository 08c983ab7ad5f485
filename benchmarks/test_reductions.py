"""The library inside one Python process: Reducible.add, reduce_all and the import."""

import heapq
import math
import subprocess
import sys
import threading
from collections import Counter, defaultdict
from decimal import Decimal
from random import Random

import pytest
import toolz

from redlib import (
    FloatAverage,
    FloatSum,
    IntegerMinimum,
    IntegerSum,
    MapUnion,
    Reducible,
    SetUnion,
    parse,
)

SIZE = 500_000


@pytest.fixture(scope="module")
def readings():
    random = Random(1)
    keys = [f"station {number}" for number in range(413)]
    return [(random.choice(keys), round(random.gauss(15, 10), 1)) for _ in range(SIZE)]


@pytest.fixture(scope="module")
def new_keys():
    return [(f"key{number}", number / 10) for number in range(SIZE // 5)]


@pytest.fixture(scope="module")
def postings():
    random = Random(3)
    return [(f"word{random.randrange(2000)}", {number // 200}) for number in range(SIZE)]


def shared_mean():
    means = Reducible(MapUnion(FloatAverage()))
    return means.add, means.reduce


def locked_mean():
    lock, totals, counts = threading.Lock(), defaultdict(float), defaultdict(int)

    def add(key, value):
        with lock:
            totals[key] += value
            counts[key] += 1

    return add, lambda: {key: total / counts[key] for key, total in totals.items()}


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(("entrant", "make"), [("redlib", shared_mean), ("lock", locked_mean)])
def test_add(race, readings, entrant, make, threads):
    def run():
        add, result = make()

        def write(share):
            for key, value in share:
                add(key, value)

        writers = [threading.Thread(target=write, args=[share]) for share in shares]
        for writer in writers:
            writer.start()
        for writer in writers:
            writer.join()
        return result()

    # Each thread has objects of its own, as a server's would: shared ones contend without the GIL.
    shares = []
    for at in range(threads):
        keys = {key: key.encode().decode() for key, _ in readings}
        shares.append([(keys[key], value + 0) for key, value in readings[at::threads]])
    race(f"add, mean by key, {threads} thread(s)", entrant, run)


def shared_index():
    index = Reducible(MapUnion(SetUnion()))
    return index.add, index.reduce


def locked_index():
    lock, index = threading.Lock(), defaultdict(set)

    def add(word, documents):
        with lock:
            index[word] |= documents

    return add, lambda: index


def add_each(make, pairs):
    add, result = make()
    for key, value in pairs:
        add(key, value)
    return result()


@pytest.mark.parametrize(("entrant", "make"), [("redlib", shared_index), ("lock", locked_index)])
def test_add_sets(race, postings, entrant, make):
    race("add, set union by key", entrant, lambda: add_each(make, postings))


@pytest.mark.parametrize(("entrant", "make"), [("redlib", shared_mean), ("lock", locked_mean)])
def test_add_new_keys(race, new_keys, entrant, make):
    race("add, mean of 100,000 keys that each come once", entrant, lambda: add_each(make, new_keys))


def counter_update(maps):
    total = Counter()
    for counts in maps:
        total.update(counts)
    return total


@pytest.mark.parametrize("entrant", ["redlib", "Counter", "toolz"])
@pytest.mark.parametrize(("entries", "keys"), [(100, 1000), (5, 1000), (1000, 50_000)])
def test_sum_of_maps(race, entrant, entries, keys):
    random = Random(2)
    words = [f"word{number}" for number in range(keys)]
    maps = [
        {word: random.randint(1, 9) for word in random.sample(words, entries)}
        for _ in range(SIZE // entries)
    ]
    function = {
        "redlib": MapUnion(IntegerSum()).reduce_all,
        "Counter": counter_update,
        "toolz": lambda maps: toolz.merge_with(sum, maps),
    }[entrant]
    race(f"sum of maps of {entries} from {keys} keys", entrant, lambda: function(maps))


def mean_loop(pairs):
    totals, counts = defaultdict(float), defaultdict(int)
    for key, value in pairs:
        totals[key] += value
        counts[key] += 1
    return {key: total / counts[key] for key, total in totals.items()}


@pytest.mark.parametrize("entrant", ["redlib", "loop"])
def test_mean_of_pairs(race, readings, entrant):
    function = {"redlib": MapUnion(FloatAverage()).reduce_all, "loop": mean_loop}[entrant]
    race("mean of pairs", entrant, lambda: function(iter(readings)))


@pytest.mark.parametrize("entrant", ["redlib", "loop"])
def test_mean_of_new_keys(race, new_keys, entrant):
    function = {"redlib": MapUnion(FloatAverage()).reduce_all, "loop": mean_loop}[entrant]
    race("mean of 100,000 keys that each come once", entrant, lambda: function(new_keys))


def summary_loop(pairs):
    states = {}
    for key, value in pairs:
        if (state := states.get(key)) is None:
            state = states[key] = [value, value, 0.0, 0]
        if value < state[0]:
            state[0] = value
        elif value > state[1]:
            state[1] = value
        state[2] += value
        state[3] += 1
    return {
        key: {"low": low, "high": high, "mean": total / count}
        for key, (low, high, total, count) in states.items()
    }


def welford_loop(pairs):
    states = defaultdict(lambda: (0, 0.0, 0.0))
    for key, value in pairs:
        count, mean, squares = states[key]
        step = value - mean
        mean += step / (count + 1)
        states[key] = count + 1, mean, squares + step * (value - mean)
    return {key: squares / count for key, (count, _, squares) in states.items()}


def heap_loop(pairs):
    heaps = defaultdict(list)
    for key, value in pairs:
        heap = heaps[key]
        if len(heap) < 5:
            heapq.heappush(heap, value)
        elif value > heap[0]:
            heapq.heapreplace(heap, value)
    return {key: sorted(heap, reverse=True) for key, heap in heaps.items()}


def total_loop(pairs):
    totals = defaultdict(int)
    for key, value in pairs:
        totals[key] += value
    return totals


def join_loop(pairs):
    lists = defaultdict(list)
    for key, items in pairs:
        lists[key] += items
    return lists


@pytest.mark.parametrize("entrant", ["redlib", "loop"])
@pytest.mark.parametrize(
    ("spec", "convert", "loop"),
    [
        ("Together(low=Minimum(), high=Maximum(), mean=Average())", float, summary_loop),
        ("Variance()", float, welford_loop),
        ("Largest(5)", float, heap_loop),
        ("Sum()", lambda value: Decimal(str(value)), total_loop),
        ("ListJoin()", lambda value: [value], join_loop),
    ],
    ids=["summary", "variance", "largest", "decimals", "join"],
)
def test_other_reductions_by_key(race, readings, entrant, spec, convert, loop):
    pairs = [(key, convert(value)) for key, value in readings]
    function = {"redlib": MapUnion(parse(spec)).reduce_all, "loop": loop}[entrant]
    race(f"{spec} by key", entrant, lambda: function(pairs))


@pytest.mark.parametrize("entrant", ["redlib", "Counter"])
def test_reduce_of_two_maps(race, entrant):
    first = Counter({f"word{number}": number + 1 for number in range(SIZE // 10)})
    second = Counter({f"word{2 * number}": number + 1 for number in range(SIZE // 10)})
    function = {"redlib": MapUnion(IntegerSum()).reduce, "Counter": Counter.__add__}[entrant]
    race("reduce of two maps of 50,000", entrant, lambda: function(first, second))


def index_loop(pairs):
    index = defaultdict(set)
    for word, documents in pairs:
        index[word] |= documents
    return index


@pytest.mark.parametrize("entrant", ["redlib", "loop"])
def test_set_union_by_key(race, postings, entrant):
    function = {"redlib": MapUnion(SetUnion()).reduce_all, "loop": index_loop}[entrant]
    race("set union by key", entrant, lambda: function(postings))


def graph_loop(edges):
    graph = defaultdict(dict)
    for source, target, weight in edges:
        neighbours = graph[source]
        if weight < neighbours.get(target, math.inf):
            neighbours[target] = weight
    return graph


@pytest.mark.parametrize("entrant", ["redlib", "loop"])
def test_two_level_graph(race, entrant):
    random = Random(4)
    edges = [
        (random.randrange(250), random.randrange(100), random.randrange(1000)) for _ in range(SIZE)
    ]
    least = MapUnion(MapUnion(IntegerMinimum()))
    function = {"redlib": least.reduce_all, "loop": graph_loop}[entrant]
    race("two-level graph", entrant, lambda: function(edges))


def sum_loop(numbers):
    total = 0
    for number in numbers:
        total += number
    return total


@pytest.mark.parametrize("entrant", ["redlib", "loop"])
@pytest.mark.parametrize("given", [list, iter])
@pytest.mark.parametrize(("kind", "reduction"), [(int, IntegerSum()), (float, FloatSum())])
def test_scalar_sum(race, readings, entrant, given, kind, reduction):
    numbers = [kind(value) for _, value in readings]
    function = {"redlib": reduction.reduce_all, "loop": sum_loop}[entrant]
    race(
        f"sum of {kind.__name__}s from {given.__name__}()",
        entrant,
        lambda: function(numbers if given is list else iter(numbers)),
    )


@pytest.mark.parametrize("entrant", ["redlib", "fsum"])
def test_exact_float_sum(race, readings, entrant):
    numbers = [value for _, value in readings]
    function = {"redlib": FloatSum().reduce_all, "fsum": math.fsum}[entrant]
    race("exact sum of floats", entrant, lambda: function(numbers))


@pytest.mark.parametrize("entrant", ["redlib", "polars", "nothing"])
def test_import(race, entrant):
    """The whole process is timed; "nothing" is the interpreter's own start, to subtract."""
    command = [sys.executable, "-c", "" if entrant == "nothing" else f"import {entrant}"]
    race("import", entrant, lambda: subprocess.run(command, check=True).returncode)
