"""What every engine must do. To run it, subclass it and name the engine:

    class TestSpark(EngineSuite):
        engine = "spark"  # or a fixture of that name

There are few jobs, and each checks much, since one may cost seconds.
"""

import math
import os
import random
import statistics
import threading
from collections import defaultdict

import pytest

from redlib import (
    Combine,
    Count,
    Each,
    EmptyError,
    First,
    FloatAverage,
    FloatSum,
    IntegerMinimum,
    IntegerSum,
    Job,
    JobError,
    Last,
    Lines,
    ListJoin,
    MapUnion,
    Maximum,
    SetUnion,
    Together,
    Variance,
    read_result,
)
from tests.engines import mappers, settings

STATIONS = ["Oslo", "Zürich", "東京", "𝄞", "a\0b", "a\0c", "tab\there", "", "long " * 20]


def weather_lines(count, seed=0):
    rng = random.Random(seed)
    spellings = ["{:.1f}", "{:.1f}", "{:.0f}", "{:.7f}", "{:e}", " {:+.2f} "]
    return [
        f"{rng.choice(STATIONS)};{rng.choice(spellings).format(rng.uniform(-50, 50))}"
        for _ in range(count)
    ]


def means(lines):
    by_station = defaultdict(list)
    for line in lines:
        station, temperature = line.split(";")
        by_station[station].append(float(temperature))
    return {station: statistics.mean(values) for station, values in by_station.items()}


def save(path, lines, end="\n"):
    path.write_bytes("".join(line + end for line in lines).encode())
    return path


def edges(line):
    start, end, weight = line.split()
    yield start, end, int(weight)


def float_pairs(line):
    key, value = line.split()
    yield float(key), float(value)


class EngineSuite:
    runs_python = True
    """False for an engine that takes only mappers that compile."""
    shares_memory = False
    """True if the mapper runs as Python in the caller's process."""
    split_size = 10_000
    """In bytes. It gives the largest files here about five splits."""

    @pytest.fixture
    def engine_under_test(self, request):
        engine = getattr(self, "engine", None)
        return engine if isinstance(engine, str) else request.getfixturevalue("engine")

    @pytest.fixture
    def run(self, engine_under_test):
        def run(mapper, reduction, source, **options):
            options.setdefault("split_size", self.split_size)
            return Job(mapper, reduction).run(source, engine=engine_under_test, **options)

        return run

    @pytest.fixture
    def python(self):
        if not self.runs_python:
            pytest.skip("this engine takes only mappers that compile")

    @pytest.fixture(params=["", "_in_python"], ids=["compiles", "python"])
    def mapper_named(self, request):
        if request.param:
            request.getfixturevalue("python")
        return lambda name: getattr(mappers, name + request.param)

    def test_means_are_exact_over_files_and_splits(self, run, mapper_named, tmp_path):
        lines = [*weather_lines(2000), "wide;1e16", "wide;1.0", "odd;1_0", "odd;٣", "wide;-1e16"]
        save(tmp_path / "a.txt", lines[:1500])
        save(tmp_path / "b [1],c.txt", lines[1500:-1], end="\r\n")
        save(tmp_path / "empty.txt", [])
        save(tmp_path / "_last.txt", lines[-1:], end="")
        result = run(mapper_named("readings"), MapUnion(FloatAverage()), Lines(tmp_path))
        assert result == means(lines)
        assert {type(mean) for mean in result.values()} == {float}

    def test_nested_maps_with_integers_of_any_size(self, run):
        lines = [f"n{i % 7} n{i % 11} {(i * 37) % 101 - 50}" for i in range(500)]
        lines += [f"big sum {2**62}", f"big sum {2**62}", f"big huge {10**30}", "z z 3", "z z -3"]
        reduction = MapUnion(MapUnion(Together(low=IntegerMinimum(), n=Count(), sum=IntegerSum())))
        weights = defaultdict(lambda: defaultdict(list))
        for start, end, weight in map(str.split, lines):
            weights[start][end].append(int(weight))
        assert run(edges, reduction, lines, split_size=200) == {
            start: {end: {"low": min(ws), "n": len(ws), "sum": sum(ws)} for end, ws in ends.items()}
            for start, ends in weights.items()
        }

    def test_keys_group_by_equality_and_floats_are_exact(self, run):
        lines = ["0.0 1e308", "nan 0.1", "1 nan", "-0.0 1e308", "nan 0.1", "1 2", "0 -1e308"]
        lines += ["nan 0.1"]
        reduction = MapUnion(Together(sum=FloatSum(), top=Maximum(), spread=Variance()))
        result = run(float_pairs, reduction, lines, split_size=3)
        [nan] = filter(math.isnan, result)
        assert len(result) == 3
        assert result[0]["sum"] == 1e308
        assert result[nan] == {"sum": math.fsum([0.1] * 3), "top": 0.1, "spread": 0}
        assert all(map(math.isnan, result[1].values()))

    def test_no_records(self, run, tmp_path):
        empty = Lines(save(tmp_path / "empty.txt", []))
        assert run(mappers.readings, MapUnion(FloatAverage()), empty) == {}
        with pytest.raises(EmptyError):
            run(lambda line: float(line), FloatAverage(), empty)

    def test_a_failing_record_is_named(self, run, mapper_named, tmp_path):
        lines = weather_lines(2000)
        lines[1233] = "Oslo;warm"
        path = save(tmp_path / "weather.txt", lines)
        with pytest.raises(JobError, match=r"weather\.txt, line 1234: ValueError.*warm") as raised:
            run(mapper_named("readings"), MapUnion(FloatAverage()), Lines(path))
        assert type(raised.value.__cause__) is ValueError
        assert (os.path.basename(raised.value.path), raised.value.number) == ("weather.txt", 1234)

    def test_on_error_drops_whole_records(self, run, mapper_named, tmp_path):
        path = tmp_path / "numbers.txt"
        path.write_bytes(b"1 2\n" * 3000 + b"100 x 100\n\xe9\n" + b"1 2\n" * 3000 + b"100 1.5")
        errors = []

        def note(error):
            errors.append((error.number, error.__cause__, threading.current_thread()))

        result = run(mapper_named("numbers"), MapUnion(IntegerSum()), Lines(path), on_error=note)
        assert result == {"total": 18000}
        assert sorted(number for number, _, _ in errors) == [3001, 3002, 6003]
        assert all(isinstance(cause, ValueError) for _, cause, _ in errors)
        assert {thread for _, _, thread in errors} == {threading.current_thread()}

    def test_a_value_of_the_wrong_kind_fails_its_record(self, run):
        def values(record):
            yield "k", 1
            yield "k", record

        records = [1, 2, None, 3]
        with pytest.raises(JobError, match=r"index 2: .*IntegerSum.*None") as raised:
            run(values, MapUnion(IntegerSum()), records)
        assert isinstance(raised.value.__cause__, TypeError)
        errors = []
        assert run(values, MapUnion(IntegerSum()), records, on_error=errors.append) == {"k": 9}
        assert [error.number for error in errors] == [2]

    def test_globals_are_taken_afresh(self, run, monkeypatch):
        for scale in (2, 5):
            monkeypatch.setattr(mappers, "SCALE", scale)
            assert run(mappers.scaled, IntegerSum(), range(100)) == 4950 * scale

    def test_python_reads_everything_afresh(self, run, python, monkeypatch):
        for value in (2, 5):
            monkeypatch.setattr(mappers, "SCALE", value)
            monkeypatch.setattr(mappers.Scaler, "offset", value)
            monkeypatch.setattr(settings, "FACTOR", value)
            monkeypatch.setattr(settings, "LATE", value)
            mappers.cached_scale.cache_clear()
            assert run(mappers.scaled_every_way, MapUnion(IntegerSum()), [1, 2]) == {
                **dict.fromkeys(["helper", "cached", "module", "import"], 3 * value),
                "method": 5 * value,
                (1, 2): 3,
            }

    def test_a_mapper_that_writes_runs_only_in_this_process(self, run, monkeypatch):
        monkeypatch.setattr(mappers, "SEEN", [])
        if self.shares_memory:
            assert run(mappers.remembering, IntegerSum(), range(5)) == 5
            assert sorted(mappers.SEEN) == [0, 1, 2, 3, 4]
        else:
            with pytest.raises(Exception, match="SEEN"):
                run(mappers.remembering, IntegerSum(), range(5))

    def test_input_order_is_kept(self, run, python):
        reduction = MapUnion(Each(First(), Last(), ListJoin()))
        result = run(lambda n: (n % 2, (n, n, [n])), reduction, range(120), split_size=10)
        assert result == {0: (0, 118, [*range(0, 120, 2)]), 1: (1, 119, [*range(1, 120, 2)])}

    def test_a_reduction_written_in_python(self, run, python):
        letters = (chr(ord("a") + n % 26) for n in range(78))
        reduction = MapUnion(Combine(lambda first, second: first + second))
        result = run(lambda letter: ("k", letter), reduction, letters, split_size=26)
        assert result == {"k": "abcdefghijklmnopqrstuvwxyz" * 3}

    def test_python_keys_and_sets(self, run, python):
        keys = [1, "a\tb\r\n", 1.0, (0.0, "𝄞"), True, (-0.0, "𝄞"), None, b"\xff", "a\tb\r\n"]

        def tagged(index):
            with threading.Lock():
                return keys[index], {index}

        assert run(tagged, MapUnion(SetUnion()), range(9), split_size=3) == {
            1: {0, 2, 4},
            "a\tb\r\n": {1, 8},
            (0, "𝄞"): {3, 5},
            None: {6},
            b"\xff": {7},
        }

    def test_an_exception_that_cannot_be_pickled(self, run, python):
        def fail(record):
            raise RuntimeError("the real message", threading.Lock())

        with pytest.raises(JobError, match=r"index 0: .*RuntimeError.*the real message") as raised:
            run(fail, Count(), [0])
        assert "the real message" in str(raised.value.__cause__)

    def test_write(self, engine_under_test, tmp_path):
        lines = weather_lines(2000)
        source, folder = Lines(save(tmp_path / "weather.txt", lines)), tmp_path / "means"
        job = Job(mappers.readings, MapUnion(FloatAverage()))
        job.write(source, folder, engine=engine_under_test, split_size=self.split_size)
        assert sorted(read_result(folder)) == sorted(means(lines).items())
        with pytest.raises(FileExistsError):
            job.write(["a;1"], folder, engine=engine_under_test)
        assert dict(read_result(folder)) == means(lines)

    def test_explain_runs_nothing(self, engine_under_test):
        records = iter(["a;1", "a;2"])
        job = Job(mappers.readings, MapUnion(FloatAverage()))
        explanation = job.explain(records, engine=engine_under_test)
        assert explanation.engine in explanation
        assert explanation.reason in explanation
        assert job.run(records, engine="serial") == {"a": 1.5}
