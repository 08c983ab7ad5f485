"""Inputs that other libraries have got wrong, on every local engine, a record to a split."""

import gzip
import itertools
import math
import statistics
import subprocess
import sys

import numpy as np
import pytest

from redlib import (
    ArrayRows,
    Count,
    CsvRows,
    FloatMultiplication,
    Job,
    JobError,
    Lines,
    MapUnion,
    Sum,
    parse,
)
from redlib.testing import same

NAN = math.nan
TIMESTAMPS = [1_700_000_000.25 + 0.1 * n for n in range(5)]
AWKWARD_TEXTS = ["a\0b", "a\0c", "𝄞", "a\tb\r\n"]


@pytest.fixture(params=["serial", "threads", "processes", "jvm", "auto"])
def run(request):
    def run(mapper, reduction, source, split_size=1):
        job = Job(mapper, reduction)
        return job.run(source, engine=request.param, workers=2, split_size=split_size)

    return run


@pytest.fixture
def save(tmp_path):
    def save(data, name="input.txt"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


def itself(record):
    return record


def once(record):
    return record, 1


def each(record):
    yield from record


@pytest.mark.parametrize(
    ("spec", "splits", "expected"),
    [
        ("Average()", [[1, 2, 3], [10]], 4),
        ("Count()", [[7, 7], [7]], 3),
        ("Count()", [[7], [], [], [], [7]], 2),
        ("Count()", [[], []], 0),
        ("Sum()", [[2**62], [2**62]], 2**63),
        ("FloatSum()", [[1e308, 1e308], [-1e308]], 1e308),
        ("FloatSum()", [[1e100, 1.0, 1e-100], [-1e100, -1.0]], 1e-100),
        *(
            ("FloatSum()", [[a, b], [c]], 1.0)
            for a, b, c in itertools.permutations([1e16, 1.0, -1e16])
        ),
        ("Variance()", [[0.1, 0.1], [0.1]], 0),
        ("Variance()", [[5]], 0),
        ("Variance()", [TIMESTAMPS[:2], TIMESTAMPS[2:]], statistics.pvariance(TIMESTAMPS)),
        ("Maximum()", [[NAN], [2.0]], NAN),
        ("Maximum()", [[2.0], [NAN]], NAN),
        (
            "MapUnion(Sum())",
            [[("a", 2), ("b", 3)], [("a", -5), ("b", -3)], [("a", 4)]],
            {"a": 1, "b": 0},
        ),
    ],
)
def test_values(spec, splits, expected, run):
    assert same(run(each, parse(spec), splits), expected)


def test_a_product_does_not_overflow_on_the_way(run):
    product = run(each, FloatMultiplication(), [[1e200, 1e200], [1e-200, 1e-200]])
    assert product == pytest.approx(1, rel=1e-15)


def test_numpys_integers_do_not_wrap(run):
    assert run(itself, Sum(), ArrayRows(np.array([2**62, 2**62]))) == 2**63


@pytest.mark.parametrize(
    ("keys", "counts"),
    [
        ([0.0, NAN, -0.0, float("nan")], [2, 2]),
        ([(0.0, "a"), (NAN, "a"), (-0.0, "a"), (float("nan"), "a")], [2, 2]),
        ([1] * 40 + [1.0, True], [42]),
    ],
)
def test_keys_that_are_one(keys, counts, run):
    assert [*run(once, MapUnion(Count()), keys, split_size=2).values()] == counts


def test_texts_stay_unchanged_and_distinct(run):
    assert run(once, MapUnion(Count()), AWKWARD_TEXTS) == dict.fromkeys(AWKWARD_TEXTS, 1)


def test_a_key_is_one_under_different_hash_seeds(monkeypatch):
    script = (
        "import sys, redlib; part = redlib.parse('MapUnion(Count())').accumulator(); "
        "part.add('red', 1); sys.stdout.buffer.write(part.to_bytes())"
    )
    total = MapUnion(Count()).accumulator()
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        saved = subprocess.check_output([sys.executable, "-c", script])
        total.merge(total.reduction.accumulator(saved))
    assert total.result() == {"red": 2}


def test_a_map_that_was_merged_in_is_not_changed_later():
    given = {"k": {1}}
    first, second = (parse("MapUnion(SetUnion())").accumulator() for _ in range(2))
    second.add(given)
    first.merge(second)
    first.add({"k": {2}})
    assert (given, second.result(), first.result()) == ({"k": {1}}, {"k": {1}}, {"k": {1, 2}})


def test_lines_cut_at_every_byte(run, save):
    path = save(b"a\r\nb\r\nc")
    for size in range(1, 8):
        assert run(once, MapUnion(Count()), Lines(path), size) == {"a": 1, "b": 1, "c": 1}


def test_a_csv_with_a_bom_and_a_quoted_newline_cut_at_every_byte(run, save):
    path = save(b'\xef\xbb\xbfid,note\n1,"x\n2,y"\n3,z\n')
    for size in range(1, 16):
        notes = run(
            lambda row: ((row["id"], row["note"]), 1), MapUnion(Count()), CsvRows(path), size
        )
        assert notes == {("1", "x\n2,y"): 1, ("3", "z"): 1}


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_another_encoding(encoding, run, save):
    source = Lines(save("a\né\n".encode(encoding)), encoding=encoding)
    assert run(once, MapUnion(Count()), source) == {"a": 1, "é": 1}


def test_an_encoding_that_was_not_named(run, save):
    with pytest.raises(JobError, match=r"input\.txt, line 2.*encoding="):
        run(once, MapUnion(Count()), Lines(save(b"a\n\xe9\n")))


def test_two_gzip_members(run, save):
    path = save(gzip.compress(b"a\n") + gzip.compress(b"b\n"), "input.gz")
    assert run(once, MapUnion(Count()), Lines(path)) == {"a": 1, "b": 1}
