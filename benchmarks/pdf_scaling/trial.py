"""One run, in a process of its own: a request on standard input, the figures on standard output.

The time runs from the call to the counts, and includes starting the pool or the JVM.
"""

import json
import sys
from pathlib import Path
from time import perf_counter

from redlib import Aggregation, Job, PdfPages
from redlib.search import search_job
from redlib.search.finder import Finder

PDFBOX = "org.apache.pdfbox:pdfbox:3.0.5"


class Timed(Aggregation):
    """Another reduction, and the time that it has taken in every worker.

    It adds values one at a time, so it overstates what the reduction takes by itself.
    """

    def __init__(self, inner):
        self.inner = inner
        self.commutative = inner.commutative

    def start(self):
        return self.inner.start(), 0.0

    def add(self, state, value):
        return self._timed(state[1], self.inner.add, state[0], value)

    def merge(self, first, second):
        return self._timed(first[1] + second[1], self.inner.merge, first[0], second[0])

    def finish(self, state):
        return self._timed(state[1], self.inner.finish, state[0])

    @staticmethod
    def _timed(seconds, step, *arguments):
        began = perf_counter()
        return step(*arguments), seconds + perf_counter() - began


def on_processes(paths, patterns, workers, jars):
    job = search_job(Finder(patterns))
    found, reducing = Job(job.mapper, Timed(job.reduction)).run(
        PdfPages(paths, neighbours=True), engine="processes", workers=workers, progress=False
    )
    files = {pattern: found.get(pattern, {}).values() for pattern in patterns}
    counts = {pattern: sum(sum(pages.values()) for pages in files[pattern]) for pattern in patterns}
    return counts, reducing


def on_java_threads(paths, patterns, workers, jars):
    import jpype

    from redlib.jvm.runtime import java_class

    for jar in jars:
        jpype.addClassPath(jar)
    search = java_class("PdfBoxSearch")(patterns)
    counts = {str(pattern): int(count) for pattern, count in search.count(paths, workers).items()}
    return counts, search.reductionNanos() / 1e9


def pdfbox_search_jars(folder):
    """PDFBox from Maven Central, and our class built against it."""
    import jgo

    from redlib.jvm.javac import compile_jar

    jars = [Path(jar) for jar in jgo.build(PDFBOX).all_jars]
    source = Path(__file__).with_name("PdfBoxSearch.java")
    ours = folder / "search.jar"
    ours.write_bytes(compile_jar({source.name: source.read_text(encoding="utf-8")}, jars))
    return [str(jar) for jar in (*jars, ours)]


ENGINES = {"processes": on_processes, "java": on_java_threads}

if __name__ == "__main__":
    request = json.load(sys.stdin)
    began = perf_counter()
    counts, reducing = ENGINES[request.pop("engine")](**request)
    seconds = perf_counter() - began
    print(json.dumps({"seconds": seconds, "reduction_seconds": reducing, "counts": counts}))
