"""The races, each in a process of its own.

The free-threaded ones need `python3.14t` on the path, or its location in FREE_THREADED_PYTHON.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.reductions.races import RACES

FREE_THREADED = os.environ.get("FREE_THREADED_PYTHON") or shutil.which("python3.14t")


def run(python, race, size, *options):
    if race in ("forks", "interrupts") and os.name != "posix":
        pytest.skip("needs fork and timers")
    command = [python, *options, "-m", "tests.reductions.races", race, str(size)]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True, timeout=300)


@pytest.mark.parametrize("size", [400_000, pytest.param(4_000_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("race", RACES)
def test_race(race, size):
    run(sys.executable, race, size)


@pytest.mark.slow
@pytest.mark.skipif(not FREE_THREADED, reason="no free-threaded Python")
@pytest.mark.parametrize("race", RACES)
def test_race_without_the_gil(race):
    run(FREE_THREADED, race, 4_000_000, "-X", "gil=0")
