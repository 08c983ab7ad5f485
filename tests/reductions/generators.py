"""Seeded random reductions, values for them, and results worked out without RedLib.

`random_case(Random(seed))` gives a nested `Case`; `LEAVES` has one for every name in the catalogue.
All values cross languages.
"""

import decimal
import functools
import math
import operator
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from fractions import Fraction

import redlib

NAN, INF = math.nan, math.inf


@dataclass(frozen=True)
class Case:
    reduction: object
    value: Callable  # Random -> one value
    oracle: Callable  # one or more values -> the result

    def values(self, random, most=12):
        return [self.value(random) for _ in range(random.randint(1, most))]

    @property
    def tolerance(self):
        """Float products may differ by rounding, and nothing else may."""
        spec = repr(self.reduction)
        return 1e-12 if "FloatMultiplication" in spec or "DoubleMultiplication" in spec else 0.0


def integer(random):
    bits = random.choice([2, 2, 7, 31, 63, 70])
    return random.randint(-(2**bits), 2**bits)


def finite(random):
    return random.choice(
        [
            round(random.uniform(-99, 99), 1),
            round(random.uniform(-99, 99), 1),
            random.uniform(-1, 1) * 10.0 ** random.randint(-30, 30),
            random.choice([0.0, -0.0, 1.0, 0.1, 1e16, -1e16, 1e308, -1e308, 5e-324]),
        ]
    )


def real(random):
    return random.choice([float("nan"), INF, -INF]) if random.random() < 0.03 else finite(random)


def number(random):
    return random.choice([integer, real, real])(random)


def decimal_number(random):
    return Decimal(f"{integer(random)}E{random.randint(-20, 5)}")


def boolean(random):
    return random.random() < 0.5


def text(random):
    return random.choice(["", "a", "b", "red", "a\0b", "é", "\uffff", "𝄞", "a\tb\r\n", "\ud800"])


def key(random):
    if random.random() < 0.6:
        return random.choice(["a", "b", 1])
    nan = float("nan")
    return random.choice(
        [
            *(None, True, 1.0, 0, 0.0, -0.0, 2.5, nan, 2**70, text(random), b"a", Decimal("2.50")),
            *((), (1, "a"), (1.0, "a"), (nan, (-0.0,)), frozenset({1, 2}), date(2024, 2, 29)),
            *(datetime(2024, 2, 29, 8, 30), datetime(2024, 2, 29, 8, 30, 0, 500, UTC)),
        ]
    )


def anything(random):
    return random.choice([integer(random), text(random), [key(random)], {"k": {1}}, (1, [2.5])])


def row(random):
    return text(random), random.randint(0, 3), finite(random)


def key_list(random):
    return [key(random) for _ in range(random.randint(0, 6))]


def key_set(random):
    return set(map(grouped, key_list(random)))


def grouped(item):
    if isinstance(item, tuple):
        return tuple(map(grouped, item))
    return NAN if item != item else item


def to_float(fraction):
    try:
        return float(fraction)
    except OverflowError:
        return INF if fraction > 0 else -INF


def unusual(values):
    return [value for value in values if isinstance(value, float) and not math.isfinite(value)]


def float_sum(values, count=1):
    return sum(unusual(values)) or to_float(sum(map(Fraction, values)) / count)


def float_product(values):
    if unusual(values):
        return math.prod(
            v if v in (0, INF, -INF) or v != v else math.copysign(1, v) for v in values
        )
    return to_float(math.prod(map(Fraction, values)))


def in_context(precision, function):
    def oracle(values):
        with decimal.localcontext(prec=precision):
            return function(values)

    return oracle


def decimal_mean(values):
    return decimal.Context(prec=34).divide(in_context(9999, sum)(values), len(values))


def extreme(pick):
    return lambda values: NAN if any(value != value for value in values) else pick(values)


def spread(function, ddof):
    def oracle(values):
        if unusual(values) or len(values) <= ddof:
            return NAN
        try:
            return to_float(function(list(map(Fraction, values))))
        except OverflowError:
            return INF

    return oracle


def quantiles(wanted, bits):
    def middle(value):
        if value == 0 or math.isinf(value):
            return value
        step = Fraction(2) ** (math.frexp(value)[1] - 1 - bits)
        return math.copysign((abs(Fraction(value)) // step + Fraction(1, 2)) * step, value)

    def oracle(values):
        if any(value != value for value in values):
            return [NAN] * len(wanted)
        ranked = sorted(map(float, values))
        inner = [min(max(middle(value), ranked[0]), ranked[-1]) for value in ranked[1:-1]]
        estimates = [ranked[0], *inner, ranked[-1]]
        return [estimates[max(1, math.ceil(Fraction(str(q)) * len(ranked))) - 1] for q in wanted]

    return oracle


def sets_by(operation):
    return lambda values: functools.reduce(operation, [set(map(grouped, v)) for v in values])


def first_filtered(keep):
    def oracle(values):
        others = [set(map(grouped, value)) for value in values[1:]]
        return [item for item in values[0] if keep([grouped(item) in other for other in others])]

    return oracle


def joined(values):
    return [item for value in values for item in value]


def map_difference(values):
    kept = first_filtered(lambda found: not any(found))(values)
    return {item: values[0][item] for item in kept}


def map_of(value):
    return lambda random: {item: value(random) for item in key_set_in_order(random)}


def key_set_in_order(random):
    return dict.fromkeys(map(grouped, key_list(random)))


def _leaves():
    integers = {
        "Sum": sum,
        "Subtraction": lambda values: values[0] - sum(values[1:]),
        "Multiplication": math.prod,
        "Average": lambda values: math.trunc(Fraction(sum(values), len(values))),
        "Minimum": min,
        "Maximum": max,
    }
    floats = {
        "Sum": float_sum,
        "Subtraction": lambda values: float_sum([values[0], *(-value for value in values[1:])]),
        "Multiplication": float_product,
        "Average": lambda values: float_sum(values, len(values)),
        "Minimum": extreme(lambda values: float(min(values))),
        "Maximum": extreme(lambda values: float(max(values))),
    }
    decimals = {name: in_context(99999, oracle) for name, oracle in integers.items()}
    for families, value, oracles in [
        (["Short", "Integer", "Long", "BigInteger"], integer, integers),
        (["Float", "Double"], number, floats),
        (["BigDecimal"], decimal_number, {**decimals, "Average": decimal_mean}),
    ]:
        for family in families:
            for name, oracle in oracles.items():
                yield f"{family}{name}()", value, oracle
    for name, operation in {"AND": operator.and_, "OR": operator.or_, "XOR": operator.xor}.items():
        oracle = functools.partial(functools.reduce, operation)
        yield f"Boolean{name}()", boolean, oracle
        yield f"BooleanBitwise{name}()", boolean, oracle
        for family in ["Byte", "Short", "Integer", "Long"]:
            yield f"{family}Bitwise{name}()", integer, oracle
    yield "Sum()", integer, sum
    yield "Sum()", real, float_sum
    yield "Sum()", decimal_number, decimals["Sum"]
    yield "Average()", number, floats["Average"]
    yield "Average()", decimal_number, decimal_mean
    for value in number, text, row:
        yield "Minimum()", value, extreme(min)
        yield "Maximum()", value, extreme(max)
    for value in integer, finite, text, row:
        yield "Largest(3)", value, lambda values: sorted(values, reverse=True)[:3]
        yield "Smallest(2)", value, lambda values: sorted(values)[:2]
    yield "Largest(2, by=1)", row, lambda v: sorted(v, key=lambda r: (r[1], r), reverse=True)[:2]
    yield "Smallest(3, by=-1)", row, lambda v: sorted(v, key=lambda r: (r[-1], r))[:3]
    yield "Count()", anything, len
    yield "First()", anything, lambda values: values[0]
    yield "Last()", anything, lambda values: values[-1]
    yield "Variance()", number, spread(statistics.pvariance, 0)
    yield "Variance(ddof=1)", number, spread(statistics.variance, 1)
    yield "StandardDeviation()", number, spread(statistics.pstdev, 0)
    yield "StandardDeviation(ddof=1)", number, spread(statistics.stdev, 1)
    yield "Quantiles(0.0, 0.5, 0.7, 1.0)", number, quantiles([0.0, 0.5, 0.7, 1.0], 6)
    yield "Quantiles(0.25, error=1e-05)", number, quantiles([0.25], 16)
    for value in key_set, key_list:
        yield "SetUnion()", value, sets_by(operator.or_)
        yield "SetIntersection()", value, sets_by(operator.and_)
        yield "SetDifference()", value, sets_by(operator.sub)
    for family in "Collection", "List":
        yield f"{family}Union()", key_list, lambda v: list(dict.fromkeys(map(grouped, joined(v))))
        yield f"{family}Intersection()", key_list, first_filtered(all)
        yield f"{family}Difference()", key_list, first_filtered(lambda found: not any(found))
        yield f"{family}Join()", lambda random: [*key_list(random), anything(random)], joined
    yield "MapDifference()", map_of(anything), map_difference


LEAVES = [Case(redlib.parse(spec), value, oracle) for spec, value, oracle in _leaves()]


def _entries(value):
    if isinstance(value, dict):
        return value.items()
    return [(value[0], value[1] if len(value) == 2 else value[1:])]


def _by_key(values):
    groups = {}
    for value in values:
        for item, entry in _entries(value):
            groups.setdefault(grouped(item), []).append(entry)
    return groups


def map_union(inner):
    def value(random):
        if random.random() < 0.4:
            return map_of(inner.value)(random)
        item = inner.value(random)
        flat = isinstance(inner.reduction, redlib.MapUnion) and isinstance(item, tuple)
        return (key(random), *item) if flat and random.random() < 0.8 else (key(random), item)

    def oracle(values):
        return {item: inner.oracle(group) for item, group in _by_key(values).items()}

    return Case(redlib.MapUnion(inner.reduction), value, oracle)


def map_intersection(inner):
    def oracle(values):
        groups = _by_key(values).items()
        return {item: inner.oracle(group) for item, group in groups if len(group) == len(values)}

    def value(random):
        return {**map_of(inner.value)(random), "a": inner.value(random)}

    return Case(redlib.MapIntersection(inner.reduction), value, oracle)


def each(*parts):
    return Case(
        redlib.Each(*(part.reduction for part in parts)),
        lambda random: tuple(part.value(random) for part in parts),
        lambda values: tuple(
            part.oracle([value[at] for value in values]) for at, part in enumerate(parts)
        ),
    )


def together(**parts):
    return Case(
        redlib.Together(**{name: part.reduction for name, part in parts.items()}),
        next(iter(parts.values())).value,
        lambda values: {name: part.oracle(values) for name, part in parts.items()},
    )


def skip_none(inner):
    def oracle(values):
        present = [value for value in values if value is not None]
        if present:
            return inner.oracle(present)
        return inner.reduction.reduce_all([], default=None)

    def value(random):
        return None if random.random() < 0.3 else inner.value(random)

    return Case(redlib.SkipNone(inner.reduction), value, oracle)


def random_case(random, depth=3):
    """A reduction nested up to `depth` combinators deep."""
    shape = random.choice(["leaf", "map", "map", "map", "common", "each", "together", "skip"])
    if depth == 0 or shape == "leaf":
        return random.choice(LEAVES)
    inner = random_case(random, depth - 1)
    if shape == "each":
        return each(inner, random_case(random, depth - 1))
    if shape == "together":
        alike = [leaf for leaf in LEAVES if leaf.value is inner.value] or [inner]
        return together(one=inner, two=random.choice(alike))
    return {"map": map_union, "common": map_intersection, "skip": skip_none}[shape](inner)
