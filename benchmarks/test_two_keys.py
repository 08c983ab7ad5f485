"""The least weight between each pair of towns, as nested dicts."""

from itertools import islice

import duckdb
import polars as pl

from benchmarks import data
from redlib import IntegerMinimum, Job, Lines, MapUnion

WORK = "least weight by two keys"
ROWS = 20_000_000


def roads(line):
    start, end, weight = line.split(",")
    yield start, end, int(weight)


def nested(rows):
    return {start: dict(zip(ends, weights, strict=True)) for start, ends, weights in rows}


def test_redlib(race):
    path = data.edges(ROWS)
    race(WORK, "redlib", lambda: Job(roads, MapUnion(MapUnion(IntegerMinimum()))).run(Lines(path)))


def test_polars(race):
    schema = {"start": pl.String, "end": pl.String, "weight": pl.Int64}
    rows = pl.scan_csv(data.edges(ROWS), has_header=False, schema=schema, quote_char=None)
    least = rows.group_by("start", "end").min().group_by("start").agg("end", "weight")
    race(WORK, "polars", lambda: nested(least.collect(engine="streaming").iter_rows()), rounds=3)


def test_duckdb(race):
    query = """
        SELECT a, list(b), list(weight) FROM (
            SELECT a, b, min(weight) AS weight
            FROM read_csv(?, header=false, quote='', auto_detect=false,
                          columns={a: 'VARCHAR', b: 'VARCHAR', weight: 'BIGINT'})
            GROUP BY a, b
        ) GROUP BY a
    """
    path = str(data.edges(ROWS))
    race(WORK, "duckdb", lambda: nested(duckdb.execute(query, [path]).fetchall()), rounds=3)


def test_plain_loop(race):
    path = data.edges(ROWS)

    def least():
        graph = {}
        with open(path, encoding="utf-8") as lines:
            for line in islice(lines, ROWS // 10):
                start, end, text = line.split(",")
                weight = int(text)
                ends = graph.setdefault(start, {})
                if weight < ends.get(end, weight + 1):
                    ends[end] = weight
        return graph

    race(WORK, "plain loop", least, rounds=1, warm_up=0, share=1 / 10)
