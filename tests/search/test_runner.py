"""The scaling benchmark's runner. Nothing here depends on how long a run takes."""

import json

import pytest

from benchmarks.pdf_scaling import report
from benchmarks.pdf_scaling.__main__ import main, parse, worker_counts
from tests.search.pdfs import pdf


def run(workers, seconds, count=8):
    setting = {"engine": "processes", "copies": 8, "pages": 1, "workers": workers}
    return setting | {"seconds": seconds, "reduction_seconds": 0.1, "counts": {"owl": count}}


def test_the_summary():
    runs = [run(2, 2.0), run(1, 3.0), run(1, 4.0), run(1, 8.0)]
    one, two = report.summarise(runs)
    assert (one["runs"], one["median"], one["mean"], one["stdev"]) == (3, 4.0, 5.0, 7**0.5)
    assert (two["speed_up"], two["reduction_share"]) == (2.5, 0.025)
    assert report.disagreements(runs) == []
    assert len(report.disagreements([*runs, run(2, 2.0, count=9)])) == 1


def test_the_method(tmp_path):
    document = ["--document", str(pdf(tmp_path / "a.pdf", "owl"))]
    assert (parse(document).copies, parse(document).repeats) == ([8, 16, 32], 10)
    assert parse([*document, "--quick", "--repeats", "5"]).repeats == 5
    assert [worker_counts(most) for most in (1, 6, 8)] == [[1], [1, 2, 4, 6], [1, 2, 4, 8]]


@pytest.mark.slow
def test_both_engines_count_the_same(tmp_path, capsys):
    for module in ("matplotlib", "jgo"):
        pytest.importorskip(module)
    document = pdf(tmp_path / "a.pdf", "an owl, an owl", "green\ntea", "owl")
    options = ["--copies", "2", "--repeats", "1", "--max-workers", "2", "--pages", "2"]
    options += ["--document", str(document), "--output", str(tmp_path)]
    assert main([*options, "--patterns", "owl", "green tea"]) == 0
    runs = json.loads((tmp_path / "results.json").read_text())["runs"]
    assert [run["counts"] for run in runs] == [{"owl": 4, "green tea": 2}] * 4
    assert (tmp_path / "results.png").read_bytes().startswith(b"\x89PNG")
    assert "speed-up" in capsys.readouterr().out
