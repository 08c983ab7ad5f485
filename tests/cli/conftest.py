import sys
from typing import NamedTuple

import pytest

from redlib.cli import main

JOBS = """
from redlib import Average, Count, IntegerSum, Job, MapUnion, Together

def words(line):
    for word in line.split():
        yield word, 1

def prices(row):
    yield row["city"], float(row["price"])

job = Job(words, MapUnion(IntegerSum()))
sales = Job(prices, MapUnion(Together(n=Count(), mean=Average())))
"""


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def redlib(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, in a folder with jobs.py, words.txt and sales.csv."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "jobs.py").write_text(JOBS)
    (tmp_path / "words.txt").write_text("to be or\nnot to be to\n")
    (tmp_path / "sales.csv").write_text("City;Price\nParis;1\nEly;4\nParis;2\n")

    def run(*arguments):
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run
