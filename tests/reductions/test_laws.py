"""Random nested reductions and values, held to the laws and to independent results."""

import functools
import pickle
from random import Random

import pytest

import redlib
from redlib import MapUnion, Reducible, parse
from redlib.reductions.loops import MAX_DEPTH
from redlib.reductions.spec import catalogue
from redlib.testing import check_laws, same
from tests.reductions import generators
from tests.reductions.generators import LEAVES, random_case


def check(case, values, rounds=2):
    reduction, expected = case.reduction, case.oracle(values)
    assert same(reduction.reduce_all(values, None), expected, case.tolerance), (reduction, values)
    check_laws(reduction, values, tolerance=case.tolerance, rounds=rounds)
    for mapper, values_in in [
        (lambda value: iter([value]), None),
        (lambda value: iter([value]), iter),
        (lambda value: value, lambda value: [value]),
    ]:
        mapped = reduction.accumulator()
        mapped.add_mapped(mapper, values, values_in)
        assert same(mapped.result(None), expected, case.tolerance), (reduction, values)
    shared = Reducible(reduction, any_order=True)
    shared.add_all(iter(values))
    assert same(shared.drain(None), expected, case.tolerance), (reduction, values)
    shared.add_all(values)
    saved = shared.drain_accumulator().to_bytes()
    reopened = pickle.loads(pickle.dumps(reduction.accumulator(saved)))
    assert same(reopened.result(None), expected, case.tolerance), (reduction, values)


def test_the_generators_cover_the_catalogue():
    nesting = {"MapUnion", "MapIntersection", "Each", "Together", "SkipNone"}
    assert {type(leaf.reduction).__name__ for leaf in LEAVES} == set(catalogue()) - nesting


@pytest.mark.parametrize("case", LEAVES, ids=lambda case: repr(case.reduction))
def test_each_reduction_alone_and_under_keys(case):
    random = Random(1)
    for _ in range(8):
        check(case, case.values(random))
    keyed = generators.map_union(case)
    for nested in keyed, generators.map_union(keyed):
        check(nested, nested.values(random, most=10), rounds=1)


@pytest.mark.parametrize(
    "case", [case for case in LEAVES if case.reduction.batch_types], ids=lambda c: repr(c.reduction)
)
def test_a_batch_leaves_the_state_as_it_was(case):
    """After Ctrl-C the batch is added again, and must not count twice."""
    reduction = case.reduction
    for kind in reduction.batch_types & {bool, int, float, str}:
        state = reduction.add(reduction.start(), kind(1))
        before = repr(reduction.save(state))
        reduction.add_batch(state, [kind(0), kind(2), kind(3)])
        assert repr(reduction.save(state)) == before


@pytest.mark.parametrize("case", LEAVES, ids=lambda case: repr(case.reduction))
def test_long_runs_go_through_batches(case):
    random = Random(2)
    values = [case.value(random) for _ in range(60)]
    usual = [value for value in values if type(value) is float and 1e-9 < value < 1e9]
    for run in filter(None, [values, usual]):
        expected = case.oracle(run)
        assert same(case.reduction.reduce_all(run), expected, case.tolerance)
        by_key = MapUnion(case.reduction).reduce_all(("k", value) for value in run)
        assert same(by_key, {"k": expected}, case.tolerance)
        shared = Reducible(MapUnion(case.reduction), any_order=True)
        shared.add_all(("k", value) for value in run)
        assert same(shared.reduce(), {"k": expected}, case.tolerance)


@pytest.mark.parametrize("depth", [MAX_DEPTH, MAX_DEPTH + 1])
def test_the_deepest_loop_that_is_written_out_and_the_next(depth):
    case = next(leaf for leaf in LEAVES if leaf.reduction == redlib.Sum())
    for _ in range(depth):
        case = generators.map_union(case)
    check(case, case.values(Random(3), most=4), rounds=1)


@pytest.mark.parametrize("first", range(0, 200, 20))
def test_nested_reductions(first):
    for seed in range(first, first + 20):
        random = Random(seed)
        case = random_case(random)
        check(case, case.values(random, most=6))


@pytest.mark.slow
@pytest.mark.parametrize("first", range(1000, 3000, 200))
def test_many_more_nested_reductions(first):
    for seed in range(first, first + 200):
        random = Random(seed)
        case = random_case(random)
        check(case, case.values(random))


def test_specs_pickles_and_hashes_agree():
    for seed in range(300):
        reduction = random_case(Random(seed)).reduction
        for twin in parse(repr(reduction)), pickle.loads(pickle.dumps(reduction)):
            assert (twin, hash(twin), repr(twin)) == (reduction, hash(reduction), repr(reduction))
        assert reduction != redlib.SkipNone(reduction)
        assert reduction.portable


def test_chaining_reduce_gives_the_whole_result():
    rounding = ("Sum", "Subtraction", "Multiplication")
    checked = 0
    for seed in range(500):
        random = Random(seed)
        case = random_case(random, depth=2)
        if any(name in repr(case.reduction) for name in rounding):
            continue
        values = [case.value(random) for _ in range(4)]
        chained = functools.reduce(case.reduction.reduce, values)
        assert same(chained, case.oracle(values)), (case.reduction, values)
        checked += 1
    assert checked > 200
