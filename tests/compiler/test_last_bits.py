"""Powers and the functions of `math` give Python's bits, which are its C library's."""

import math
import random
import subprocess
import sys

import pytest

from redlib import MapUnion, Maximum, Sum
from redlib.compiler import CompileError, compile_mapper
from tests.compiler.harness import assert_same, compare, define

MAXIMA = MapUnion(Maximum())
RNG = random.Random(3)
POINTS = [(at, RNG.uniform(0.01, 30), RNG.uniform(-1, 1)) for at in range(10_000)]
CENTRES = [(1.5, 0.1), (20.25, -0.7), (9.1, 0.3)]


def mapper_of(expression):
    source = f"def mapper(point):\n    at, x, y = point\n    yield at, ({expression})"
    return define(source, **vars(math), CENTRES=CENTRES)


def test_every_function_gives_pythons_bits():
    of_x = "exp expm1 log log2 log10 log1p sin cos tan atan sinh cosh tanh".split()  # noqa: SIM905
    others = "asin(y), acos(y), atan2(y, x), log(x, 3), x ** y, x ** 2, y ** 3, x ** 0.5, pow(x, 2)"
    expression = "".join(f"{name}(x), " for name in of_x) + others + ", hypot(x, y), (at + 1) ** -2"
    assert_same(mapper_of(expression), MAXIMA, POINTS)


@pytest.mark.parametrize("name", ["exp", "log", "log2", "log1p", "sin", "acos", "sinh", "atan"])
def test_only_what_python_raises_is_caught(name):
    def mapper(x):
        try:
            return repr_of[x == x], function(x)
        except ValueError:
            return "error", x

    function, repr_of = getattr(math, name), ["nan", "number"]
    for x in (0.0, -0.0, -1.0, -2.0, 1e3, -1e3, 5e-324, math.inf, -math.inf, math.nan):
        assert compare(mapper, MAXIMA, [x]) == [] or math.isinf(x)


@pytest.mark.parametrize(
    "expression",
    [
        "min(range(3), key=lambda i: sum((a - b) ** 2 for a, b in zip((x, y), CENTRES[i])))",
        "min(CENTRES, key=lambda c: ((x - c[0]) ** 2 + (y - c[1]) ** 2) ** 0.5)",
        "sqrt(x ** 2 + y ** 2) < 7",
    ],
)
def test_squares_that_are_only_compared_need_no_library(expression):
    source = compile_mapper(mapper_of(expression), MAXIMA, POINTS[:9], "cluster").source
    assert "Libm.gap" in source
    assert "Libm.square" not in source
    assert_same(mapper_of(expression), MAXIMA, POINTS)


@pytest.mark.parametrize(
    "expression",
    [
        "x ** 2 < x * x, x ** 2 > x * x",
        "x ** 2 == x * x",
        "x ** 2 + -(x * x) > 1e-30",
        "x ** 0.5 <= sqrt(x)",
        "max(x ** 2, 5.0)",
    ],
)
def test_a_last_bit_that_decides_something_is_pythons(expression):
    compare(mapper_of(expression), MAXIMA, POINTS)


def test_a_cluster_is_given_no_call_of_the_library():
    with pytest.raises(CompileError, match="C library") as caught:
        compile_mapper(mapper_of("1 + log(x)"), MAXIMA, POINTS[:9], "cluster")
    assert caught.value.location.line == 3
    assert "Libm" not in compile_mapper(lambda x: math.log(x) ** 2, Sum(), [1], "standalone").source


def test_the_library_is_bound_in_a_jvm_that_was_already_running():
    script = """
import jpype
jpype.startJVM()
from redlib.jvm import libm, runtime
java = runtime.java_class("redlib.runtime.Libm")
try:
    java.power(2, 3)
except runtime.java_class("redlib.runtime.Unusual"):
    libm.bind()
    print(java.power(2, 3))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "8.0\n"
