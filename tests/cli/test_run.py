import gzip
import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import numpy
import pytest

COUNTS = {"be": 2, "not": 1, "or": 1, "to": 3}
SALES = {"Ely": {"n": 1, "mean": 4.0}, "Paris": {"n": 2, "mean": 1.5}}
COMMAND = [sys.executable, "-m", "redlib"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}


@pytest.mark.parametrize("engine", ["auto", "serial", "threads", "processes", "jvm"])
def test_a_job_runs_on_each_engine(redlib, engine):
    outcome = redlib(
        "run", "jobs.py:sales", "--engine", engine, "sales.csv", "--json", "--workers=2"
    )
    assert (outcome.status, outcome.err) == (0, "")
    assert json.loads(outcome.out) == SALES


def test_a_mappers_cycles_are_collected_as_usual(redlib):
    Path("cycles.py").write_text("""
import weakref
from redlib import Job, Maximum

class Document:
    alive = weakref.WeakSet()

def most_alive(line):
    document = Document()
    document.itself = document
    Document.alive.add(document)
    return len(Document.alive)

job = Job(most_alive, Maximum())
""")
    Path("lines.txt").write_text("x\n" * 20_000)
    assert int(redlib("run", "cycles.py", "lines.txt", "--engine", "serial").out) < 5000


def test_the_source_is_chosen_by_suffix_or_by_as(redlib):
    Path("s.JSONL.gz").write_bytes(gzip.compress(b'{"city": "Ely", "price": 4}\n'))
    assert redlib("run", "jobs.py:sales", "s.JSONL.gz").out == "Ely\t1\t4.0\n"
    Path("s.txt").write_text("Ely|4\n")
    as_csv = ["--as", "csv", "--header", "city,price"]
    assert redlib("run", "jobs.py:sales", "s.txt", *as_csv).out == "Ely\t1\t4.0\n"
    numpy.save("a.npy", numpy.arange(5))
    Path("sum.py").write_text("from redlib import *\nprint('hi')\ntotal = Job(lambda x: x, Sum())")
    assert redlib("run", "sum.py", "a.npy") == (0, "10\n", "hi\n")


def test_tables_are_sorted_and_top_takes_the_largest(redlib):
    assert redlib("run", "jobs.py", "words.txt").out == "be\t2\nnot\t1\nor\t1\nto\t3\n"
    assert redlib("run", "jobs.py", "words.txt", "--top", "3").out == "to\t3\nbe\t2\nnot\t1\n"
    assert redlib("run", "jobs.py", "words.txt", "--top=2", "--json").out == '{"to": 3, "be": 2}\n'
    assert redlib("run", "jobs.py:sales", "sales.csv", "--csv").out.splitlines() == [
        "key,n,mean",
        "Ely,1,4.0",
        "Paris,2,1.5",
    ]


def test_a_file_is_written_whole_or_not_at_all(redlib):
    assert redlib("run", "jobs.py", "words.txt", "-o", "out.json") == (0, "", "")
    os.chmod("out.json", 0o600)
    Path("clash.py").write_text(
        "from redlib import *\nj = Job(lambda _: {1: 0, '1': 0}, MapUnion(Sum()))"
    )
    before = sorted(os.listdir())
    assert redlib("run", "clash.py", "words.txt", "-o", "out.json").status == 1
    assert json.loads(Path("out.json").read_text()) == COUNTS
    assert sorted(os.listdir()) == before
    assert redlib("run", "jobs.py", "words.txt", "-o", "out.json").status == 0
    assert os.stat("out.json").st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("no.py words.txt", "no.py: no such file"),
        ("jobs.py no.txt", "no.txt: No file matches"),
        ("jobs.py:other words.txt", "use jobs.py:job or jobs.py:sales"),
        ("empty.py words.txt", "defines no job"),
        ("broken.py words.txt", "broken.py, line 2: ZeroDivisionError"),
        ("script.py words.txt", "script.py, line 1: SystemExit"),
        ("words.txt words.txt", "words.txt, line 1: SyntaxError"),
        ("jobs.py words.txt sales.csv", "--as"),
        ("jobs.py words.txt --skip 1", "--skip does not apply"),
        ("jobs.py words.txt --engine warp", "warp"),
        ("jobs.py words.txt --workers 0", "positive"),
        ("jobs.py words.txt -o no/where", "no/where cannot be written"),
        ("jobs.py:sales bad.csv", "bad.csv, line 3: ValueError: could not convert"),
        ("jobs.py latin.txt", "on the command line: --encoding"),
    ],
)
def test_an_error_is_one_line_and_a_failing_status(redlib, arguments, message):
    Path("empty.py").touch()
    Path("script.py").write_text("raise SystemExit(0)")
    Path("broken.py").write_text("\n1 / 0")
    Path("bad.csv").write_text("city;price\nEly;1\nEly;1,5\n")
    Path("latin.txt").write_bytes(b"caf\xe9")
    status, out, err = redlib("run", *arguments.split())
    assert (status != 0, out, err.count("\n")) == (True, "", 1)
    assert message in err


def test_keep_going_reports_what_it_leaves_out(redlib):
    Path("bad.csv").write_text("city;price\nEly;1\nEly;x\n")
    status, out, err = redlib("run", "jobs.py:sales", "bad.csv", "--keep-going")
    assert (status, out) == (0, "Ely\t1\t1.0\n")
    assert "left out bad.csv, line 3" in err


def test_explain(redlib):
    assert "engine: serial" in redlib("explain", "jobs.py", "words.txt").out
    assert " extends Mapper" in redlib("explain", "jobs.py:sales", "sales.csv", "--java").out
    Path("odd.py").write_text("from redlib import *\njob = Job(lambda line: id(line), Sum())")
    status, _, err = redlib("explain", "odd.py", "words.txt", "--java")
    assert status == 1
    assert "odd.py" in err


def test_what_a_worker_prints_is_not_in_the_result(redlib):
    Path("loud.py").write_text("from redlib import *\njob = Job(lambda x: print(x) or 1, Sum())")
    command = [*COMMAND, "run", "loud.py", "words.txt", "--engine", "processes", "--workers", "1"]
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.stdout == "2\n"
    assert "to be or" in done.stderr


def test_standard_input_and_a_closed_pipe(redlib):
    words = "\n".join(map(str, range(50_000))).encode()
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "run", "jobs.py", "-"], env=ENVIRONMENT, **pipes) as process:
        process.stdin.write(words)
        process.stdin.close()
        assert process.stdout.readline() == b"0\t1\n"
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_names_the_file(redlib):
    outcome = redlib("run", "jobs.py", "words.txt", "-o", "/dev/full")
    assert outcome == (1, "", "redlib: /dev/full: No space left on device\n")


def test_a_terminal_gets_aligned_columns_and_no_escapes(redlib):
    Path("words.txt").write_text("\x1b[2J 漢字 " + "é " * 10, encoding="utf-8")
    ours, theirs = pty.openpty()
    environment = {**ENVIRONMENT, "PYTHONUTF8": "1"}
    subprocess.run(
        [*COMMAND, "run", "jobs.py", "words.txt"], stdout=theirs, env=environment, check=True
    )
    shown = os.read(ours, 1000).decode()
    os.close(ours)
    os.close(theirs)
    assert shown.splitlines() == [
        "key      value",
        r"\x1b[2J      1",
        "é           10",
        "漢字         1",
    ]
