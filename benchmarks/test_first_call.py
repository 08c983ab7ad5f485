"""A job as a fresh process sees it: the time from start to exit, and the peak resident memory."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import data

MEANS = """
from redlib import FloatAverage, Job, Lines, MapUnion

def readings(line):
    station, temperature = line.split(";")
    yield station, float(temperature)

result = Job(readings, MapUnion(FloatAverage())).run(Lines(paths))
"""
POLARS = """
import polars as pl

schema = {"station": pl.String, "temperature": pl.Float64}
rows = pl.scan_csv(paths, separator=";", has_header=False, schema=schema, quote_char=None)
result = dict(rows.group_by("station").mean().collect(engine="streaming").iter_rows())
"""
WORDS = """
from examples.word_count import job
from redlib import Lines

result = job.run(Lines(paths))
"""


@pytest.fixture
def run_script(tmp_path):
    """Runs a script over some paths, and gives its number of keys and its peak memory in MB."""

    def run(script, paths, cache):
        peak = "open('/proc/self/status').read().split('VmHWM:')[1].split()[0]"
        path = tmp_path / "script.py"
        path.write_text(f"paths = {[*map(str, paths)]}\n{script}\nprint(len(result), {peak})")
        environment = {"PYTHONPATH": str(Path(__file__).parents[1]), "REDLIB_CACHE": str(cache)}
        keys, kilobytes = subprocess.check_output(
            [sys.executable, path], env=os.environ | environment
        ).split()
        return int(keys), int(kilobytes) // 1024

    return run


@pytest.mark.parametrize("entrant", ["redlib", "redlib, empty cache", "polars"])
def test_first_call(race, entrant, run_script, tmp_path_factory):
    path, kept = data.weather(), tmp_path_factory.mktemp("cache")

    def run():
        cache = kept if entrant == "redlib" else tmp_path_factory.mktemp("cache")
        return run_script(POLARS if entrant == "polars" else MEANS, [path], cache)[0]

    race("mean by key, fresh process", entrant, run, rounds=3)


@pytest.mark.parametrize("copies", [1, 10])
@pytest.mark.parametrize("work", ["mean by key", "word count"])
def test_memory(work, copies, run_script, tmp_path, capsys):
    script, path = (MEANS, data.weather()) if work == "mean by key" else (WORDS, data.english())
    _, megabytes = run_script(script, [path] * copies, tmp_path / "cache")
    with capsys.disabled():
        print(f"\n{work}, {copies} times the input: {megabytes} MB resident")
    assert megabytes < 400
