"""`job.write` and the folder that it makes."""

import json
import math
import os
import shutil
import signal
import tracemalloc
from datetime import UTC, date, datetime
from decimal import Decimal
from fractions import Fraction

import pytest

from redlib import Count, Job, JobError, Last, ListJoin, MapUnion, read_result
from redlib.engines.output import spill
from tests.engines.scripts import start_script

RESULT = {
    "é\n\ud800": [1, 2.0, None, True, {"a": {"b": 1}}],
    (1, ("a", b"\xff")): {1: {2}, "$set": frozenset([3])},
    None: {"$date": "text"},
    -math.inf: (Decimal("1.10"), Fraction(1, 3), 1 << 2000),
    date(2024, 2, 29): datetime(2024, 2, 29, 8, 30, tzinfo=UTC),
}
VERSION_1 = (
    '{"key": "é\\n\\ud800", "value": [1, 2.0, null, true, {"a": {"b": 1}}]}\n'
    '{"key": {"$tuple": [1, {"$tuple": ["a", {"$bytes": "/w=="}]}]}, '
    '"value": {"$map": [[1, {"$set": [2]}], ["$set", {"$frozenset": [3]}]]}}\n'
    '{"key": null, "value": {"$map": [["$date", "text"]]}}\n'
    '{"key": {"$float": "-inf"}, "value": {"$tuple": [{"$decimal": "1.10"}, '
    '{"$fraction": "1/3"}, {"$hex": "1' + "0" * 500 + '"}]}}\n'
    '{"key": {"$date": "2024-02-29"}, "value": {"$datetime": "2024-02-29T08:30:00+00:00"}}\n'
)


@pytest.fixture
def folder(tmp_path):
    Job(tuple, MapUnion(Last())).write(RESULT.items(), tmp_path / "out")
    return tmp_path / "out"


def test_the_format_is_frozen(folder):
    lines = (folder / "part-00000.jsonl").read_text(encoding="utf-8").splitlines()
    assert sorted(lines) == sorted(VERSION_1.splitlines())
    marker = json.loads((folder / "_SUCCESS").read_text())
    assert marker == {"format": "redlib-result", "version": 1, "parts": 1}
    assert dict(read_result(folder)) == RESULT


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("_SUCCESS", None, "did not finish"),
        ("_SUCCESS", "", "not written by job.write"),
        ("_SUCCESS", '{"format": "redlib-result", "version": 2, "parts": 1}', "version 2"),
        ("part-00000.jsonl", None, "1 parts, but has 0"),
        ("part-00000.jsonl", '{"key": 1, "value": 2}\n{"key": 1, "va', "line 2 is damaged"),
    ],
)
def test_a_damaged_folder_is_refused(folder, name, text, message):
    (folder / name).unlink()
    if text is not None:
        (folder / name).write_text(text)
    with pytest.raises(ValueError, match=message):
        dict(read_result(folder))


def test_a_result_that_is_not_a_map(tmp_path):
    Job(abs, Count()).write(range(3), tmp_path / "out")
    assert list(read_result(tmp_path / "out")) == [(None, 3)]


def test_a_failed_job_leaves_no_folder(tmp_path):
    with pytest.raises(JobError):
        Job(int, Count()).write(["x"], tmp_path / "out")
    with pytest.raises(TypeError, match="cannot write a complex"):
        Job(complex, Last()).write([1], tmp_path / "out")
    assert os.listdir(tmp_path) == []


def test_a_terminated_job_leaves_no_folder(tmp_path):
    script = """
        import os, signal
        from redlib import Count, Job

        Job(abs, Count()).write([1], "whole")
        assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL
        Job(lambda _: os.kill(os.getpid(), signal.SIGTERM), Count()).write([1], "out")
    """
    with start_script(script, tmp_path) as process:
        assert process.wait() == -signal.SIGTERM
    assert sorted(os.listdir(tmp_path)) == ["script.py", "whole"]


def test_a_terminated_job_ends_even_as_a_containers_first_process(tmp_path):
    script = """
        import signal
        from redlib import Count, Job

        def terminated(_):
            # Blocked, the signal does nothing by default, as in process 1.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
            signal.getsignal(signal.SIGTERM)(signal.SIGTERM, None)

        Job(terminated, Count()).write([1], "out")
    """
    with start_script(script, tmp_path) as process:
        assert process.wait() == 128 + signal.SIGTERM
    assert os.listdir(tmp_path) == ["script.py"]


@pytest.mark.parametrize("keys_after", [1, 100])
def test_losing_the_keys_on_disk_fails_the_job(keys_after, tmp_path, monkeypatch):
    def keyed(number):
        if number == 50:
            shutil.rmtree(tmp_path / "out" / "_temporary")
        yield number, 1

    monkeypatch.setattr(spill, "KEYS_IN_MEMORY", 5)
    job = Job(keyed, MapUnion(Count()))
    with pytest.raises(FileNotFoundError):
        job.write(range(50 + keys_after), tmp_path / "out", engine="serial", split_size=10)
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("engine", ["serial", "auto", "threads", "processes"])
def test_keys_that_went_to_disk_meet_again_in_order(engine, tmp_path, monkeypatch):
    def keyed(number):
        key = number % 30
        yield [key, float(key)][number % 60 // 30], [number]
        yield (float("nan"), "in a tuple"), [number]

    monkeypatch.setattr(spill, "KEYS_IN_MEMORY", 5)
    job = Job(keyed, MapUnion(ListJoin()))
    job.write(range(120), tmp_path / "out", engine=engine, split_size=10)
    written = sorted(read_result(tmp_path / "out"), key=lambda entry: (len(entry[1]), entry[1]))
    assert written[:-1] == [(key, [*range(key, 120, 30)]) for key in range(30)]
    assert written[-1][1] == [*range(120)]
    names = os.listdir(tmp_path / "out")
    assert len(names) > 2
    assert "_temporary" not in names


def test_keys_from_java_and_from_python_meet_on_disk(tmp_path, monkeypatch):
    def keyed(line):
        yield (float(line), "k"), 1

    monkeypatch.setattr(spill, "KEYS_IN_MEMORY", 5)
    lines = [*map(str, range(10, 20)), "nan", "1_0", "1_1", "nan"]  # Java hands two back.
    Job(keyed, MapUnion(Count())).write(lines, tmp_path / "out", engine="jvm")
    counts = sorted((str(key), count) for (key, _), count in read_result(tmp_path / "out"))
    assert counts == [*((f"{n}.0", 1 + (n < 12)) for n in range(10, 20)), ("nan", 2)]


def test_memory_does_not_follow_the_keys(tmp_path, monkeypatch):
    monkeypatch.setattr(spill, "KEYS_IN_MEMORY", 2000)
    monkeypatch.setattr(spill, "BUCKETS", 31)
    job = Job(lambda number: (f"{number:0500}", 1), MapUnion(Count()))
    job.write(range(3000), tmp_path / "warm", engine="serial")
    tracemalloc.start()
    try:
        job.write(range(40_000), tmp_path / "out", engine="serial", split_size=500)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 40_000 * 500 / 3
    assert sum(count for _, count in read_result(tmp_path / "out")) == 40_000
