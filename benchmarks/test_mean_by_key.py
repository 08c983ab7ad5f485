"""The mean temperature of each station, and the same job over other shapes of line."""

from collections import defaultdict
from itertools import islice

import duckdb
import polars as pl
import pytest

from benchmarks import data
from benchmarks.data import choice, decimals, names
from redlib import FloatAverage, Job, Lines, MapUnion

ROWS = 50_000_000
OTHER_ROWS = 20_000_000


def readings(line):
    station, temperature = line.split(";")
    yield station, float(temperature)


def tab_separated(line):
    station, temperature = line.split("\t")
    yield station, float(temperature)


def five_fields(line):
    fields = line.split(",")
    yield fields[1], float(fields[3])


def ids():
    return choice(range(100_000))


# Name: the mapper, the separator, the columns, and the positions of the key and the value.
SHAPES = {
    "3 decimals, tabs": (tab_separated, "\t", lambda: [choice(names(413)), decimals(3)], 0, 1),
    "6 decimals": (readings, ";", lambda: [choice(names(413)), decimals(6)], 0, 1),
    "17 digits": (readings, ";", lambda: [choice(names(413)), decimals(None)], 0, 1),
    "long keys": (readings, ";", lambda: [choice(names(2000, words=4)), decimals(2)], 0, 1),
    "Cyrillic keys": (
        readings,
        ";",
        lambda: [choice(names(2000, alphabet="cyrillic")), decimals(2)],
        0,
        1,
    ),
    "five fields": (
        five_fields,
        ",",
        lambda: [ids(), choice(names(413)), choice(names(20)), decimals(2), ids()],
        1,
        3,
    ),
}


def polars_means(path, separator, width, key, value):
    schema = {f"c{i}": pl.Float64 if i == value else pl.String for i in range(width)}
    rows = pl.scan_csv(path, separator=separator, has_header=False, schema=schema, quote_char=None)
    means = rows.group_by(f"c{key}").agg(pl.col(f"c{value}").mean())
    return dict(means.collect(engine="streaming").iter_rows())


def duckdb_means(path, separator, width, key, value):
    columns = {f"c{i}": "DOUBLE" if i == value else "VARCHAR" for i in range(width)}
    rows = "read_csv(?, delim=?, columns=?, header=false, quote='', auto_detect=false)"
    query = f"SELECT c{key}, avg(c{value}) FROM {rows} GROUP BY 1"
    return dict(duckdb.execute(query, [str(path), separator, columns]).fetchall())


PEERS = {"polars": polars_means, "duckdb": duckdb_means}


def race_means(race, work, entrant, path, mapper, *layout):
    if entrant == "redlib":
        race(work, entrant, lambda: Job(mapper, MapUnion(FloatAverage())).run(Lines(path)))
    else:
        race(work, entrant, lambda: PEERS[entrant](path, *layout), rounds=3)


@pytest.mark.parametrize("entrant", ["redlib", *PEERS])
def test_weather(race, entrant):
    race_means(race, "mean by key", entrant, data.weather(ROWS), readings, ";", 2, 0, 1)


def test_weather_by_plain_loop(race):
    path = data.weather(ROWS)

    def means():
        sums, counts = defaultdict(float), defaultdict(int)
        with open(path, encoding="utf-8") as lines:
            for line in islice(lines, ROWS // 25):
                station, temperature = line.split(";")
                sums[station] += float(temperature)
                counts[station] += 1
        return {station: sums[station] / counts[station] for station in sums}

    race("mean by key", "plain loop", means, rounds=1, warm_up=0, share=1 / 25)


@pytest.mark.parametrize("entrant", ["redlib", *PEERS])
@pytest.mark.parametrize("shape", SHAPES)
def test_other_shapes(race, shape, entrant):
    mapper, separator, columns, key, value = SHAPES[shape]
    name = "".join(filter(str.isalnum, shape))
    path = data.table(f"means-{name}.txt", OTHER_ROWS, columns, separator)
    layout = separator, len(columns()), key, value
    race_means(race, f"mean by key, {shape}", entrant, path, mapper, *layout)
