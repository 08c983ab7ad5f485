"""A mapper that does not compile, and a job too small to need more than the calling thread."""

import statistics
import subprocess
import sys
import unicodedata

import dask.bag
import pytest

from benchmarks import data
from redlib import FloatAverage, Job, Lines, MapUnion

WORK = "mean by key, Python mapper"
ROWS = 4_000_000


def reading(line):
    station, temperature = line.split(";")
    return unicodedata.normalize("NFC", station), float(temperature)


def readings(line):
    station, temperature = line.split(";")
    yield unicodedata.normalize("NFC", station), float(temperature)


JOB = Job(reading, MapUnion(FloatAverage()))


@pytest.mark.parametrize(("name", "engine"), [("redlib", "processes"), ("serial", "serial")])
def test_redlib(race, name, engine):
    path = data.weather(ROWS)
    race(WORK, name, lambda: JOB.run(Lines(path), engine=engine), rounds=5)


def test_mapper_that_yields(race):
    job, path = Job(readings, JOB.reduction), data.weather(ROWS)
    race(WORK, "yielding", lambda: job.run(Lines(path), engine="processes"), rounds=3)


def test_with_on_error(race):
    source = Lines(data.weather(ROWS))
    race(WORK, "on_error", lambda: JOB.run(source, engine="processes", on_error=print), rounds=3)


def test_auto(race):
    source = Lines(data.weather(ROWS))
    assert not JOB.explain(source).compiled
    race(WORK, "auto", lambda: JOB.run(source), rounds=3)


@pytest.mark.parametrize("warm", [False, True], ids=["as_it_comes", "warm_pool"])
def test_dask_bag(race, warm):
    from loky import get_reusable_executor

    lines = dask.bag.read_text(data.weather(ROWS), blocksize="4MiB", encoding="utf-8")
    totals = lines.map(reading).foldby(
        0,
        lambda total, pair: (total[0] + pair[1], total[1] + 1),
        (0.0, 0),
        lambda first, second: (first[0] + second[0], first[1] + second[1]),
        (0.0, 0),
    )
    # By default dask.bag starts a pool for each call. Ours stays warm, so theirs gets one too.
    options = {"pool": get_reusable_executor()} if warm else {}

    def means():
        found = totals.compute(scheduler="processes", chunksize=1, **options)
        return {station: total / count for station, (total, count) in found}

    race(WORK, "dask.bag, warm pool" if warm else "dask.bag", means, rounds=3, warm_up=int(warm))


def test_small_job(race):
    lines = data.weather(1000).read_text(encoding="utf-8").splitlines()
    race("1,000 records", "redlib", lambda: JOB.run(lines), rounds=200)


@pytest.mark.parametrize(
    ("source", "reading"),
    [
        ("lines", 'record.split(";")'),
        ("redlib.Lines(path)", 'record.split(";")'),
        ("redlib.CsvRows(path)", 'record["station"], record["temperature"]'),
    ],
    ids=["list", "Lines", "CsvRows"],
)
def test_small_job_as_the_first_call(source, reading, record_property, capsys, tmp_path):
    path = tmp_path / "weather"
    header = b"station;temperature\n" if "Csv" in source else b""
    path.write_bytes(header + data.weather(1000).read_bytes())
    script = f"""if True:
        import sys, time
        import redlib

        def readings(record):
            station, temperature = {reading}
            yield station, float(temperature)

        path = {str(path)!r}
        lines = open(path, encoding="utf-8").read().splitlines()
        began = time.perf_counter()
        redlib.Job(readings, redlib.MapUnion(redlib.FloatAverage())).run({source})
        print(time.perf_counter() - began)
        assert not {{"jpype", "loky"}} & sys.modules.keys()
    """
    runs = [float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(9)]
    record_property("seconds", statistics.median(runs))
    with capsys.disabled():
        print(f"\n1,000 records, first call, {source}: {statistics.median(runs) * 1000:.1f} ms")
