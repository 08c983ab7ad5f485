"""Runs a job on the calling thread while forecasting how long the rest would take there."""

from __future__ import annotations

from collections.abc import Iterator
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

from redlib.engines.serial import fold_slices
from redlib.engines.slices import Pace, Slicer, split_size

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.sources.base import Split

_SPLITS = 128
"""What is left of the split in hand is read by Python, so it should be a small part of the job."""
_SMALLEST_SPLIT = {"B": 32 << 10, "records": 256}
_WINDOW_SECONDS = 0.01
_BEYOND_DOUBT_SECONDS = 0.5
_COARSE_SPLIT_SECONDS = 0.2
_SLOW_RECORD_SECONDS = 1e-4


class Forecast(NamedTuple):
    seconds: float
    drawing: float
    """The part spent in making splits, as in a generator: no worker can take that over."""
    mapping: float
    """The part spent in the mapper and the reduction."""
    confirmed: bool
    """False while it may be the echo of an import, or of a pause in the machine."""


class Trial:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._pace = Pace(_WINDOW_SECONDS)
        smallest = _SMALLEST_SPLIT.get(run.source.unit, 4)
        splits = run.splits(split_size(run.source, _SPLITS, smallest))
        self._slicer = Slicer(self._timed(splits), self._pace)
        self._split: Split[Any] | None = None
        self._drawing = 0.0
        self._seconds_a_record = 0.0
        self._seconds_a_unit = 0.0

    def forecasts(self) -> Iterator[Forecast]:
        """Fold the whole run, with a forecast after each window of time. Windows grow longer."""
        progress, total = self._run.progress, self._run.source.size()
        began, done = perf_counter(), progress.done
        spent = mapping = previous = 0.0
        count = 0
        for records, seconds in fold_slices(self._run, self._slicer, self._pace):
            count += records
            mapping += seconds
            window = perf_counter() - began
            if window < max(_WINDOW_SECONDS, min(spent / 2, 1.0)):
                continue
            spent += window
            self._seconds_a_record = mapping / max(count, 1)
            self._seconds_a_unit = window / max(progress.done - done, 1)
            if total is None or progress.done == done:
                left = spent  # With no size to go by, the best bet is as long again.
            else:
                left = self._seconds_a_unit * (total - progress.done)
            confirmed = previous > 0 or window > _BEYOND_DOUBT_SECONDS
            least = min(left, previous) if previous and window <= _BEYOND_DOUBT_SECONDS else left
            scale = least / window
            yield Forecast(least, self._drawing * scale, mapping * scale, confirmed)
            previous, mapping, count, self._drawing = left, 0.0, 0, 0.0
            began, done = perf_counter(), progress.done

    def pickling_share(self) -> float:
        """The time to send a split to another process, as a share of the time to fold it here."""
        from redlib.engines.shipping import pickling

        if self._split is None:
            return 0.0
        began = perf_counter()
        try:
            pickling.dumps(self._split)
        except Exception:
            return float("inf")
        return (perf_counter() - began) / (self._seconds_a_unit * max(self._split.size, 1))

    def end(self, recut: bool) -> None:
        """Leave the rest in the run. With `recut`, slow records are cut finer than by split."""
        rest = self._slicer.rest()
        split_seconds = self._seconds_a_unit * (self._split.size if self._split else 0)
        slow = self._seconds_a_record > _SLOW_RECORD_SECONDS
        if recut and slow and split_seconds > _COARSE_SPLIT_SECONDS:
            rest = iter(Slicer(rest, self._pace))
        self._run.resume_from(rest)

    def _timed(self, splits: Iterator[Split[Any]]) -> Iterator[Split[Any]]:
        began = perf_counter()
        for split in splits:
            self._drawing += perf_counter() - began
            self._split = split
            yield split
            began = perf_counter()
