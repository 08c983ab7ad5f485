"""What a cluster's engine must do, beyond what every engine must."""

import math
import os
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from redlib import (
    Combine,
    Count,
    EngineError,
    IntegerSum,
    Job,
    JobError,
    Last,
    Lines,
    ListJoin,
    MapUnion,
    Maximum,
    SetUnion,
    Sum,
    read_result,
)
from redlib.engines import find_engine
from redlib.engines.cluster import output
from redlib.jvm import JavaReduction
from redlib.testing import same
from tests.cluster.shipped import Alias, Cell, Level, Pair, Token, as_it_is, counted
from tests.engines.suite import EngineSuite, save


def mapped_in_python(report):
    return getattr(report, "in_python", None) or report.counters["Records mapped in Python"]


class ClusterSuite(EngineSuite):
    def test_equal_keys_of_different_classes_keep_their_order(self, run):
        noon = datetime(2024, 1, 1, 12, tzinfo=UTC)
        keys = [(1, "a"), Pair(1, "a"), 1, Level.LOW, Fraction(1), 0.5, Fraction(1, 2), Cell(0)]
        keys += [noon, noon.astimezone(ZoneInfo("Asia/Tokyo")), "😀", "\ud83d\ude00"]
        records = [(key, [Cell(n) if n == 2 else n]) for n, key in enumerate(keys * 2)]
        reduction = MapUnion(ListJoin())
        assert run(as_it_is, reduction, records, split_size=5) == reduction.reduce_all(records)

    def test_keys_that_have_no_bucket(self, run):
        records = [("a", 1), ("b", Fraction(1, 3)), (Cell(0), 1), (Pair(0, 0), 1)]
        records += [(Alias("a"), 1), (Alias("b"), 1), (Cell(0), 1)]
        result = run(as_it_is, MapUnion(Sum()), records, split_size=4)
        assert result == {"a": 2, "b": Fraction(4, 3), Cell(0): 2, (0, 0): 1}
        assert Pair in map(type, result)
        with pytest.raises(EngineError, match=r"depends on order.*one class"):
            run(as_it_is, MapUnion(Last()), records, split_size=4)

    def test_keys_past_the_range_of_javas_types(self, run):
        zones = map(timezone, [timedelta(hours=19), timedelta(microseconds=1)])
        keys = [*(datetime(2024, 1, 1, tzinfo=zone) for zone in zones), Decimal("1E+9999999999")]
        for key in keys:
            assert run(lambda _, key=key: (key, 1), MapUnion(Sum()), range(4)) == {key: 4}

    def test_one_key_whose_parts_fill_many_blocks(self, run):
        records = [("k", digit * 300_000) for digit in "01234"]
        reduction = MapUnion(Combine(lambda first, second: first + second))
        assert run(as_it_is, reduction, records, split_size=1) == reduction.reduce_all(records)

    def test_members_that_would_not_group_are_refused(self, run):
        token = Token()
        with pytest.raises(EngineError, match=r"Token.*__eq__"):
            run(lambda _: ("k", {token}), MapUnion(SetUnion()), [1, 2])

    def test_values_that_cannot_be_merged(self, run):
        with pytest.raises(JobError, match=r"Maximum\(\).*k"):
            run(as_it_is, MapUnion(Maximum()), [("k", 1), ("k", "a")], split_size=1)

    def test_java_writes_every_plain_value(self, engine_under_test, tmp_path):
        keys = [None, True, -(2**70), 1 << 2001, 1e-7, 1e22, math.inf, math.nan, b"\xff", "$set"]
        keys += ['"\\\n\0\u2028é𝄞\ud800', Decimal("1.10E+30"), date(2024, 2, 29), (), (1, ("a",))]
        keys += [datetime(2024, 2, 29), frozenset({(1, 2), frozenset({3})})]
        keys += [datetime(1, 1, 2, 3, 4, 5, 60, timezone(timedelta(hours=-3)))]
        values = [*keys[:-2], -0.0, {"a": [1]}, {"$a": 1}, {(1,): {2}}, {}, {frozenset({1})}]
        expected = dict.fromkeys(keys, values)
        job = Job(as_it_is, MapUnion(ListJoin()))
        job.write(list(expected.items()), tmp_path / "out", engine=engine_under_test)
        written = dict(read_result(tmp_path / "out"))
        assert same(written, expected)
        assert repr(written[None]) == repr(values)
        assert sorted(map(str, map(type, written))) == sorted(map(str, map(type, keys)))

    def test_write_finishes_handed_back_keys_once(self, engine_under_test, tmp_path, monkeypatch):
        monkeypatch.setattr(output, "PART_BYTES", 100_000)
        lines = [*(f"w{n} 1" for n in range(30_000)), f"w7 {2**70}", f"new {2**70}"]
        source, job = Lines(save(tmp_path / "in.txt", lines)), Job(counted, MapUnion(IntegerSum()))
        job.write(source, tmp_path / "out", engine=engine_under_test)
        expected = job.run(source, engine="serial")
        assert sorted(read_result(tmp_path / "out")) == sorted(expected.items())
        assert len(list((tmp_path / "out").glob("part-*"))) > 1

    def test_a_job_that_java_hands_back_runs_again_in_python(self, engine_under_test, tmp_path):
        def halves(line):
            yield "sum", int(line) // 2

        source = Lines(save(tmp_path / "big.txt", [str(2**70)] * 110_000))
        job, engine = Job(halves, MapUnion(IntegerSum())), find_engine(engine_under_test)
        assert job.explain(source, engine=engine).compiled
        assert job.run(source, engine=engine, workers=1) == {"sum": 2**69 * 110_000}
        assert mapped_in_python(engine.last_job) == 110_000

    def test_a_file_that_changes_during_the_job(self, run, tmp_path):
        def rewriting(line):
            Path(path).write_text("b\n")
            return 1

        path = str(save(tmp_path / "in.txt", ["a", "a"]))
        with pytest.raises(ValueError, match=r"in\.txt was shortened"):
            run(rewriting, Count(), Lines(path))

    @pytest.mark.parametrize("in_python", [False, True])
    def test_a_reduction_written_in_java(self, run, user_classes, in_python):
        def pairs(number):
            yield number % 2, number * 6

        mapper = (lambda number: as_it_is(pairs(number))) if in_python else pairs
        reduction = MapUnion(JavaReduction("Gcd()", user_classes))
        assert run(mapper, reduction, range(1, 20), split_size=10) == {0: 12, 1: 6}


class OnThisMachine:
    """For a cluster whose tasks run where the caller does."""

    def test_tasks_see_the_callers_folder_and_environment(self, run, tmp_path, monkeypatch):
        def look(_):
            return {Path("note.txt").read_text(), os.environ["REDLIB_TEST_NOTE"]}

        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("REDLIB_TEST_NOTE", "two\nlines")
        Path("note.txt").write_text("here")
        assert run(look, SetUnion(), [1]) == {"here", "two\nlines"}

    @pytest.mark.parametrize("status", [0, 9])
    def test_a_task_that_dies_fails_the_job(self, run, status):
        with pytest.raises(EngineError, match=r"Python (process died|worker exited)"):
            run(lambda _: os._exit(status), Count(), [1])
