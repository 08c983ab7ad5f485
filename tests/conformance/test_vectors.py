"""The vectors that Java's ConformanceTest also runs."""

import math
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pytest

import redlib

VECTORS = [
    line
    for line in Path(__file__).with_name("vectors.txt").read_text("utf-8").splitlines()
    if line and not line.startswith("#")
]


class Saved(bytes):
    pass


NAMES = {
    "nan": math.nan,
    "inf": math.inf,
    "Decimal": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "saved": Saved.fromhex,
    "EmptyError": redlib.EmptyError,
}


def literals(text):
    return eval(f"[{text}]", dict(NAMES))


def exactly(value):
    """A form whose equality tells 1 from 1.0 and 0.0 from -0.0, except in keys."""
    if isinstance(value, dict):
        return {key: exactly(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(exactly, value))
    return value if isinstance(value, set) else repr(value)


def run(reduction, splits, cut):
    total = reduction.accumulator()
    for values in map(literals, splits.split("|")):
        if values and isinstance(values[0], Saved):
            total.merge(reduction.accumulator(values[0]))
        elif cut:
            part = reduction.accumulator()
            part.add_all(values)
            total.merge(reduction.accumulator(part.to_bytes()))
        else:
            total.add_all(values)
    return total.result()


@pytest.mark.parametrize("cut", [False, True], ids=["whole", "cut"])
@pytest.mark.parametrize("vector", VECTORS)
def test_vector(vector, cut):
    spec, _, case = vector.partition(" :")
    splits, _, result = case.partition(" => ")
    reduction, [expected] = redlib.parse(spec), literals(result)
    assert repr(reduction) == spec
    if isinstance(expected, type):
        with pytest.raises(expected):
            run(reduction, splits, cut)
    else:
        assert exactly(run(reduction, splits, cut)) == exactly(expected)
