"""The commands as a shell user sees them: whole processes, with their output sent to a file.

DuckDB and Polars are one line of Python each. Every entrant gives its rows sorted.
"""

import json
import os
import random
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import data
from benchmarks.pdf_scaling import MANUAL
from benchmarks.rows import Rows

ROOT = Path(__file__).parents[1]
PYTHON = shlex.quote(sys.executable)
REDLIB = f"{PYTHON} -m redlib"

FILES = {
    "jobs.py": """
from redlib import Count, FloatAverage, IntegerMinimum, Job, MapUnion

def readings(line):
    station, temperature = line.split(";")
    yield station, float(temperature)

def edges(line):
    start, end, weight = line.split(",")
    yield start, end, int(weight)

def words(line):
    for word in line.split():
        yield word, 1

means = Job(readings, MapUnion(FloatAverage()))
least = Job(edges, MapUnion(MapUnion(IntegerMinimum())))
counts = Job(words, MapUnion(Count()))
""",
    "largest.mr": """
@type pixel(red: int, green: int, blue: int)
@MapReduce<Largest, long, pixel, int, int>
    @Map(position, p)
        emit(p.red, p.green * p.blue)
    @Reduce(red, values)
        int largest = 0
        for (int value : values)
            largest = max(largest, value)
        emit(red, largest)
""",
}


def python(code):
    return f'{PYTHON} -c {shlex.quote(code)} "$IN"'


def duckdb(reader, query):
    copy = "(HEADER false, DELIMITER '\t', QUOTE '')"
    sql = f"COPY (FROM {reader} {query} ORDER BY ALL) TO '/dev/stdout' {copy}"
    return python(f"import duckdb, sys; duckdb.execute({sql!r}, sys.argv[1:])")


def columns(separator):
    return f"read_csv($1, delim='{separator}', header=false, quote='')"


def polars(separator, query):
    rows = f"pl.scan_csv(sys.argv[1], separator={separator!r}, has_header=False, quote_char=None)"
    sink = "sink_csv(sys.stdout, separator='\\t', include_header=False)"
    return python(f"import polars as pl, sys; {rows}.{query}.{sink}")


def awk(separator, each, key, value):
    end = f'for (k in {key}) printf "%s\\t%.17g\\n", k, {value}'
    return f"awk -F'{separator}' '{{ {each} }} END {{ {end} }}' \"$IN\" | sort"


def pixels(rows):
    return data.table(f"histogram-{rows}.txt", rows, lambda: [data.choice(range(256))] * 3, " ")


def english():
    if not data.GCIDE.exists():
        pytest.skip("needs Debian's dict-gcide")
    text = data.english(1)
    return data.cached("ascii-1.txt", lambda: [text.read_text("utf-8").encode("ascii", "ignore")])


def json_maps():
    def lines():
        rng, names = random.Random(0), data.names(413)
        for _ in range(1_000_000):
            counts = {name: rng.randrange(100) for name in rng.sample(names, 3)}
            yield f"{json.dumps(counts)}\n".encode()

    return data.cached("maps-1000000.jsonl", lines)


MEANS = {
    "redlib": f'{REDLIB} run jobs.py:means "$IN"',
    "awk": awk(";", "s[$1] += $2; n[$1]++", "n", "s[k] / n[k]"),
    "duckdb": duckdb(columns(";"), "SELECT #1, avg(#2) GROUP BY ALL"),
    "polars": polars(";", "group_by(pl.nth(0)).mean().sort(pl.nth(0))"),
}
WORKS = {
    "run: mean by key, 1,000 lines": (lambda: data.weather(1000), MEANS),
    "run: mean by key, 5 M lines": (lambda: data.weather(5_000_000), MEANS),
    "run: 668,000 rows of word counts": (
        english,
        {
            "redlib": f'{REDLIB} run jobs.py:counts "$IN"',
            "awk": awk(" ", "for (i = 1; i <= NF; i++) n[$i]++", "n", "n[k]"),
            "sort | uniq -c": "tr -s ' ' '\\n' < \"$IN\" | sort | uniq -c"
            """ | awk 'NF > 1 { print $2 "\\t" $1 }'""",
        },
    ),
    "run: 1 M rows of least weights": (
        lambda: data.edges(5_000_000),
        {
            "redlib": f'{REDLIB} run jobs.py:least "$IN"',
            "duckdb": duckdb(columns(","), "SELECT #1, #2, min(#3) GROUP BY ALL"),
            "polars": polars(",", "group_by(pl.nth(0, 1)).min().sort(pl.nth(0, 1))"),
        },
    ),
    "run: histogram.mr, 1,000 lines": (
        lambda: pixels(1000),
        {
            "redlib": f'{REDLIB} run {shlex.quote(str(ROOT / "examples/histogram.mr"))} "$IN"',
            "awk": awk(" ", "n[$1]++; n[256 + $2]++; n[512 + $3]++", "n", "n[k]"),
        },
    ),
    "run: a @Reduce, 2 M lines": (
        lambda: pixels(2_000_000),
        {
            "redlib": f'{REDLIB} run largest.mr "$IN"',
            "awk": awk(" ", "if ($2 * $3 >= m[$1]) m[$1] = $2 * $3", "m", "m[k]"),
        },
    ),
    "reduce: 1 M maps": (
        json_maps,
        {
            "redlib": f"{REDLIB} reduce 'MapUnion(Sum())' \"$IN\"",
            "duckdb": duckdb(
                "(SELECT unnest(map_entries(json), recursive := true) "
                "FROM read_ndjson($1, columns={json: 'MAP(TEXT, INT)'}, records=false))",
                "SELECT key, sum(value) GROUP BY ALL",
            ),
        },
    ),
    "reduce: 2 M numbers": (
        lambda: data.table("numbers-2000000.txt", 2_000_000, lambda: [data.decimals(2)], ""),
        {
            "redlib": f"{REDLIB} reduce 'Sum()' \"$IN\"",
            "awk": """awk '{ s += $1 } END { printf "%.17g\\n", s }' "$IN" """,
            "jq": 'jq -s add "$IN"',
        },
    ),
}


@pytest.fixture
def shell(tmp_path):
    """Runs a command line in a folder of jobs, and gives its output."""
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)

    def run(command, path=""):
        if not shutil.which(program := shlex.split(command)[0]):
            pytest.skip(f"needs {program}")
        variables = {"IN": str(path), "PYTHONPATH": str(ROOT), "LC_ALL": "C"}
        script = ["bash", "-o", "pipefail", "-c", f"{command} > out"]
        subprocess.run(script, cwd=tmp_path, env=os.environ | variables, check=True)
        return (tmp_path / "out").read_text(encoding="utf-8")

    return run


@pytest.mark.parametrize(
    ("work", "entrant"), [(work, entrant) for work in WORKS for entrant in WORKS[work][1]]
)
def test_results(race, shell, work, entrant):
    make, commands = WORKS[work]
    path = make()
    race(work, entrant, lambda: Rows(shell(commands[entrant], path)), rounds=3)


@pytest.mark.skipif(not Path(MANUAL).exists(), reason="needs Debian's r-doc-pdf")
@pytest.mark.parametrize("entrant", ["redlib", "pdfgrep"])
@pytest.mark.parametrize("name", ["R-data.pdf", "R-exts.pdf"])
def test_search(race, shell, name, entrant):
    program = f"{REDLIB} search" if entrant == "redlib" else entrant
    command, path = f'{program} -c error "$IN"', Path(MANUAL).with_name(name)
    race(f"search: {name}", entrant, lambda: int(shell(command, path).split()[-1]), rounds=3)


START_UPS = {
    "python -c pass": f"{PYTHON} -c pass",
    "redlib": f"{REDLIB} --help",
    "run --help": f"{REDLIB} run --help",
    "explain": f'{REDLIB} explain jobs.py:means "$IN"',
    "mapred-gen": f"{PYTHON} -c 'from redlib.cli.mapred_gen import main; exit(main())' "
    + shlex.quote(str(ROOT / "examples/word_count.mr")),
}


@pytest.mark.parametrize("entrant", START_UPS)
def test_start_up(race, shell, entrant):
    path = data.weather(1000)
    race("start-up", entrant, lambda: shell(START_UPS[entrant], path) and "", rounds=3)
