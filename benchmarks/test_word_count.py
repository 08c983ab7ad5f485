"""How often each word occurs in a gigabyte of English."""

from collections import Counter

import duckdb
import polars as pl
import pytest

from benchmarks import data
from examples.word_count import WORD, job
from redlib import Lines

WORK = "word count"
COPIES = 25

pytestmark = pytest.mark.skipif(not data.GCIDE.exists(), reason="needs Debian's dict-gcide")


def test_redlib(race):
    path = data.english(COPIES)
    race(WORK, "redlib", lambda: job.run(Lines(path)), rounds=3)


def test_polars(race):
    lines = pl.scan_lines(data.english(COPIES))
    words = lines.select(word=pl.col("line").str.to_uppercase().str.extract_all(WORD.pattern))
    counts = words.explode("word").drop_nulls().group_by("word").len()
    race(
        WORK,
        "polars",
        lambda: dict(counts.collect(engine="streaming").iter_rows()),
        rounds=1,
        warm_up=0,
    )


def test_duckdb(race):
    query = """
        SELECT word, count(*) FROM (
            SELECT unnest(regexp_extract_all(upper(line), ?)) AS word
            FROM read_csv(?, header=false, delim=chr(1), quote='', auto_detect=false,
                          columns={line: 'VARCHAR'})
        ) GROUP BY word
    """
    arguments = [WORD.pattern, str(data.english(COPIES))]
    race(
        WORK,
        "duckdb",
        lambda: dict(duckdb.execute(query, arguments).fetchall()),
        rounds=1,
        warm_up=0,
    )


def test_plain_loop(race):
    path = data.english(1)

    def count():
        return Counter(WORD.findall(path.read_text(encoding="utf-8").upper()))

    race(WORK, "plain loop", count, rounds=1, warm_up=0, share=1 / COPIES)
