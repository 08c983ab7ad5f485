"""The calling thread: the reference for every other engine."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from time import perf_counter

from redlib.engines.base import Explanation, PythonEngine, Run
from redlib.engines.slices import Pace, Slice, Slicer

_SLICE_SECONDS = 0.1
"""How often the progress bar moves and `on_error` is called."""


class Serial(PythonEngine):
    def fold(self, run: Run) -> None:
        pace = Pace(_SLICE_SECONDS)
        for _ in fold_slices(run, Slicer(run.splits(), pace), pace):
            pass

    def explain(self, run: Run) -> Explanation:
        return Explanation("serial", "asked for; it runs on the calling thread")


def fold_slices(run: Run, slices: Iterable[Slice], pace: Pace) -> Iterator[tuple[Slice, float]]:
    """Fold one slice at each step, and give it with the seconds that took."""
    for piece in slices:
        began = perf_counter()
        run.fold(piece.read())
        seconds = perf_counter() - began
        pace.observe(len(piece), seconds)
        run.progress.advance(piece.size)
        yield piece, seconds
