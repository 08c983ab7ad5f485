"""The rules, on inputs that other libraries have got wrong."""

import collections
import decimal
import enum
import itertools
import math
import pickle
import statistics
import subprocess
import sys
import tracemalloc
from datetime import date
from decimal import Decimal
from fractions import Fraction
from random import Random

import numpy as np
import pytest

import redlib
from redlib import (
    Average,
    BigDecimalAverage,
    BigDecimalSum,
    Count,
    EmptyError,
    FloatAverage,
    FloatSum,
    IntegerSum,
    Largest,
    ListJoin,
    MapUnion,
    Minimum,
    Quantiles,
    SetUnion,
    SkipNone,
    Sum,
    Together,
    parse,
)
from redlib.testing import check_laws, same
from tests.reductions.generators import INF, LEAVES, NAN


@pytest.mark.parametrize(
    ("spec", "values", "expected"),
    [
        ("Average()", [1, 2, 3, 10], 4.0),
        ("Average()", [10**400, 10**400], INF),
        ("Average()", [Fraction(1, 3), 1], Fraction(2, 3)),
        ("Sum()", [Fraction(1, 3), Fraction(2, 3), 0.5], 1.5),
        ("Sum()", [Decimal("1.10"), 2], Decimal("3.10")),
        ("IntegerAverage()", [-1, -2], -1),
        ("IntegerSum()", [True, True], 2),
        ("LongSum()", [np.int64(2**62), np.int64(2**62), np.int64(2**62)], 3 * 2**62),
        ("FloatSum()", [np.float32(0.5), np.float64(1), np.uint8(200)], 201.5),
        ("FloatSum()", [1, 2], 3.0),
        ("FloatSum()", [1e16, 1.0, -1e16], 1.0),
        ("FloatSum()", [1e308, 1e308, -1e308], 1e308),
        ("FloatSum()", [1e308, 1e308], INF),
        ("FloatSum()", [1e100, 1, 1e-100, -1e100, -1], 1e-100),
        ("FloatSum()", [INF, -INF, 1.0], NAN),
        ("FloatAverage()", [1e308, 1e308], 1e308),
        ("FloatMultiplication()", [2.0**900, 2.0**900, 2.0**-900, 2.0**-900], 1.0),
        ("BigDecimalSum()", [Decimal("NaN"), 1], Decimal("NaN")),
        ("BigDecimalMaximum()", [Decimal("NaN"), 1], Decimal("NaN")),
        ("BigDecimalAverage()", [Decimal("Infinity"), 1], Decimal("Infinity")),
        ("Variance()", [0.1, 0.1, 0.1], 0.0),
        ("Variance()", [5], 0.0),
        ("Variance(ddof=1)", [5], NAN),
        ("StandardDeviation()", [1e308, -1e308], 1e308),
        ("Maximum()", [NAN, 2, 3.0], NAN),
        ("Minimum()", [NAN, 2, 3.0], NAN),
        ("Minimum()", [0.0, -0.0, 0.0], -0.0),
        ("FloatMaximum()", [-0.0, 0.0, -0.0], 0.0),
        ("FloatMaximum()", [1, 2], 2.0),
        ("Maximum()", [-0.0, 0], 0),
        ("Maximum()", [date(2024, 1, 2), date(2024, 1, 3), date(2024, 1, 1)], date(2024, 1, 3)),
        ("Quantiles(0, 0.5, 1)", [0.0, -0.0, 0.0], [-0.0, 0.0, 0.0]),
        ("Minimum()", [(NAN, 1), (2, 2), (float("nan"), 0)], (2, 2)),
        ("Maximum()", ["\uffff", "𝄞"], "𝄞"),
        ("Largest(2)", [1.0, NAN, 3.0], [NAN, 3.0]),
        ("Largest(1, by=0)", [(1, "a"), (1, "b"), (0, "c")], [(1, "b")]),
        ("BooleanXOR()", [np.True_, True, True], True),
        ("MapUnion(IntegerSum())", [("k", 3), ("k", -3)], {"k": 0}),
        ("MapUnion(Count())", [(1, 0), (1.0, 0), (True, 0), (np.int8(1), 0)], {1: 4}),
        ("MapUnion(MapUnion(Sum()))", [{"a": {}}, ("b", "c", 1)], {"a": {}, "b": {"c": 1}}),
        ("SetUnion()", [{float("nan")}, [np.float32("nan")], range(1)], {NAN, 0}),
    ],
)
def test_in_every_order(spec, values, expected):
    reduction = parse(spec)
    check_laws(reduction, values, tolerance=0)
    for order in itertools.permutations(values):
        keyed = MapUnion(reduction)
        for result in (
            reduction.reduce_all(order),
            keyed.reduce_all(("k", value) for value in order)["k"],
            keyed.reduce_all({"k": value} for value in order)["k"],
        ):
            assert same(result, expected)
            assert type(result) is type(expected)
            assert not isinstance(result, float) or repr(result) == repr(expected)


def test_nans_and_zeros_are_one_key_each():
    keys = [0.0, float("nan"), -0.0, float("nan"), np.float64("nan"), Decimal("NaN")]
    for wrap in (lambda key: key), (lambda key: ("a", (key,))):
        accumulator = MapUnion(FloatSum()).accumulator()
        accumulator.add_all((wrap(key), 1.0) for key in keys)
        accumulator.merge(pickle.loads(pickle.dumps(accumulator)))
        assert sorted(accumulator.result().values()) == [4, 8]


@pytest.mark.parametrize("spread", [0, 3, 30, 300])
def test_batched_float_sums_are_exact(spread):
    random = Random(spread)
    for _ in range(150):
        values = [
            random.choice([0, 1, 1, 1]) * random.uniform(-1, 1) * 10.0 ** random.randint(-spread, 0)
            for _ in range(random.randint(1, 120))
        ]
        accumulator = FloatSum().accumulator()
        accumulator.add_all(values)
        terms = FloatSum().save(accumulator.state)
        assert sum(map(Fraction, terms)) == sum(map(Fraction, values))


@pytest.mark.parametrize("scale", [1.0, 1e-199, 1e199, 2.0**-1070])
def test_means_of_a_few_floats_are_rounded_once(scale):
    random = Random(1)
    kinds = [
        lambda: round(random.uniform(-9, 9), 1),
        lambda: 1 + random.randrange(4) * 2.0**-52,  # Many means are halfway between two floats.
        lambda: random.choice([3.0, 3 * 2.0**-53, 2.0**-120, -(2.0**-120), 0.0]),
    ]
    for kind in kinds * 400:
        values = [scale * kind() for _ in range(random.randint(2, 12))]
        assert FloatAverage().reduce_all(values) == statistics.mean(values), values


def test_floats_of_every_size_are_saved_exactly_and_without_fractions():
    random = Random(1)
    values = [math.ldexp(random.uniform(-1, 1), random.randint(-1074, 1023)) for _ in range(500)]
    accumulator = FloatSum().accumulator()
    for value in [*values, 1e308, 1e308, 1e308]:
        accumulator.add(value)
    terms = FloatSum().save(accumulator.state)
    assert set(map(type, terms)) == {int, float}
    assert sum(map(Fraction, terms)) == sum(map(Fraction, values)) + 3 * Fraction(1e308)


def test_a_decimal_past_the_limit_fails_its_own_add():
    shared, accumulator = redlib.Reducible(MapUnion(Sum())), MapUnion(Sum()).accumulator()
    for add in shared.add, accumulator.add, lambda *pair: accumulator.add_all([pair]):
        for _ in range(3):
            add("k", Decimal("0.5"))
        for huge in "1e10001", "0." + "1" * 10_001:
            with pytest.raises(ValueError, match="exponent"):
                add("k", Decimal(huge))
    assert (shared.reduce(), accumulator.result()) == ({"k": Decimal("1.5")}, {"k": 3})


def test_more_values_than_wait_at_once():
    random = Random(0)
    values = [1.7e9 + random.random() for _ in range(30_000)]
    both = Together(mean=FloatAverage(), variance=redlib.Variance())
    expected = {"mean": statistics.mean(values), "variance": statistics.pvariance(values)}
    assert both.reduce_all(iter(values)) == both.reduce_all(np.array(values)) == expected
    assert MapUnion(both).reduce_all(("k", value) for value in np.array(values)) == {"k": expected}


def test_large_maps_of_ints_with_one_odd_entry():
    ones = dict.fromkeys(range(100), 1)
    accumulator = MapUnion(redlib.Sum()).accumulator()
    odd = [{0: np.int64(2**62)}, {1: 0.5}, {2: True}, {float("nan"): 1}]
    accumulator.add_all([ones | entry for entry in odd for _ in range(2)])
    with pytest.raises(TypeError, match=r"None.*\[99\]"):
        accumulator.add_all([ones | {99: None}])
    assert accumulator.result() == dict.fromkeys(ones, 8) | {0: 2**63 + 6, 1: 7.0, math.nan: 2}


@pytest.mark.parametrize("keys", [3, 20_000])
def test_maps_of_few_and_of_many_keys(keys):
    maps = [{(at * 7 + step) % keys: at for step in range(3)} for at in range(12_000)]
    expected = collections.Counter()
    for counts in maps:
        expected.update(counts)
    assert MapUnion(IntegerSum()).reduce_all([*maps, (0, 0)]) == expected


@pytest.mark.parametrize("error", [0.01, 0.001])
def test_quantiles_keep_their_error(error):
    random = Random(1)
    values = sorted(random.lognormvariate(0, 3) * random.choice([1, -1]) for _ in range(1000))
    results = Quantiles(0.07, 0.5, 0.99, error=error).reduce_all(values)
    assert results == pytest.approx([values[69], values[499], values[989]], rel=error, abs=0)


def test_decimals_ignore_the_context():
    with decimal.localcontext(prec=2, traps=[decimal.Inexact]):
        assert BigDecimalSum().reduce_all([Decimal("1e30"), 1]) == 10**30 + 1
        assert str(BigDecimalAverage().reduce_all([1, 1, 0])) == "0." + "6" * 33 + "7"
    with pytest.raises(ValueError, match="exponent"):
        BigDecimalSum().reduce_all([Decimal("1e999999999"), 1])


def test_no_values():
    neutral = {"IntegerSum": 0, "FloatMultiplication": 1.0, "BooleanAND": True, "Count": 0}
    for name, expected in neutral.items():
        assert repr(parse(f"{name}()").reduce_all([], default="unused")) == repr(expected)
    for name in "Average", "Minimum", "First", "SetIntersection", "IntegerSubtraction":
        with pytest.raises(EmptyError, match=name):
            parse(f"{name}()").reduce_all([])
        assert parse(f"{name}()").accumulator().result(default=None) is None
    with pytest.raises(EmptyError):
        SkipNone(Average()).reduce_all([None])


@pytest.mark.parametrize("case", LEAVES, ids=lambda case: repr(case.reduction))
def test_none_is_refused_and_nothing_changes(case):
    reduction, value = MapUnion(MapUnion(case.reduction)), case.value(Random(0))
    accumulator = reduction.accumulator()
    accumulator.add_all([("a", "b", value)] * 2)
    before = accumulator.result()
    for bad in ("a", "b", None), {"new": {"c": value}, "a": {"c": value, "b": None}}:
        for add in accumulator.add, lambda bad: accumulator.add_all([bad]):
            with pytest.raises(TypeError, match=r"not None, at \['a'\]\['b'\] in MapUnion") as info:
                add(bad)
            assert repr(case.reduction) in str(info.value)
            assert str(pickle.loads(pickle.dumps(info.value))) == str(info.value)
            assert same(accumulator.result(), before)


@pytest.mark.parametrize(
    ("spec", "good", "bad"),
    [
        ("IntegerSum()", 1, 2.0),
        ("FloatSum()", 1.0, "1"),
        ("FloatSum()", 1.0, Decimal(1)),
        ("Sum()", Decimal(1), 1.5),
        ("Sum()", 1, 1j),
        ("Sum()", 1, np.timedelta64(1, "ns")),
        ("BigDecimalSum()", 1, 1.5),
        ("BooleanOR()", True, 1),
        ("Minimum()", 1, "a"),
        ("Minimum()", 1, {1}),
        ("Largest(2, by=1)", (1, 2), (1,)),
        ("SetUnion()", {1}, "owl"),
        ("SetUnion()", {1}, {"a": 1}),
        ("SetUnion()", {1}, [2, [3]]),
        ("ListJoin()", [1], {1}),
        ("MapUnion(Sum())", ("a", 1), "ab"),
        ("MapUnion(Sum())", ("a", 1), ["a", 1]),
        ("MapUnion(Sum())", ("a", 1), ("a", 1, 2)),
        ("MapUnion(Sum())", ("a", 1), ([], 1)),
        ("MapUnion(Sum())", {"a": 1}, {"a": "1"}),
        ("MapUnion(SetUnion())", ("a", {1}), ([], {1})),
        ("MapIntersection(Sum())", {"a": 1}, {"b": "1"}),
        ("Each(SetUnion(), Sum())", ({1}, 1), ({2}, "1")),
        ("Each(Sum(), Sum())", (1, 1), (1, 1, 1)),
        ("Together(all=SetUnion(), ordered=ListJoin())", [1], {2}),
    ],
)
def test_wrong_kinds(spec, good, bad):
    reduction = parse(spec)
    with pytest.raises(TypeError, match=spec.partition("(")[0]):
        reduction.reduce_all([good, good, bad])
    accumulator, rest = reduction.accumulator(), iter([good, good, bad, good])
    with pytest.raises(TypeError):
        accumulator.add_all(rest)
    assert list(rest) == [good]
    assert accumulator.result() == reduction.reduce_all([good, good])


def test_a_value_is_copied_before_the_next_is_drawn():
    def reused():
        items = [[0]]
        for number in range(3):
            items[0][0] = number
            yield "k", items

    assert MapUnion(ListJoin()).reduce_all(reused()) == {"k": [[0], [1], [2]]}


def test_reading_during_add_all_loses_nothing():
    accumulator = FloatSum().accumulator()
    accumulator.add_all(1.0 + 0 * accumulator.result() for _ in range(10))
    assert accumulator.result() == 10


def test_merging_with_itself_and_with_a_stranger():
    accumulator = ListJoin().accumulator()
    accumulator.add([1])
    assert accumulator.merge(accumulator).result() == [1, 1]
    with pytest.raises(ValueError, match="SetUnion"):
        accumulator.merge(SetUnion().accumulator())


def test_only_reduce_honours_a_carried_state():
    means = MapUnion(Average())
    chained = means.reduce(means.reduce({"k": 1}, {"k": 2}), {"k": 3})
    assert means.reduce(pickle.loads(pickle.dumps(chained)), {"k": 10}) == {"k": 4}
    assert means.reduce(chained, chained) == {"k": 2}
    assert means.reduce_all([chained, {"k": 10}]) == {"k": 6}
    assert type(means.reduce_all([chained])["k"]) is float
    assert Count().reduce(chained["k"], 7) == 2
    top = Largest(2).reduce(1, 2)
    top.append(9)
    with pytest.raises(TypeError, match="changed in place"):
        Largest(2).reduce(top, 3)


def test_subclasses_of_the_usual_types_are_taken():
    level = enum.IntEnum("Level", "LOW HIGH")
    pair = collections.namedtuple("Pair", "key value")
    values = [pair("a", level.HIGH), collections.Counter("aab")]
    assert MapUnion(IntegerSum()).reduce_all(values) == {"a": 4, "b": 1}


@pytest.mark.parametrize(
    ("spec", "value"),
    [
        ("MapUnion(FloatSum())", lambda at: {"k": float(at)}),
        ("MapUnion(Variance())", lambda at: {"k": float(at)}),
        ("MapUnion(FloatAverage())", lambda at: ("k", float(at))),
        ("MapUnion(SetDifference())", lambda at: ("k", {at})),
    ],
)
def test_memory_follows_the_result(spec, value):
    tracemalloc.start()
    try:
        parse(spec).reduce_all(map(value, range(60_000)))
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_reductions_are_immutable():
    with pytest.raises(AttributeError, match="immutable"):
        MapUnion(Minimum()).inner = Sum()


def test_a_float_product_does_not_overflow_on_the_way():
    for order in itertools.permutations([1e200, 1e200, 1e-200, 1e-200]):
        assert redlib.FloatMultiplication().reduce_all(order) == pytest.approx(1, rel=1e-15)


def test_a_large_product_of_integers():
    assert redlib.LongMultiplication().reduce_all(range(1, 3000)) == math.factorial(2999)


def test_importing_loads_nothing_heavy():
    heavy = "{'numpy', 'jpype', 'cbor2', 'pypdfium2', 'loky', 'redlib.job'}"
    script = f"import sys, redlib; assert not {heavy} & set(sys.modules); from redlib import *; Job"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_importing_everything_loads_no_compiler():
    heavy = "{'numpy', 'jpype', 'lark', 'redlib.compiler'}"
    script = f"import sys; from redlib import *; assert not {heavy} & set(sys.modules); Job, Spark"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert "ProgramError" in dir(redlib)
