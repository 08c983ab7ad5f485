"""`"auto"` beside the engines that it chooses from, as a first call and with everything warm."""

import gc
import subprocess
import sys
import time
from pathlib import Path

import pytest

from benchmarks import data
from benchmarks.auto_jobs import runner

SIZES = {
    "cheap": [1000, 100_000, 1_000_000],
    "many_keys": [1000, 30_000, 300_000],
    "costly": [1000, 10_000, 100_000],
}
CELLS = [
    (work + language, kind, rows)
    for work, sizes in SIZES.items()
    for language in ("", "_in_python")
    for kind in ("file", "list", "generator")
    for rows in sizes + [10_000_000] * (work == "cheap" and kind == "file")
]
CELLS += [("one_field", "dicts", rows) for rows in (100_000, 1_000_000)]


def engines(mapper, rows):
    """Leaves out those that are sure to lose, and would take long to do it."""
    rival = "processes" if mapper.endswith("_in_python") else "jvm"
    return ["auto", rival] if rows > 1_000_000 else ["auto", rival, "serial"]


def first_call(engine, *job):
    command = [sys.executable, "-m", "benchmarks.auto_jobs", engine, *job]
    seconds, keys = subprocess.check_output(command, cwd=Path(__file__).parents[1]).split()
    return float(seconds), int(keys)


@pytest.fixture
def report(capsys, record_property):
    def show(seconds):
        ratio = seconds["auto"] / min(time for name, time in seconds.items() if name != "auto")
        record_property("auto over the best", ratio)
        with capsys.disabled():
            print(f" {ratio:.2f}x", *(f"{name} {time:.3f}" for name, time in seconds.items()))

    return show


@pytest.mark.parametrize(("mapper", "kind", "rows"), CELLS)
def test_fresh(report, mapper, kind, rows):
    if "jvm" in engines(mapper, rows):
        runner(mapper, kind, data.weather(1000))(engine="jvm")  # Leaves its class in the cache.
    job = mapper, kind, data.weather(rows)
    runs = [(engine, *first_call(engine, *job)) for engine in 2 * engines(mapper, rows)]
    assert len({keys for _, _, keys in runs}) == 1
    report({name: min(time for each, time, _ in runs if each == name) for name, _, _ in runs})


@pytest.mark.parametrize(("mapper", "kind", "rows"), CELLS)
def test_warm(report, mapper, kind, rows):
    run = runner(mapper, kind, data.weather(rows))
    warm_up = runner(mapper, kind, data.weather(10_000))
    seconds, results = {}, set()
    for engine in engines(mapper, rows):
        warm_up(engine=engine)
    for engine in engines(mapper, rows):
        gc.collect()
        times = []
        while sum(times) < 0.15 and len(times) < 5:
            began = time.perf_counter()
            result = run(engine=engine)
            times.append(time.perf_counter() - began)
            results.add(repr(sorted(result.items())))
            del result  # Or the garbage collector would charge it to the next engine.
        seconds[engine] = min(times)
    assert len(results) == 1
    report(seconds)
