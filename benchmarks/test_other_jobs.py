"""Jobs that were written after the tuning, over other data: from ten keys to ten million."""

import random
import re
from typing import NamedTuple

import duckdb
import numpy as np
import polars as pl
import pytest

from benchmarks import data
from benchmarks.data import choice, decimals, names
from benchmarks.test_mean_by_key import readings
from examples import top_clients
from redlib import (
    Count,
    FloatMaximum,
    FloatSum,
    IntegerSum,
    Job,
    Largest,
    Lines,
    MapUnion,
    SetUnion,
    Together,
    Variance,
)


class Case(NamedTuple):
    path: object
    job: Job
    polars: object
    """From the file's path to a lazy frame of keys and values."""
    sql: str
    """The same, from a view `t` of the file."""
    separator: str = "\x01"


def fields(path, separator):
    return pl.scan_csv(path, separator=separator, has_header=False, quote_char=None)


def revenue(line):
    order = line.split("|")
    if order[7] != "returned" and int(order[3]) > 2:
        yield order[11], int(order[3]) * float(order[18])


def wide_orders():
    def columns():
        made = [choice(range(10**6, 10**6 + 5000)) for _ in range(24)]
        made[3], made[7] = choice(range(1, 9)), choice(["shipped", "returned", "open"])
        made[11], made[18] = choice(names(10)), decimals(2)
        return made

    return data.table("orders.txt", 3_000_000, columns, "|")


def visits(line):
    user, seconds = line.split("\t")
    yield user, int(seconds)


def many_users():
    def users(generator, count):
        return np.char.add(b"u", generator.integers(10**7, 22 * 10**6, count).astype("S8"))

    return data.table("users.txt", 20_000_000, lambda: [users, choice(range(600))], "\t")


def slowest(line):
    _, url, milliseconds = line.split(" ")
    yield url.partition("?")[0].lower(), float(milliseconds)


def long_urls():
    def columns():
        paths = [name.replace(" ", "/") for name in names(100_000, words=5)]
        urls = (f"https://shop.example/{path}?page={len(path)}" for path in paths)
        return [choice(["GET", "POST"]), choice(urls), decimals(3)]

    return data.table("urls.txt", 5_000_000, columns, " ")


WORD = re.compile(r"\w+")


def long_words(line):
    for word in WORD.findall(line.lower()):
        if len(word) > 4:
            yield word, 1


def cyrillic_prose():
    def blocks():
        rng = random.Random(0)
        words = names(50_000, alphabet="cyrillic")
        drawn = rng.choices(words, [1 / rank for rank in range(1, len(words) + 1)], k=2_000_000)
        lines = (" ".join(drawn[at : at + 8]) + ".\n" for at in range(0, len(drawn), 8))
        return ["".join(lines).encode()] * 10

    return data.cached("prose.txt", blocks)


def tags(line):
    item, tag = line.split(",")
    yield int(item), {tag}


def tagged_items():
    return data.table(
        "tags.txt", 10_000_000, lambda: [choice(range(20_000)), choice(names(50))], ","
    )


def access_log():
    def columns():
        clients = (f"10.{n % 251}.{n % 241}.{n % 239} - -" for n in range(50_000))
        times = (f"[04/Jan/2026:10:{n // 60:02}:{n % 60:02} +0000]" for n in range(3600))
        requests = (f'"GET /{name.replace(" ", "/")} HTTP/1.1"' for name in names(5000, words=2))
        return [
            *map(choice, (clients, times, requests, [200, 404], range(50_000), ['"-" "curl/8"']))
        ]

    return data.table("access.log", 5_000_000, columns, " ")


LINE = pl.col("line")
CASES = {
    "wide lines, 10 keys": Case(
        wide_orders,
        Job(revenue, MapUnion(FloatSum())),
        lambda path: (
            fields(path, "|")
            .filter(pl.nth(7) != "returned", pl.nth(3) > 2)
            .select(key=pl.nth(11), value=pl.nth(3) * pl.nth(18))
            .group_by("key")
            .sum()
        ),
        "SELECT #12, sum(#4 * #19) FROM t WHERE #8 != 'returned' AND #4 > 2 GROUP BY 1",
        "|",
    ),
    "10 million keys": Case(
        many_users,
        Job(visits, MapUnion(IntegerSum())),
        lambda path: fields(path, "\t").group_by(pl.nth(0)).sum(),
        "SELECT #1, sum(#2)::BIGINT FROM t GROUP BY 1",
        "\t",
    ),
    "long keys": Case(
        long_urls,
        Job(slowest, MapUnion(Together(count=Count(), most=FloatMaximum()))),
        lambda path: (
            fields(path, " ")
            .select(
                key=pl.nth(1).str.split_exact("?", 1).struct[0].str.to_lowercase(), ms=pl.nth(2)
            )
            .group_by("key")
            .agg(pl.struct(count=pl.len(), most=pl.col("ms").max()))
        ),
        "SELECT lower(split_part(#2, '?', 1)), {count: count(*), most: max(#3)} FROM t GROUP BY 1",
        " ",
    ),
    "Cyrillic words": Case(
        cyrillic_prose,
        Job(long_words, MapUnion(Count())),
        lambda path: (
            pl.scan_lines(path)
            .select(LINE.str.to_lowercase().str.extract_all(WORD.pattern).explode())
            .filter(LINE.str.len_chars() > 4)
            .group_by("line")
            .len()
        ),
        r"""SELECT w, count(*)
        FROM (SELECT unnest(regexp_extract_all(lower(#1), '\pL+')) AS w FROM t)
        WHERE length(w) > 4 GROUP BY w""",
    ),
    "sets by key": Case(
        tagged_items,
        Job(tags, MapUnion(SetUnion())),
        lambda path: fields(path, ",").unique().group_by(pl.nth(0)).all(),
        "SELECT #1, list(DISTINCT #2) FROM t GROUP BY 1",
        ",",
    ),
    "variance by key": Case(
        lambda: data.weather(10_000_000),
        Job(readings, MapUnion(Variance())),
        lambda path: fields(path, ";").group_by(pl.nth(0)).agg(pl.nth(1).var(ddof=0)),
        "SELECT #1, var_pop(#2) FROM t GROUP BY 1",
        ";",
    ),
    "five largest by key": Case(
        lambda: data.weather(10_000_000),
        Job(readings, MapUnion(Largest(5))),
        lambda path: (
            fields(path, ";").group_by(pl.nth(0)).agg(pl.nth(1).top_k(5).sort(descending=True))
        ),
        "SELECT #1, max(#2, 5) FROM t GROUP BY 1",
        ";",
    ),
    "top clients": Case(
        access_log,
        top_clients.job,
        lambda path: (
            pl.scan_lines(path)
            .select(LINE.str.extract_groups("^" + top_clients.REQUEST.pattern).struct.unnest())
            .group_by("client")
            .agg(pl.col("size").cast(int).sum())
        ),
        f"""SELECT r.client, sum(r.size::BIGINT)::BIGINT FROM (
            SELECT regexp_extract(#1, '^{top_clients.REQUEST.pattern}', ['client', 'size']) AS r
            FROM t
        ) GROUP BY 1""",
    ),
}


@pytest.mark.parametrize("entrant", ["redlib", "polars", "duckdb"])
@pytest.mark.parametrize("name", CASES)
def test_job(race, name, entrant):
    case = CASES[name]
    path = case.path()

    def as_dict(keys, values):
        return dict(zip(keys, map(set, values) if name == "sets by key" else values, strict=True))

    def with_polars():
        return as_dict(*map(pl.Series.to_list, case.polars(path).collect(engine="streaming")))

    def with_duckdb():
        rows = duckdb.read_csv(str(path), header=False, sep=case.separator, quotechar="")
        return as_dict(*zip(*rows.query("t", case.sql).fetchall(), strict=True))

    entrants = {"polars": with_polars, "duckdb": with_duckdb}
    race(name, entrant, entrants.get(entrant, lambda: case.job.run(Lines(path))), rounds=2)
