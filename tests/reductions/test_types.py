"""What a type checker sees."""

import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = """
from decimal import Decimal
from typing import assert_type

import redlib
from redlib import *


class Longest:
    def reduce(self, first: str, second: str) -> str:
        return max(first, second, key=len)


means = MapUnion(FloatAverage())
assert_type(means.reduce_all([{"a": 1.0}]), dict[str, float])
assert_type(means.reduce_all([(1, 1.0)]), dict[int, float])
assert_type(MapUnion(Longest()).reduce({1: "a"}, {1: "b"}), dict[int, str])
assert_type(IntegerMinimum().reduce_all([1], default=None), int | None)
assert_type(BigDecimalSum().accumulator().result(), Decimal)
assert_type(Reducible(BooleanOR()).reduce(), bool)
assert_type(Reducible(Longest()).reduce(), str)
assert_type(SkipNone(FloatSum()).reduce_all([None, 1.0]), float)
lazily_exported = redlib.Job, redlib.Lines
IntegerSum().reduce_all(["1"])  # type: ignore[list-item]
redlib.IntegerSun  # type: ignore[attr-defined]
"""


@pytest.mark.slow
def test_mypy_follows_the_types():
    pytest.importorskip("mypy")
    command = [sys.executable, "-m", "mypy", "--config-file=", "--strict"]
    command += ["--follow-imports=silent", "-c", PROGRAM]
    checked = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr
