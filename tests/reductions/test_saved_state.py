"""Specs, the codec and saved bytes."""

import pickle
import re
import uuid
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from random import Random

import cbor2
import pytest

from redlib import First, FloatAverage, IntegerSum, MapUnion, Quantiles, SetUnion, parse
from redlib.reductions import codec
from tests.reductions.generators import LEAVES, random_case

VERSION_1 = (
    "84667265646c69620178464d6170556e696f6e284561636828466c6f61744176657261676528292c205661726961"
    "6e636528292c20536574556e696f6e28292c205175616e74696c657328302e35292929a1d9c73882616101848302"
    "fb4341c37937e08000fb3ff00000000000008402030501d9010281d903ec6a323032342d30322d323983fb3ff000"
    "0000000000fb4000000000000000a21a00010cc0011a00010d0001"
)


def test_version_1_still_opens():
    reduction = parse("MapUnion(Each(FloatAverage(), Variance(), SetUnion(), Quantiles(0.5)))")
    accumulator = reduction.accumulator(bytes.fromhex(VERSION_1))
    accumulator.add(("a", 1), (-1e16, 3, {"z"}, 3))
    assert accumulator.result() == {("a", 1): (1 / 3, 2 / 3, {date(2024, 2, 29), "z"}, [2.015625])}


def test_pickles_of_the_first_release_still_open():
    data = Path(__file__).with_name("pickled_by_0.1.0.pickle").read_bytes()
    by_key, together, means = pickle.loads(data)  # Each accumulator holds the value 1.
    assert repr(by_key.reduction) == "MapUnion(Each(Quantiles(0.5), SkipNone(Average())))"
    by_key.add("a", (3, 3))
    assert by_key.result() == {"a": ([1.0], 2.0)}
    together.add(3)
    assert together.result() == {"n": 2, "all": [1, 3]}
    assert means.reduce(means.reduce({"a": 1}, {"a": 2}), {"a": 6}) == {"a": 3.0}


@pytest.mark.parametrize(
    "value",
    [
        [None, True, -(2**64) - 1, 10**5000, -0.0, b"\0", "a\0𝄞"],
        ["\ud800", {"x\udfff": 1}],
        [Decimal("1.50"), Decimal("-1E+30"), Decimal("9" * 5000), Fraction(1, 3)],
        [date(1, 1, 1), datetime(2024, 1, 2, 3, 4, 5, 6), datetime(2024, 1, 2, tzinfo=UTC)],
        [datetime(2024, 1, 2, tzinfo=timezone(-timedelta(hours=3, seconds=1)))],
        [(1, [2, (3,)], {4: {5}}), {(1, frozenset({(2,)})): ()}, {frozenset({1})}],
    ],
    ids=["scalars", "surrogates", "numbers", "times", "offset", "containers"],
)
def test_values_keep_their_types(value):
    decoded = codec.loads(codec.dumps(value))
    assert decoded == value
    assert list(map(type, decoded)) == list(map(type, value))


def test_other_values_are_refused():
    accumulator = First().accumulator()
    accumulator.add([uuid.UUID(int=1)])
    with pytest.raises(TypeError, match="cannot save UUID"):
        accumulator.to_bytes()
    with pytest.raises(ValueError, match="tag 35"):
        codec.loads(cbor2.dumps(re.compile("a")))


def test_every_truncation_is_refused():
    reduction = MapUnion(FloatAverage())
    accumulator = reduction.accumulator()
    accumulator.add_all([("a", 0.1), ("a", 1e20), ((1, 2), 3)])
    data = accumulator.to_bytes()
    for length in range(len(data)):
        with pytest.raises(ValueError, match="truncated"):
            reduction.accumulator(data[:length])
    with pytest.raises(ValueError, match="trailing"):
        reduction.accumulator(data + b"\0")


@pytest.mark.parametrize(
    ("envelope", "message"),
    [
        (["redlib", 2, "IntegerSum()", cbor2.CBORTag(60000, 1)], r"newer version \(2\)"),
        (["redlib", 1, "LongSum()", 1], r"saved by 'LongSum\(\)', not by IntegerSum"),
        (["redlib", 1, "IntegerSum()", "1"], "damaged"),
        (["redlib", 1, "IntegerSum()"], "not saved RedLib state"),
        ({"a": 1}, "not saved RedLib state"),
    ],
)
def test_other_bytes_are_refused(envelope, message):
    with pytest.raises(ValueError, match=message):
        IntegerSum().accumulator(cbor2.dumps(envelope))


def test_specs_match_by_meaning():
    data = cbor2.dumps(["redlib", 1, "Quantiles(0.5, error=1.0E-5)", None])
    assert Quantiles(0.5, error=1e-5).accumulator(data).result(None) is None


def test_a_form_of_the_wrong_shape_is_refused():
    for reduction in {leaf.reduction for leaf in LEAVES} - {First(), parse("Last()")}:
        with pytest.raises(ValueError, match="damaged"):
            reduction.accumulator(cbor2.dumps(["redlib", 1, repr(reduction), {"a": [None]}]))


def test_damaged_bytes_raise_only_value_error():
    random, refused = Random(0), 0
    for _ in range(150):
        case = random_case(random, depth=1)
        accumulator = case.reduction.accumulator()
        accumulator.add_all(case.values(random, most=3))
        data = accumulator.to_bytes()
        for _ in range(10):
            damaged = bytearray(data)
            damaged[-random.randint(1, min(len(data), 30))] = random.randrange(256)
            try:
                case.reduction.accumulator(damaged)
            except ValueError:
                refused += 1
    assert refused > 500


def nested(depth, wrap, innermost):
    for _ in range(depth):
        innermost = wrap(innermost)
    return innermost


def test_nesting_up_to_the_limit_works():
    reduction = nested(99, MapUnion, SetUnion())
    accumulator = parse(repr(reduction)).accumulator()
    accumulator.add(*range(99), {1})
    expected = accumulator.result()
    assert reduction.accumulator(accumulator.to_bytes()).result() == expected
    assert reduction.reduce(expected, expected) == reduction.reduce_all([expected]) == expected
    deep = nested(399, lambda item: [item], 1)
    assert codec.loads(codec.dumps(deep)) == deep


@pytest.mark.parametrize("name", ["Together(a=", "Each(", "SkipNone(", "MapIntersection("])
def test_every_combinator_nests_to_the_limit(name):
    reduction = parse(name * 99 + "ListJoin()" + ")" * 99)
    wrap = {"Each(": lambda item: (item,), "MapIntersection(": lambda item: {"k": item}}
    value = nested(99, wrap.get(name, lambda item: item), [1])
    accumulator = reduction.accumulator()
    accumulator.add_all([value, value])
    reopened = reduction.accumulator(pickle.loads(pickle.dumps(accumulator)).to_bytes())
    assert reopened.result() == reduction.reduce_all([value] * 2) == reduction.reduce(value, value)


def test_nesting_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="100 deep"):
        nested(100, MapUnion, SetUnion())
    with pytest.raises(ValueError, match="100 deep"):
        parse("MapUnion(" * 100_000)
    with pytest.raises(ValueError, match="400"):
        codec.loads(b"\x81" * 100_000)
    with pytest.raises(ValueError, match="400"):
        codec.dumps(nested(401, lambda item: [item], 1))


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("", "found the end, at column 1"),
        ("Sum", r"expected '\('"),
        ("MapUnion(SetUnoin())", r"did you mean SetUnion\?\), at column 10"),
        ("Sum() Sum()", "expected the end"),
        ("Sum(1)", "column 1"),
        ("MapUnion()", r"^MapUnion\(\) missing"),
        ("MapUnion(3)", "expected a reduction"),
        ("Largest(0)", "k must be"),
        ("Largest(k=1, 2)", "expected a named argument"),
        ("Together(a=Sum(), a=Sum())", "given twice"),
        ("Quantiles(1.5)", "from 0 to 1"),
        ("Combine(max)", "name of a reduction"),
        ("__import__('os')", "name of a reduction"),
    ],
)
def test_bad_specs(spec, message):
    with pytest.raises(ValueError, match=message):
        parse(spec)


def test_specs_are_read_loosely_and_written_one_way():
    spec = " Together( self = Largest(k=2, by=None,), é=Variance(0),\nq=Quantiles(1, error=1e-2))"
    assert repr(parse(spec)) == "Together(self=Largest(2), é=Variance(), q=Quantiles(1.0))"
