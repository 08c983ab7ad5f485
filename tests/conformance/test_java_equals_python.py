"""Random reductions give one result, whichever language does which part of the work."""

from random import Random

import pytest

import redlib
from redlib.jvm import JavaReduction, java_class, mirror
from redlib.reductions import codec
from redlib.reductions.spec import catalogue
from redlib.reductions.values import same
from tests.reductions.generators import LEAVES, anything, key, random_case


def accumulated(reduction, values):
    accumulator = reduction.accumulator()
    accumulator.add_all(values)
    return accumulator


def check(case, random):
    values = case.values(random)
    sides = [case.reduction, JavaReduction(repr(case.reduction))]
    expected = case.oracle(values)
    for side in sides:
        result = side.reduce_all(values, default=None)
        assert same(result, expected, case.tolerance), (side, type(side), values)
        assert type(result) is type(case.reduction.reduce_all(values, default=None))

    cuts = sorted(random.randint(0, len(values)) for _ in range(3))
    saved = [
        accumulated(random.choice(sides), values[start:stop]).to_bytes()
        for start, stop in zip([0, *cuts], [*cuts, None], strict=True)
    ]
    if case.reduction.commutative:
        random.shuffle(saved)
    while len(saved) > 1:
        side, at = random.choice(sides), random.randrange(len(saved) - 1)
        first, second = map(side.accumulator, saved[at : at + 2])
        saved[at : at + 2] = [first.merge(second).to_bytes()]
    for side in sides:
        result = side.accumulator(saved[0]).result(default=None)
        assert same(result, expected, case.tolerance), (side, type(side), values)


@pytest.mark.parametrize("case", LEAVES, ids=lambda case: repr(case.reduction))
def test_each_reduction(case):
    for seed in range(12):
        check(case, Random(seed))


@pytest.mark.parametrize("group", range(4))
def test_nested_reductions(group):
    for seed in range(100 * group, 100 * group + 100):
        random = Random(seed)
        check(random_case(random), random)


def outcome(reduction, values):
    try:
        return reduction.reduce_all(values)
    except (TypeError, redlib.EmptyError) as error:
        return redlib.EmptyError if isinstance(error, redlib.EmptyError) else TypeError


@pytest.mark.parametrize("spec", sorted({repr(case.reduction) for case in LEAVES}))
def test_the_same_values_are_refused(spec):
    python, java = redlib.parse(spec), JavaReduction(spec)
    assert python.commutative == java.commutative
    assert same(outcome(python, []), outcome(java, []))
    for seed in range(25):
        random = Random(seed)
        values = [random.choice([anything, key])(random) for _ in range(1 + seed % 2)]
        # Java's lists can be hashed, so Java alone takes this one's list as a set member.
        if (1, [2.5]) not in values:
            assert same(outcome(python, values), outcome(java, values)), values


def test_every_name_has_its_java_class():
    specs = {type(case.reduction): case.reduction for case in LEAVES}
    count = redlib.Count()
    nested = [redlib.MapUnion, redlib.MapIntersection, redlib.SkipNone, redlib.Each]
    reductions = [*specs.values(), *(outer(count) for outer in nested), redlib.Together(n=count)]
    assert {type(reduction).__name__ for reduction in reductions} == set(catalogue())
    for reduction in reductions:
        assert isinstance(mirror(reduction), java_class(f"redlib.{type(reduction).__name__}"))
        assert str(mirror(reduction)) == repr(reduction)


def test_plain_values_survive_java():
    cbor = java_class("redlib.Cbor")
    for seed in range(500):
        random = Random(seed)
        value = [anything(random), key(random), random.getrandbits(seed) * (-1) ** seed]
        assert same(codec.loads(bytes(cbor.encode(cbor.decode(codec.dumps(value))))), value)
