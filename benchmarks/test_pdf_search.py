"""Counting a word in the 2,415 pages of the R reference manual, with every core at work.

Only RedLib joins words that are divided at a line end, so the peers find a few less.
"""

import multiprocessing
import random
import re
import shutil
import subprocess
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pypdfium2
import pytest

from benchmarks.pdf_scaling import MANUAL
from redlib.engines.base import usable_cores
from redlib.search import search

WORK = "PDF search"
WORD, PAGES, CORES = "matrix", 2415, usable_cores()
SHARES = [range(PAGES * n // CORES, PAGES * (n + 1) // CORES) for n in range(CORES)]

pytestmark = pytest.mark.skipif(not Path(MANUAL).exists(), reason="needs Debian's r-doc-pdf")


def about_right(count):
    return count == pytest.approx(1296, rel=0.01)


def with_pdfium(pages):
    with pypdfium2.PdfDocument(MANUAL) as document:
        return sum(document[n].get_textpage().get_text_range().count(WORD) for n in pages)


def with_pymupdf(pages):
    import pymupdf

    with pymupdf.open(MANUAL) as document:
        return sum(document[n].get_text().count(WORD) for n in pages)


def with_pdftotext(pages):
    bounds = ["-f", str(pages.start + 1), "-l", str(pages.stop)]
    return subprocess.check_output(["pdftotext", *bounds, MANUAL, "-"]).count(WORD.encode())


def with_pdfgrep(pages):
    bounds = f"--page-range={pages.start + 1}-{pages.stop}"
    return int(subprocess.run(["pdfgrep", "-c", bounds, WORD, MANUAL], capture_output=True).stdout)


def test_redlib(race):
    assert race(WORK, "redlib", lambda: about_right(search(WORD, MANUAL).counts[WORD]))


@pytest.mark.parametrize(("name", "count"), [("pdfium", with_pdfium), ("pymupdf", with_pymupdf)])
def test_library_on_a_warm_pool(race, name, count):
    pytest.importorskip("pymupdf" if name == "pymupdf" else "pypdfium2")
    with ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn")) as pool:
        rounds = 5 if name == "pdfium" else 2
        assert race(WORK, name, lambda: about_right(sum(pool.map(count, SHARES))), rounds=rounds)


@pytest.mark.parametrize(
    ("name", "count"), [("pdftotext", with_pdftotext), ("pdfgrep", with_pdfgrep)]
)
def test_program_on_each_core(race, name, count):
    if shutil.which(name) is None:
        pytest.skip(f"needs {name}")
    with ThreadPoolExecutor(CORES) as pool:
        race(WORK, name, lambda: about_right(sum(pool.map(count, SHARES))), rounds=1, warm_up=0)


@pytest.mark.parametrize("form", ["{}", r"\b{}s?\b"], ids=["words", "expressions"])
def test_thousands_of_patterns(race, form):
    """Words of the manual itself, so that all are found."""
    with pypdfium2.PdfDocument(MANUAL) as document:
        text = " ".join(document[n].get_textpage().get_text_range() for n in range(0, PAGES, 2))
    words = random.Random(0).sample(sorted(set(re.findall(r"\b[a-zA-Z]{7,}\b", text))), 3000)
    patterns = [WORD, *map(form.format, words)]

    def count():
        return about_right(search(patterns, MANUAL, regex=True, context=None).counts[WORD])

    race(WORK, f"redlib, 3,000 of {form.format('word')}", count, rounds=2, warm_up=0)
