"""Counts patterns over N copies of a PDF file on more and more workers, and reports the scaling.

Every run is a fresh process, and the runs are in random order.
"""

import argparse
import itertools
import json
import os
import platform
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pypdfium2
from tqdm import tqdm

from benchmarks.pdf_scaling import MANUAL, PATTERNS, report
from benchmarks.pdf_scaling.trial import ENGINES, pdfbox_search_jars
from redlib.engines.base import usable_cores

QUICK = {"copies": [8], "repeats": 2, "java_pages": 100}


def parse(arguments):
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pdf_scaling", description=__doc__)
    add = parser.add_argument
    add("--document", type=Path, default=MANUAL, help="default: the R reference manual")
    add("--pages", type=positive, help="use only the document's first pages")
    add("--java-pages", type=positive, help="the same for PDFBox alone, which is much slower")
    add("--patterns", nargs="+", default=PATTERNS)
    add("--copies", type=positive, nargs="+", default=[8, 16, 32])
    add("--max-workers", type=positive, default=usable_cores())
    add("--repeats", type=positive, default=10)
    add("--engines", nargs="+", choices=ENGINES, default=list(ENGINES))
    add("--seed", type=int, default=0, help="for the order of the runs")
    add("--output", type=Path, default="build/pdf-scaling", help="for the JSON and the plot")
    add("--quick", action="store_true", help="8 copies, 2 repeats, 100 pages for Java")
    if parser.parse_args(arguments).quick:
        parser.set_defaults(**QUICK)
    options = parser.parse_args(arguments)
    if not options.document.is_file():
        parser.error(f"{options.document} is missing; install r-doc-pdf or pass --document")
    return options


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def worker_counts(most):
    return sorted({*(1 << power for power in range(most.bit_length())), most})


def make_copies(options, engine, folder):
    """The paths of as many copies as any run needs, and the number of pages in each."""
    paths = [str(folder / f"{engine}-{number}.pdf") for number in range(max(options.copies))]
    with pypdfium2.PdfDocument(options.document) as whole, pypdfium2.PdfDocument.new() as part:
        limits = len(whole), options.pages, engine == "java" and options.java_pages
        pages = min(filter(None, limits))
        if pages == len(whole):
            shutil.copyfile(options.document, paths[0])
        else:
            part.import_pages(whole, list(range(pages)))
            part.save(paths[0])
    for path in paths[1:]:
        shutil.copyfile(paths[0], path)
    return paths, pages


def run_trial(request):
    command = [sys.executable, "-m", "benchmarks.pdf_scaling.trial"]
    done = subprocess.run(
        command,
        input=json.dumps(request),
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parents[2],
        text=True,
        check=True,
    )
    return json.loads(done.stdout.splitlines()[-1])


def measure(options, folder):
    documents = {engine: make_copies(options, engine, folder) for engine in options.engines}
    jars = pdfbox_search_jars(folder) if "java" in options.engines else []
    settings = itertools.product(
        options.engines, options.copies, worker_counts(options.max_workers)
    )
    plan = list(settings) * options.repeats
    random.Random(options.seed).shuffle(plan)
    for engine, copies, workers in tqdm(plan, unit=" runs", disable=None, leave=False):
        paths, pages = documents[engine]
        setting = {"engine": engine, "workers": workers}
        inputs = {"paths": paths[:copies], "patterns": options.patterns, "jars": jars}
        yield setting | {"copies": copies, "pages": pages} | run_trial(setting | inputs)


def main(arguments=None):
    options = parse(arguments)
    with tempfile.TemporaryDirectory(prefix="redlib-pdf-") as folder:
        runs = list(measure(options, Path(folder)))
    rows, disagreements = report.summarise(runs), report.disagreements(runs)
    results = {
        "options": vars(options),
        "machine": {"platform": platform.platform(), "cores": os.cpu_count()},
        "counts_agree": not disagreements,
        "summary": rows,
        "runs": runs,
    }
    options.output.mkdir(parents=True, exist_ok=True)
    (options.output / "results.json").write_text(json.dumps(results, indent=2, default=str))
    report.plot(rows, options.output / "results.png")
    print(report.table(rows))
    print("\n".join(disagreements) or "Counts agree across all runs of each engine.")
    print(f"Wrote results.json and results.png in {options.output}")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
