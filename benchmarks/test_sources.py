"""Each source beside its best peers, on the mean by key, and its memory at ten times the input."""

import gzip
import json
import os
import random
import subprocess
import sys
from collections import defaultdict
from itertools import chain
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest

from benchmarks import data
from benchmarks.data import choice, decimals, names
from redlib import ArrayRows, Count, CsvRows, FloatAverage, Job, JsonLines, Lines, MapUnion

ENTRANTS = ["redlib", "polars", "duckdb"]
MEANS = MapUnion(FloatAverage())
NOTES = ["", "checked", '"wind, rain"', '"said ""fine"""', '"two\r\nlines"', "sensor replaced"]


def from_row(row):
    yield row["station"], float(row["temperature"])


def from_line(line):
    station, temperature = line.split(";")
    yield station, float(temperature)


def repeated(name, start, rows, line, columns):
    """A file of lines made by `line`, in which the same million rows come again and again."""

    def blocks():
        generator = np.random.default_rng(0)
        fields = zip(*(make(generator, 1_000_000).tolist() for make in columns()), strict=True)
        block = b"".join(line % row for row in fields)
        block = gzip.compress(block, 6) if name.endswith(".gz") else block
        return chain([start], [block] * (rows // 1_000_000))

    return data.cached(f"{rows}-{name}", blocks)


def readings():
    return [choice(names(413)), decimals(1)]


def quoted_csv(rows=50_000_000):
    return repeated("quoted.csv", b"station,temperature\n", rows, b'"%s",%s\n', readings)


def exported_csv(rows=10_000_000):
    """As a spreadsheet saves it: CRLF, and quotes only where needed, some around line breaks."""

    def columns():
        return [choice(range(10**6)), *readings(), choice(NOTES)]

    header = b"id,day,station,temperature,note\r\n"
    return repeated("exported.csv", header, rows, b"%s,2024-05-06,%s,%s,%s\r\n", columns)


def json_lines(rows=10_000_000):
    line = b'{"id": %s, "station": "%s", "temperature": %s, "tags": ["roof", "north"]}\n'
    return repeated("weather.jsonl", b"", rows, line, lambda: [choice(range(10**6)), *readings()])


def json_events(rows=2_000_000):
    """As a service logs them: nested, with members that come and go, and escapes in long texts."""

    def blocks():
        rng, towns, words = random.Random(0), names(413), names(500, alphabet="cyrillic")
        words += names(5000)

        def event():
            members = {
                "event_identifier": f"{rng.getrandbits(128):032x}",
                "user": {"id": rng.randrange(10**7), "admin": rng.random() < 0.1, "team": None},
                "retried": True,
                "station": rng.choice(towns),
                "message": " ".join(rng.choices(words, k=rng.randrange(2, 20))),
                "temperature": round(rng.gauss(15, 15), 2),
                "position": [round(rng.uniform(-90, 90), 5) for _ in range(2)],
            }
            for optional in rng.sample(["user", "retried", "message", "position"], 1):
                del members[optional]
            return json.dumps(members, separators=(",", ":")) + "\n"

        return ["".join(event() for _ in range(50_000)).encode()] * (rows // 50_000)

    return data.cached(f"{rows}-events.jsonl", blocks)


def gzipped(rows=10_000_000):
    return repeated("weather.txt.gz", b"", rows, b"%s;%s\n", readings)


def small_files(count=100_000):
    def write_files():
        lines = data.weather(1_000_000).read_bytes().splitlines(keepends=True)
        for number in range(count):
            path = folder / f"{number // 1000}" / f"{number}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"".join(lines[number * 10 : number * 10 + 10]))
        return []

    folder = data.weather(1_000_000).with_name(f"small-files-{count}")
    data.cached(f"{folder.name}.done", write_files)
    return folder


def polars_means(rows):
    means = rows.group_by("station").agg(pl.col("temperature").mean())
    return dict(means.collect(engine="streaming").iter_rows())


def duckdb_means(table, path):
    query = f"SELECT station, avg(temperature) FROM {table} GROUP BY 1"
    return dict(duckdb.execute(query, [str(path)]).fetchall())


def line_readers(path, pattern):
    schema = {"station": pl.String, "temperature": pl.Float64}
    options = {"separator": ";", "has_header": False, "schema": schema, "quote_char": None}
    table = """read_csv(?, delim=';', header=false, quote='', auto_detect=false,
        columns={station: 'VARCHAR', temperature: 'DOUBLE'})"""
    return {
        "redlib": lambda: Job(from_line, MEANS).run(Lines(path)),
        "polars": lambda: polars_means(pl.scan_csv(pattern, **options)),
        "duckdb": lambda: duckdb_means(table, pattern),
    }


@pytest.mark.parametrize("entrant", ENTRANTS)
@pytest.mark.parametrize("make", [quoted_csv, exported_csv])
def test_csv(race, make, entrant):
    path = make()
    entrants = {
        "redlib": lambda: Job(from_row, MEANS).run(CsvRows(path)),
        "polars": lambda: polars_means(pl.scan_csv(path)),
        "duckdb": lambda: duckdb_means("read_csv(?)", path),
    }
    race(make.__name__, entrant, entrants[entrant], rounds=3)


@pytest.mark.parametrize("entrant", ENTRANTS)
@pytest.mark.parametrize("make", [json_lines, json_events])
def test_json_lines(race, make, entrant):
    path = make()
    entrants = {
        "redlib": lambda: Job(from_row, MEANS).run(JsonLines(path)),
        "polars": lambda: polars_means(pl.scan_ndjson(path)),
        "duckdb": lambda: duckdb_means("read_ndjson(?)", path),
    }
    race(make.__name__, entrant, entrants[entrant], rounds=3)


@pytest.mark.parametrize("entrant", ENTRANTS)
def test_gzip(race, entrant):
    race("gzip", entrant, line_readers(gzipped(), gzipped())[entrant], rounds=3)


@pytest.mark.parametrize("entrant", ENTRANTS)
def test_small_files(race, entrant):
    folder = small_files()
    race("small files", entrant, line_readers(folder, folder / "*/*.txt")[entrant], rounds=1)


def from_located(line):
    yield line.path, float(line.text.split(";")[1])


@pytest.mark.parametrize(("entrant", "engine"), [("redlib", "auto"), ("serial", "serial")])
def test_small_files_by_path(race, entrant, engine):
    job, source = Job(from_located, MEANS), Lines(small_files(), located=True)
    race("small files, by path", entrant, lambda: job.run(source, engine=engine), rounds=1)


def by_line(line):
    yield line, float(line.split(";")[1])


@pytest.mark.parametrize("entrant", ["redlib", "in memory"])
def test_write(race, entrant, tmp_path_factory):
    job, source = Job(by_line, MEANS), Lines(data.weather(1_000_000))

    def write_and_count():
        folder = tmp_path_factory.mktemp("write") / "means"
        job.write(source, folder)
        return sum(part.read_bytes().count(b"\n") for part in folder.glob("part-*"))

    work = write_and_count if entrant == "redlib" else lambda: len(job.run(source))
    race("job.write", entrant, work, rounds=3)


def itself(item):
    yield item, 1


@pytest.mark.parametrize("entrant", ["redlib", "numpy"])
def test_array(race, entrant):
    items = np.random.default_rng(0).integers(256, size=100_000_000, dtype="uint8")
    entrants = {
        "redlib": lambda: Job(itself, MapUnion(Count())).run(ArrayRows(items)),
        "numpy": lambda: dict(enumerate(np.bincount(items).tolist())),
    }
    race("array", entrant, entrants[entrant], rounds=3)


@pytest.mark.parametrize("entrant", ["redlib", "plain loop"])
def test_iterable(race, entrant):
    lines = data.weather(1_000_000).read_text(encoding="utf-8").splitlines() * 3

    def loop():
        sums, counts = defaultdict(float), defaultdict(int)
        for line in lines:
            station, temperature = line.split(";")
            sums[station] += float(temperature)
            counts[station] += 1
        return {station: sums[station] / counts[station] for station in sums}

    job = Job(from_line, MEANS)
    race("list", entrant, (lambda: job.run(lines)) if entrant == "redlib" else loop, rounds=3)


JOBS = """
from redlib import FloatAverage, Job, MapUnion

def from_row(row):
    yield row["station"], float(row["temperature"])

def from_line(line):
    station, temperature = line.split(";")
    yield station, float(temperature)

rows, lines = (Job(mapper, MapUnion(FloatAverage())) for mapper in (from_row, from_line))

import atexit
atexit.register(lambda: print(*(line for line in open("/proc/self/status") if "VmHWM" in line)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize(
    ("make", "rows", "job"),
    [
        (data.weather, 50_000_000, "lines"),
        (gzipped, 50_000_000, "lines"),
        (quoted_csv, 50_000_000, "rows"),
        (json_lines, 10_000_000, "rows"),
    ],
)
def test_memory_is_flat(tmp_path, capsys, make, rows, job):
    (tmp_path / "jobs.py").write_text(JOBS)

    def peak_megabytes(path):
        command = [sys.executable, "-m", "redlib", "run", f"{tmp_path}/jobs.py:{job}", str(path)]
        options = ["--engine", "jvm", "-o", os.devnull]
        output = subprocess.check_output(command + options, cwd=Path(__file__).parents[1])
        return int(output.split()[1]) // 1000

    peak_megabytes(make(rows // 10))  # Leaves the Java compiler out of both figures.
    small, large = peak_megabytes(make(rows // 10)), peak_megabytes(make(rows))
    with capsys.disabled():
        print(f"\n{make.__name__}: {small} MB resident, and {large} MB at ten times the input")
    assert large < 1.3 * small
