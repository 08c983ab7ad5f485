"""The records that a mapper is given, and the values that it captures."""

import math
import random
import sys
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pytest

from redlib import ArrayRows, Average, CsvRows, Each, Job, Lines, MapUnion, Maximum, Sum
from redlib.compiler import compile_mapper
from tests.compiler.harness import assert_same, compare, run_compiled

SUMS = MapUnion(Sum())
EVENTS = [
    {"user": {"name": "ann", "tags": ["a", "b"]}, "ms": 12, "note": None, "items": [{"n": 1}]},
    {"user": {"name": "bo", "tags": []}, "ms": 0.5, "note": "late", "items": [], "rare": 3},
    {"ms": 7, "user": None, "note": "x", "items": [{"n": 2}, {"n": 3, "other": {1j}}]},
    {"ms": 7, "user": {"name": "cy", "tags": ["a"]}, "items": [{"n": 4}], "skipped": [b"", ...]},
]


def test_a_mapping_is_read_by_its_fields():
    def mapper(event):
        if user := event["user"]:
            yield user["name"], event["ms"]
            yield from ((tag, 1) for tag in user["tags"])
        yield event.get("note") or "no note", event.get("rare", 0) + event.get("never", 1)
        large = [item for item in event["items"] if item["n"] > 1]
        yield "large", sum(item["n"] for item in large) + ("note" in event)
        try:
            yield "rare", event["rare"]
        except KeyError:
            yield "usual", 1

    assert_same(mapper, SUMS, EVENTS)


def test_a_mapping_may_be_used_whole():
    assert_same(lambda counts: counts, SUMS, [{"a": 1, "b": 2.5}, {}, {"a": 3}])
    assert_same(lambda counts: (len(counts), max(counts.values())), SUMS, [{1: 1, 2: 5}, {}])


def test_a_list_may_have_unlike_items():
    def mapper(row):
        name, count, _ = row
        return name + row[0], count * len(row) + row[-1]

    assert_same(mapper, SUMS, [["a", 1, 0.5], ["b", 2, 1.5]])


def test_a_record_of_another_shape_is_handed_back_and_the_next_is_read():
    code = compile("1", "", "eval")
    odd = [("a", 1.5), ["a", 1], ("a",), ("a", True), ("a", 2**64), None, {"a": [{2}]}, b"a"]
    records = [record for each in odd for record in (each, ("ok", 1))] + [code, ("ok", 1)]
    state, handed_back = run_compiled(lambda pair: pair, SUMS, records, [("a", 1)])
    assert SUMS.finish(state) == {"ok": 8}
    assert handed_back == {*range(0, 16, 2), 16, 17}


def test_without_examples_every_record_is_left_to_python():
    assert compare(lambda row: (row["a"], 1), SUMS, [{"a": "x"}], examples=[]) == [{"a": "x"}]


def test_csv_columns_may_be_named_by_captured_values(tmp_path):
    (tmp_path / "a.csv").write_text("Name,low,high\nowl,1,2\nfox,3,4\n")
    key, columns = "name", ["low", "high"]

    def mapper(row):
        for column in columns:
            yield (row[key], column), int(row.get(column))

    source = CsvRows(tmp_path / "a.csv")
    layout = compile_mapper(mapper, SUMS, source.for_run().examples()).layout
    assert layout == ["fields", ["name", "text"], ["low", "text"], ["high", "text"]]
    assert Job(mapper, SUMS).run(source, engine="jvm") == Job(mapper, SUMS).run(source)


def test_a_located_line_has_its_names(tmp_path):
    (tmp_path / "a.txt").write_text("one\nthree\n")
    job = Job(lambda line: (line.path[-5:], len(line.text)), SUMS)
    assert job.run(Lines(tmp_path / "a.txt", located=True), engine="jvm") == {"a.txt": 8}


@dataclass
class Settings:
    least: int
    rules: list

    @property
    def most(self):
        return self.least * 3

    def __call__(self, word):
        for test, label in self.rules:
            if self.least <= len(word) <= self.most and test(word):
                yield label, 1


def test_captured_values_of_every_kind():
    stop, weights, seen = frozenset({"the", "a"}), {"owl": 2, "fox": 0.5}, Counter("owl")
    config = {"suffix": "!", "scale": 3, "rate": Decimal("0.25"), "pairs": {(1, "o"): [4, 5]}}
    ragged, order = [(1,), (2, 3)], {30, 2, 100, 7}
    settings = Settings(2, [(str.islower, "lower"), (lambda word: "x" in word, "has x")])

    def mapper(word, bonus=10):
        if word not in stop:
            yield word + config["suffix"], weights.get(word, 1) * config["scale"] + bonus
        yield "seen", seen[word[0]] + sum(ragged[len(word) % 2]) + int(config["rate"] * 8)
        yield "pairs", sum(config["pairs"].get((1, word[0]), []))
        yield "".join(str(n) for n in order), 1
        yield from settings(word)

    assert_same(mapper, SUMS, ["the", "owl", "fox", "Ox", "elephants"])
    assert_same(settings, SUMS, ["owl", "fox"])


def nearest_of(centres):
    def nearest(point):
        best, least = -1, math.inf
        for index, centre in enumerate(centres):
            distance = 0
            for axis in range(len(point)):
                distance += (point[axis] - centre[axis]) ** 2
            if distance < least:
                best, least = index, distance
        yield best, point

    return nearest


@pytest.mark.parametrize("form", [np.array, lambda rows: [tuple(row) for row in rows], list])
def test_new_centres_need_no_new_class(form):
    points = np.random.default_rng(1).random((500, 3))
    means = MapUnion(Each(Average(), Average(), Average()))
    jobs = [Job(nearest_of(form(points[at:][:k].tolist())), means) for at, k in [(0, 4), (9, 7)]]
    source = ArrayRows(points)
    assert len({compile_mapper(job.mapper, means, source.examples()).source for job in jobs}) == 1
    for job in jobs:
        assert_same(job.mapper, means, list(map(tuple, points.tolist())))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_numpy_numbers_keep_their_own_rules():
    matrix, counts = np.arange(6.0).reshape(2, 3), np.array([0, 2**62, 5])
    table, scale = np.array([200, 100], np.uint8), np.float32(0.1)

    def mapper(n):
        yield 0, matrix[n % 2, n % 3] * matrix.shape[1] + matrix.T[2][1] + len(matrix[1:])
        yield 1, int(table[n % 2]) * 2 + float(scale) + sum(a * n for a in matrix[:, 1])
        try:
            yield 2, float(min(1 / matrix[0][n % 3], 9.0) + counts[n % 3] * 4)
        except ZeroDivisionError:
            yield 3, 1

    assert compare(mapper, SUMS, [0, 1, 2, 5]) == [0, 1]


@pytest.mark.parametrize("method", ["upper", "lower", "casefold", "title"])
def test_every_character_changes_case_as_in_python(method):
    change = getattr(str, method)
    limit = 0x20000 if method == "title" else sys.maxunicode + 1
    letters = [chr(n) for n in range(limit) if not 0xD800 <= n < 0xE000 and chr(n) != "Σ"]
    blocks = [(at, "".join(letters[at : at + 500])) for at in range(0, len(letters), 500)]
    assert_same(lambda block: (block[0], change(block[1])), MapUnion(Maximum()), blocks)


def test_every_character_is_classed_as_in_python():
    def mapper(text):
        for c in text:
            tests = c.isalnum(), c.isdigit(), c.isspace(), c.strip() == "", (c + "a").islower()
            yield (*tests, (c + "A").isupper(), c.isupper()), ord(c) ** 2

    letters = "".join(chr(n) for n in range(0x20000) if not 0xD800 <= n < 0xE000)
    assert_same(mapper, SUMS, [letters[at : at + 1000] for at in range(0, len(letters), 1000)])


def test_floats_are_rounded_and_spelled_as_in_python():
    def mapper(record):
        at, x, n = record
        yield at, (str(x), f"{x:.3f}", round(x, at % 13 - 5), n / (at + 1), math.hypot(x, at))

    rng = random.Random(5)
    floats = [rng.random() * 10 ** rng.randint(-20, 20) for _ in range(2000)]
    floats += [rng.randrange(10**6) / 2000 for _ in range(2000)]
    floats += [-x for x in floats[::7]] + [rng.randrange(10**15) / 10**6 for _ in range(500)]
    records = [(at, x, rng.getrandbits(63)) for at, x in enumerate(floats)]
    assert_same(mapper, MapUnion(Maximum()), records)
