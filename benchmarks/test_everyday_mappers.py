"""Mappers as people write them for logs and events, with the standard library."""

import json
import math
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple
from urllib.parse import urlsplit

import duckdb
import polars as pl
import pytest

from benchmarks import data
from benchmarks.data import choice, decimals, names
from redlib import Job, Lines, MapUnion, Sum

ROWS = 2_000_000
TIMES = [datetime(2026, 1, 1) + timedelta(seconds=97 * n) for n in range(50_000)]
LINE = pl.col("line")
COMBINED = re.compile(
    r'(\S+) \S+ \S+ \[(.*?)\] "(\w+) (.*?) HTTP/[\d.]+" (\d{3}) (\d+|-) "(.*?)" "(.*)"'
)
TOOK = re.compile(r"took=(\d+)ms")


def web_log():
    def columns():
        hosts = [name.lower().replace(" ", "-").replace("é", "e") for name in names(2000)]
        return [
            choice(f"10.{n % 251}.{n % 241}.{n % 239} - -" for n in range(50_000)),
            choice(f"[{time:%d/%b/%Y:%H:%M:%S} +0000]" for time in TIMES),
            choice(f'"GET /{name.replace(" ", "/")} HTTP/1.1"' for name in names(5000, words=2)),
            choice([200, 304, 404]),
            choice(range(50_000)),
            choice(f'"https://www.{host}.example/a?b={len(host)}"' for host in hosts),
            choice(f'"Mozilla/5.0 (X11; Linux x86_64) took={n}ms"' for n in range(900)),
        ]

    return data.table("web.log", ROWS, columns, " ")


def events():
    def columns():
        return [
            choice(f'{{"time": "{time.isoformat()}Z"' for time in TIMES),
            choice(f'"user": {{"id": {n}, "city": "{city}"}}' for n, city in enumerate(names(999))),
            choice(f'"ms": {n}}}' for n in range(900)),
        ]

    return data.table("events.jsonl", ROWS, columns, ", ")


def places():
    return data.table("places.txt", 2 * ROWS, lambda: [choice(range(99)), decimals(4)], ",")


def bytes_by_status(line):
    if found := COMBINED.match(line):
        yield found[5], int(found[6])


def slow_requests(line):
    if found := TOOK.search(line):
        yield int(found[1]) // 100, 1


def hits_by_day(line):
    stamp = line.split("[")[1].split("]")[0]
    yield datetime.strptime(stamp, "%d/%b/%Y:%H:%M:%S %z").date(), 1


def referrers(line):
    yield urlsplit(line.split('"')[3]).netloc, 1


def time_by_hour(line):
    event = json.loads(line)
    yield datetime.fromisoformat(event["time"]).hour, event["ms"]


def curve(line):
    group, angle = line.split(",")
    yield int(group), math.log(2 + math.sin(float(angle))) ** 2


class Case(NamedTuple):
    path: Callable
    mapper: Callable
    polars: Callable
    """From a lazy frame of lines to one with a key and a value."""
    sql: str
    """The same, from a view `t`."""


CASES = {
    "a log's full pattern": Case(
        web_log,
        bytes_by_status,
        lambda lines: lines.select(
            LINE.str.extract_groups("^" + COMBINED.pattern).struct.unnest()
        ).select(key="5", value=pl.col("6").cast(int)),
        f"""SELECT r.e, r.f::BIGINT FROM (SELECT regexp_extract(
            line, '^{COMBINED.pattern}', ['a', 'b', 'c', 'd', 'e', 'f']) AS r FROM t)""",
    ),
    "a search": Case(
        web_log,
        slow_requests,
        lambda lines: lines.select(key=LINE.str.extract(TOOK.pattern).cast(int) // 100, value=1),
        f"SELECT regexp_extract(line, '{TOOK.pattern}', 1)::INT // 100, 1 FROM t",
    ),
    "strptime": Case(
        web_log,
        hits_by_day,
        lambda lines: lines.select(
            key=LINE.str.splitn("[", 2)
            .struct[1]
            .str.splitn("]", 2)
            .struct[0]
            .str.to_datetime("%d/%b/%Y:%H:%M:%S %z")
            .dt.date(),
            value=1,
        ),
        """SELECT strptime(split_part(split_part(line, '[', 2), ']', 1),
            '%d/%b/%Y:%H:%M:%S +0000')::DATE, 1 FROM t""",
    ),
    "urlsplit": Case(
        web_log,
        referrers,
        lambda lines: lines.select(
            key=LINE.str.split_exact('"', 3).struct[3].str.split_exact("/", 2).struct[2], value=1
        ),
        """SELECT split_part(split_part(line, '"', 4), '/', 3), 1 FROM t""",
    ),
    "json.loads and fromisoformat": Case(
        events,
        time_by_hour,
        lambda lines: lines.select(
            LINE.str.json_decode(pl.Struct({"time": pl.String, "ms": pl.Int64})).struct.unnest()
        ).select(key=pl.col("time").str.to_datetime("%Y-%m-%dT%H:%M:%SZ").dt.hour(), value="ms"),
        """SELECT hour(r.time), r.ms FROM (
            SELECT from_json(line, '{"time": "TIMESTAMP", "ms": "BIGINT"}') AS r FROM t)""",
    ),
    "sin, log and a square": Case(
        places,
        curve,
        lambda lines: lines.select(LINE.str.split_exact(",", 1).struct.unnest()).select(
            key=pl.nth(0).cast(int), value=(2 + pl.nth(1).cast(float).sin()).log() ** 2
        ),
        """SELECT split_part(line, ',', 1)::INT,
            ln(2 + sin(split_part(line, ',', 2)::DOUBLE)) ** 2 FROM t""",
    ),
}


@pytest.mark.parametrize("entrant", ["redlib", "polars", "duckdb"])
@pytest.mark.parametrize("name", CASES)
def test_mapper(race, name, entrant):
    case = CASES[name]
    path = case.path()

    def with_redlib():
        return Job(case.mapper, MapUnion(Sum())).run(Lines(path), engine="jvm")

    def with_polars():
        totals = case.polars(pl.scan_lines(path)).group_by("key").sum()
        return dict(totals.collect(engine="streaming").iter_rows())

    def with_duckdb():
        lines = duckdb.read_csv(str(path), header=False, sep="\x01", quotechar="", names=["line"])
        sql = f"SELECT key, sum(value) FROM ({case.sql}) AS pairs(key, value) GROUP BY key"
        return dict(lines.query("t", sql).fetchall())

    entrants = {"redlib": with_redlib, "polars": with_polars, "duckdb": with_duckdb}
    race(name, entrant, entrants[entrant], rounds=3)
