"""What is outside the subset is refused, at its place and with a way out."""

import importlib.util
import json
import os
import time
from collections import defaultdict, namedtuple
from datetime import date

import numpy as np
import pytest

from redlib import Combine, Job, ListJoin, MapUnion, Minimum, Sum, parse
from redlib.compiler import CompileError, compile_mapper
from tests.compiler.harness import assert_same, define

SUMS = MapUnion(Sum())
NAMES = {
    "SEEN": [],
    "GROUPS": defaultdict(list),
    "MIXED": {1, "a"},
    "BYTES": np.zeros(3, np.uint8),
    "FLOATS": np.zeros(3),
    "DAY": date(2024, 1, 31),
    "json": json,
    "time": time,
}

# The body of a mapper, what the caret is under, and part of the message.
REFUSED = [
    ("print(line)", "print(line)", "no side effects"),
    ("yield line, time.time()", "time.time()", "time() is not compiled"),
    ("yield line.encode(), 1", "line.encode", "these are: capitalize"),
    ("with open(line): pass", "with open(line): pass", "before the job"),
    ("yield 'é', missing", "missing", "missing is not defined"),
    ("SEEN.append(line)", "SEEN.append(line)", "cannot change"),
    ("mine = SEEN; mine += [1]", "mine += [1]", "cannot change"),
    ("yield line, len(GROUPS[line])", "GROUPS[line]", "defaultdict"),
    ("global total; total = 1", "total", "lives outside"),
    ("yield line, line in MIXED", "line in MIXED", "mixes int and str"),
    ("x = 1 if line else 'a'; yield x, 1", "1 if line else 'a'", "one type"),
    ("yield line, len([1, 'a'])", "[1, 'a']", "in one container"),
    ("yield ''.join(set(line)), 1", "''.join(set(line))", "order of a set"),
    ("yield line, sum({0.1, len(line)})", "sum({0.1, len(line)})", "order of a set"),
    ("g = iter(line); yield max(g), len(list(g))", "list(g)", "only once"),
    ("yield from mapper(line[1:])", "mapper(line[1:])", "recursion"),
    ("yield line, BYTES[0] + 200", "BYTES[0] + 200", "small types"),
    ("yield line, round(FLOATS[0], 2)", "round(FLOATS[0], 2)", "round(float(x)"),
    ("yield line, FLOATS - 1", "FLOATS - 1", "whole arrays"),
    ("yield line, 10 ** 30", "10 ** 30", "64 bits"),
    ("yield f'{len(line):,}', 1", None, "format ','"),
    ("yield '%3d' % DAY, 1", "'%3d' % DAY", "takes a number"),
    ("yield DAY - DAY, 1", None, "total_seconds"),
    ("yield DAY.strftime('%c'), 1", "DAY.strftime('%c')", "these are: %Y"),
    ("yield line, line", "yield line, line", "does not take this"),
    ("yield line, 1, 2", "yield line, 1, 2", "takes (key, value)"),
    ("yield 1, 1; yield 1.0, 1", "yield 1.0, 1", "cannot share"),
    ("yield 1 if line else 1.5, 1", "yield 1 if line else 1.5, 1", "int or a float"),
    ("yield [line], 1", "yield [line], 1", "use a tuple"),
    ("return [(line, 1)]", "return [(line, 1)]", "returns a list"),
    ("yield line and len(line), 1", None, "can only be tested"),
    ("yield json.loads(line), 1", "json.loads(line)", "first records"),
    ("a = []; a.append(a)", None, ""),
]


@pytest.mark.parametrize(("body", "blamed", "advice"), REFUSED, ids=[case[0] for case in REFUSED])
def test_a_refusal_points_at_its_cause(body, blamed, advice):
    with pytest.raises(CompileError) as caught:
        compile_mapper(define(f"def mapper(line):\n    {body}\n", **NAMES), SUMS, ["a"])
    assert advice in caught.value.reason
    if blamed:
        place, source, caret = str(caught.value).split("\n")[-3:]
        assert place.endswith("line 2")
        assert "".join(c for c, mark in zip(source, caret, strict=False) if mark == "^") == blamed


def test_a_variable_may_not_outlive_a_turn_of_a_loop_over_a_set():
    def mapper(line):
        last = ""
        for letter in set(line):
            last = letter
        yield last, 1

    with pytest.raises(CompileError, match="last depends on the order of a set"):
        compile_mapper(mapper, SUMS, ["a"])


def test_a_helper_may_change_only_its_own_lists_in_a_loop_over_a_set():
    def rank(seen, word):
        seen.append(word)
        return len(seen)

    def shared(line):
        seen = []
        for word in set(line.split()):
            yield word, rank(seen, word)

    def doubled(word):
        letters = []
        letters.append(word)
        return 2 * len(letters)

    def own(line):
        for word in set(line.split()):
            yield word, doubled(word)

    with pytest.raises(CompileError, match="depends on the order of a set"):
        compile_mapper(shared, SUMS, ["a"])
    assert Job(own, SUMS).run(["a b a"], engine="jvm") == {"a": 2, "b": 2}


def test_yields_that_the_reduction_takes_only_apart_are_refused():
    def mapper(line):
        yield line
        yield len(line)

    with pytest.raises(CompileError, match="does not take"):
        compile_mapper(mapper, Minimum(), ["a"])


@pytest.mark.parametrize(
    ("reduction", "reason"),
    [(MapUnion(ListJoin()), "order"), (Combine(max, commutative=True), "written in Python")],
)
def test_a_reduction_that_java_cannot_run_in_any_order_is_refused(reduction, reason):
    with pytest.raises(CompileError, match=reason):
        compile_mapper(lambda line: line, reduction, ["a"])


def test_records_that_are_not_plain_data_are_refused():
    with pytest.raises(CompileError, match="object values"):
        compile_mapper(lambda record: 1, Sum(), [object()])


def test_helpers_that_multiply_without_end_are_refused():
    helpers = "".join(f"def f{n}(x): return f{n + 1}(x) + f{n + 1}(x + 1)\n" for n in range(30))
    with pytest.raises(CompileError, match="too large"):
        compile_mapper(define(helpers + "def f30(x): return x", "f0"), Sum(), [1])


def test_auto_runs_what_is_refused_and_explains_why():
    job = Job(lambda line: (line.swapcase(), 1), SUMS)
    assert job.run(["aB"]) == {"Ab": 1}
    assert "'swapcase' of str is not compiled" in str(job.explain(["aB"], engine="jvm"))


def test_what_a_captured_flag_turns_off_is_not_refused():
    source = "def mapper(line):\n    if VERBOSE: print(line)\n    yield line, 1"
    assert_same(define(source, VERBOSE=False), SUMS, ["a"])
    with pytest.raises(CompileError, match="print"):
        compile_mapper(define(source, VERBOSE=True), SUMS, ["a"])


def test_a_shadowed_builtin_is_the_users_own():
    mapper = define("def len(text): return 7\ndef mapper(line): return len(line)")
    assert_same(mapper, Sum(), ["a"])


def test_each_lambda_on_a_line_is_itself():
    for mapper in (lambda n: n + 1, lambda n: (lambda n: n * 5)(n), (lambda: lambda n: 3)()):
        assert_same(mapper, Sum(), [10])


def test_missing_source_is_refused():
    with pytest.raises(CompileError, match="not available"):
        compile_mapper(eval("lambda n: n"), Sum(), [1])


def test_an_edited_file_is_refused_until_it_is_imported_again(tmp_path):
    path = tmp_path / "edited.py"

    def load():
        spec = importlib.util.spec_from_file_location("edited", path)
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        return module.mapper

    path.write_text("def mapper(n):\n    return n + 1\n")
    stale = load()
    path.write_text("def mapper(n):\n    return n + 20\n")
    with pytest.raises(CompileError, match="no longer matches"):
        compile_mapper(stale, Sum(), [1])
    path.write_text("def mapper(n):\n    return n + 300\n")
    os.utime(path, (0, 0))
    assert "300L" in compile_mapper(load(), Sum(), [1]).source


Point = namedtuple("Point", "x y")


@pytest.mark.parametrize(
    ("mapper", "spec"),
    [
        (lambda n: (Point(n, n), 1), "MapUnion(Sum())"),
        (lambda n: (n, Point(n, n)), "Maximum()"),
        (lambda n: {Point(n, n)}, "SetUnion()"),
        (lambda n: (n, Point(n, n)), "Each(Sum(), Largest(2))"),
        (lambda n: Point(n, n), "Together(n=Count(), top=Largest(2))"),
    ],
)
def test_a_named_tuple_would_not_come_back_as_one(mapper, spec):
    with pytest.raises(CompileError, match="plain tuple"):
        compile_mapper(mapper, parse(spec), [1])


@pytest.mark.parametrize(
    "spec", ["MapUnion(Sum())", "Each(Sum(), Maximum())", "Count()", "SkipNone(Each(Sum(), Sum()))"]
)
def test_a_named_tuple_that_is_taken_apart_compiles(spec):
    assert compile_mapper(lambda n: Point(n, n), parse(spec), [1]).source
