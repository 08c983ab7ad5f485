"""Runs RedLib and its peers side by side, checks that they agree, and reports the ratios."""

import compileall
import math
from collections import defaultdict
from collections.abc import Mapping

import pytest

import redlib

_first_results = {}
_medians = defaultdict(dict)


def agree(ours, theirs):
    """Equal, but for the rounding that peers allow themselves in sums of floats."""
    if isinstance(ours, Mapping):
        return ours.keys() == theirs.keys() and all(agree(ours[k], theirs[k]) for k in ours)
    if isinstance(ours, list | tuple):
        return len(ours) == len(theirs) and all(map(agree, ours, theirs))
    if isinstance(ours, float):
        return math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-9)
    return ours == theirs


@pytest.fixture(scope="session", autouse=True)
def bytecode():
    """pip compiles the peers as it installs them, but not a checkout."""
    compileall.compile_dir(redlib.__path__[0], quiet=1)


@pytest.fixture
def race(benchmark):
    """`race(work, entrant, function)` times one entrant at a piece of work.

    Its result must agree with that of the first entrant. One that is too slow for the whole input
    gives the `share` that it does; its time is scaled up, and its result is not compared.
    """

    def run(work, entrant, function, *, rounds=5, warm_up=1, share=1.0):
        benchmark.group = work
        result = benchmark.pedantic(function, rounds=rounds, warmup_rounds=warm_up)
        if share == 1:
            if work not in _first_results:
                _first_results.clear()
            assert agree(_first_results.setdefault(work, result), result)
        if benchmark.stats is not None:
            _medians[work][entrant] = benchmark.stats.stats.median / share
        return result

    return run


def pytest_terminal_summary(terminalreporter):
    if _medians:
        terminalreporter.section("median seconds, and times RedLib's")
    for work, medians in _medians.items():
        ours = medians.get("redlib", math.nan)
        cells = [f"{name} {time:.3f} ({time / ours:.2f}x)" for name, time in medians.items()]
        terminalreporter.line(f"{work}: {', '.join(cells)}")
