"""The applications beside the sample programs of Phoenix++, which are timed as whole processes.

They run if they have been built under `$PHOENIX_HOME/tests`. Both sides read the same file, and
their results are compared as far as the programs print them.
"""

import ctypes
import re
import struct
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from benchmarks import data
from examples import histogram, linear_regression, word_count
from redlib import ArrayRows, Each, IntegerAverage, Job, Lines, MapUnion
from tests.mr.targets import PHOENIX_HOME, needs_phoenix

pytestmark = needs_phoenix


@pytest.fixture(params=["redlib", "Phoenix++"])
def against(request, race):
    """Races a function of ours and a program, whose output `read` turns into the same result."""

    def run(name, ours, arguments, read):
        program = Path(PHOENIX_HOME, "tests", name, name)
        if not program.exists():
            pytest.skip(f"needs {program}")

        def theirs():
            command = [program, *map(str, arguments)]
            return read(subprocess.run(command, capture_output=True, text=True, check=True).stdout)

        function = ours if request.param == "redlib" else theirs
        race(f"Phoenix++'s {name}", request.param, function, rounds=3)

    return run


def random_bytes(name, count, header=b""):
    return data.cached(name, lambda: [header, np.random.default_rng(0).bytes(count)])


def counts(output):
    return [(key, int(count)) for key, count in re.findall(r"(\S+) - (\d+)", output)]


@pytest.mark.skipif(not data.GCIDE.exists(), reason="needs Debian's dict-gcide")
def test_word_count(against):
    path = data.english()

    def commonest():
        return Counter(word_count.job.run(Lines(path))).most_common(10)

    against("word_count", commonest, [path], counts)


def test_histogram(against):
    # All that the program reads of a bitmap's header: where the pixels start, and their bits.
    header = struct.pack("<2s8xI14xH24x", b"BM", 54, 24)
    path = random_bytes("pixels.bmp", 300_000_000, header)

    def darkest():
        pixels = np.memmap(path, np.uint8, "r", len(header)).reshape(-1, 3)
        first_channel = histogram.job.run(ArrayRows(pixels))[0]
        return [(str(level), first_channel[level]) for level in range(10)]

    against("histogram", darkest, [path], counts)


def test_linear_regression(against):
    path = random_bytes("points.bin", 100_000_000)

    def fit():
        slope, intercept = linear_regression.fit(np.memmap(path, np.int8, "r").reshape(-1, 2))
        return [f"{intercept:f}", f"{slope:f}"]

    against("linear_regression", fit, [path], re.compile(r"\t[ab] += (\S+)").findall)


def test_kmeans(against):
    """To convergence, on the whole numbers that the program draws from C's `rand`."""
    size, k = 1_000_000, 16
    libc = ctypes.CDLL(None)
    libc.srand(1)
    drawn = np.array([libc.rand() % 1000 for _ in range(3 * (size + k))], np.int32).reshape(-1, 3)

    def step(centres):
        def nearest(point):
            x, y, z = point
            best, least = 0, 1 << 32
            for index, (a, b, c) in enumerate(centres):
                distance = (x - a) * (x - a) + (y - b) * (y - b) + (z - c) * (z - c)
                if distance < least:
                    best, least = index, distance
            return best, point

        means = Job(nearest, MapUnion(Each(*[IntegerAverage()] * 3))).run(ArrayRows(drawn[:size]))
        return [means.get(index, centre) for index, centre in enumerate(centres)]

    def converge():
        centres = [*map(tuple, drawn[size:].tolist())]
        while (moved := step(centres)) != centres:
            centres = moved
        return centres

    def final_means(output):
        rows = output.split("Final means:")[1].strip().splitlines()
        return [tuple(map(int, row.split())) for row in rows]

    against("kmeans", converge, ["-d", 3, "-c", k, "-p", size], final_means)
