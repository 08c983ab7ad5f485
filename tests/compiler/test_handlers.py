"""An exception reaches a compiled handler only at the moment at which it does in Python."""

import functools
import itertools
import textwrap

import pytest

from redlib import MapUnion, Sum
from tests.compiler.harness import assert_same, compare, define

SUMS = MapUnion(Sum())
LINES = ["", "1", "1 2", "1 2 x", "3 0 x", "x", "2 1 3 4", "5 4 x 3", "x 1", "6 3 0"]


def caught(body):
    source = f"""
def mapper(line):
    words = line.split()
    sizes = {{3 - len(word) for word in ("a", line[:3], "ab")}}
    try:
{textwrap.indent(body, " " * 8)}
    except (ValueError, ZeroDivisionError):
        yield line, 1000
"""
    return define(source, pairwise=itertools.pairwise, reduce=functools.reduce)


@pytest.mark.parametrize(
    "body",
    [
        "for a, b in pairwise(map(int, words)): yield line, a + b",
        "yield line, any(a > b for a, b in pairwise(map(int, words)))",
        "for a, b in pairwise(words):\n words[-1] = '9'\n yield line, int(b)",
        "yield line, reduce(lambda a, b: a + [1, 2][b], map(int, words))",
    ],
)
def test_an_iterable_is_read_no_sooner_than_python_reads_it(body):
    assert_same(caught(body), SUMS, LINES)


@pytest.mark.parametrize(
    "body",
    [
        "yield line, len({3}.intersection(map(int, words)))",
        "yield line, {3}.issubset(map(int, words))",
        "for size in sizes: yield line, 6 // size",
    ],
)
def test_what_python_might_raise_at_another_moment_is_left_to_it(body):
    assert "1 2 x" in compare(caught(body), SUMS, LINES)


def test_a_generator_never_catches_what_its_consumer_raises():
    def careful(words):
        for word in words:
            try:
                yield word
            except ValueError:
                yield "7"

    def mapper(line):
        try:
            for word in careful(careful(line.split())):
                yield line, int(word)
        except ValueError:
            yield line, 1000

    assert compare(mapper, SUMS, LINES) == [line for line in LINES if "x" in line]


@pytest.mark.parametrize("test", ["any(6 // n for n in found)", "all(n // n - 1 for n in found)"])
def test_stopping_early_in_a_set_hides_nothing_that_python_raises(test):
    mapper = define(f"def mapper(row):\n found = set(row)\n return row[0], {test}")
    assert_same(mapper, SUMS, [[3, 0], [1, 2], [9, 7]])
