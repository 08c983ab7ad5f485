"""Runs a job on the calling thread while forecasting how long the rest would take there."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import inf
from time import perf_counter
from types import CodeType
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from redlib.engines.serial import fold_slices
from redlib.engines.slices import Pace, Slice, Slicer, split_size
from redlib.sources.base import Batch, Chunk
from redlib.sources.iterables import values_chunk

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.sources.base import Split

_SPLITS = 128
"""What is left of the split in hand is read by Python, so it should be a small part of the job."""
_SMALLEST_SPLIT = {"B": 32 << 10, "records": 256}
_SHORTEST_WINDOW, _LONGEST_WINDOW = 0.0015, 1.0
_LONGEST_SLICE = 0.05
_BEYOND_DOUBT_SECONDS = 0.5
_COARSE_SPLIT_SECONDS = 0.2
_SLOW_RECORD_SECONDS = 1e-4
_NOTICEABLE_SECONDS = 0.02

_spent_before: WeakKeyDictionary[CodeType, float] = WeakKeyDictionary()
"""For each mapper, the time of its noticeable runs that stayed on the calling thread."""


class Forecast(NamedTuple):
    """The rest of a run, if it stayed on the calling thread."""

    seconds: float
    drawing: float
    """The part spent in making splits, as in a generator: no worker can take that over."""
    mapping: float
    """The part spent in the mapper and the reduction."""
    new_keys: float
    timed: float
    """For how long the run has been timed."""
    spent_before: float

    @property
    def to_beat(self) -> float:
        """What another engine must promise: clearly less, since forecasts are rough."""
        return 0.8 * self.seconds

    def net(self, startup: float, least: float) -> float:
        """This run's share of a start-up. A job in a loop spreads that over the runs to come."""
        return max(least, startup - self.spent_before / 2)

    def justifies(self, startup: float) -> bool:
        """Whether a start-up could pay. The longer it is, the surer the forecast must be."""
        return self.to_beat > startup and self.timed > startup / 20


class Trial:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._pace = Pace(_SHORTEST_WINDOW / 2)
        smallest = _SMALLEST_SPLIT.get(run.source.unit, 4)
        splits = run.splits(split_size(run.source, _SPLITS, smallest))
        self._slicer = Slicer(self._timed(splits), self._pace)
        self._split: Split[Any] | None = None
        self._slice: Slice | None = None
        self._pickling, self._marshalling = _Probe(), _Probe()
        self._drawing = 0.0
        self._seconds_a_record = 0.0
        self._seconds_a_unit = 0.0

    def forecasts(self) -> Iterator[Forecast]:
        """Fold the whole run, with a forecast after each window of time.

        Each is the lower of the last two windows', since one may echo an import or a pause.
        """
        code = getattr(self._run.mapper, "__code__", None)
        before = _spent_before.get(code, 0.0) if isinstance(code, CodeType) else 0.0
        total = self._run.source.size()
        timed = previous = 0.0
        for window in self._windows():
            timed += window.seconds
            self._seconds_a_record = window.mapping / max(window.records, 1)
            self._seconds_a_unit = window.seconds / max(window.units, 1)
            if total is None or not window.units:
                left = timed  # With no size to go by, the best bet is as long again.
            else:
                left = self._seconds_a_unit * (total - self._run.progress.done)
            is_sure = window.seconds > _BEYOND_DOUBT_SECONDS or (total is None and previous > 0)
            seconds = left if is_sure else min(left, previous)
            previous = left
            scale = seconds / window.seconds
            drawing, mapping = window.drawing * scale, window.mapping * scale
            yield Forecast(seconds, drawing, mapping, window.new_keys * scale, timed, before)
        if timed > _NOTICEABLE_SECONDS and isinstance(code, CodeType):
            _spent_before[code] = before + timed

    def pickling_share(self) -> float:
        """The time to send a split to another process, as a share of the time to fold it here."""
        from redlib.engines.shipping import pickling

        split = self._split
        assert split is not None
        seconds = self._pickling.seconds(lambda: pickling.dumps(split), max(split.size, 1))
        return seconds / self._seconds_a_unit

    def marshalling_share(self) -> float:
        """The time to lay records out for Java, as a share of the time to map them here."""
        if self._slice is None or not isinstance(self._slice.item, Batch):
            return inf
        sample = Batch(self._slice.item.records[:256], self._slice.item.place)
        seconds = self._marshalling.seconds(
            lambda: isinstance(values_chunk(sample, "nothing"), Chunk), len(sample.records)
        )
        return seconds / self._seconds_a_record

    def end(self, recut: bool) -> None:
        """Leave the rest in the run. With `recut`, slow records are cut finer than by split."""
        rest = self._slicer.rest()
        split_seconds = self._seconds_a_unit * (self._split.size if self._split else 0)
        slow = self._seconds_a_record > _SLOW_RECORD_SECONDS
        if recut and slow and split_seconds > _COARSE_SPLIT_SECONDS:
            self._pace.seconds = _LONGEST_SLICE
            rest = iter(Slicer(rest, self._pace))
        self._run.resume_from(rest)

    def _windows(self) -> Iterator[_Window]:
        """Fold the whole run, and stop to report at ever longer intervals."""
        progress, wanted = self._run.progress, _SHORTEST_WINDOW
        began, done, keys = perf_counter(), progress.done, self._run.accumulator.key_count()
        records, mapping = 0, 0.0
        for piece, seconds in fold_slices(self._run, self._slicer, self._pace):
            self._slice = piece if len(piece) else self._slice
            records, mapping = records + len(piece), mapping + seconds
            if perf_counter() - began < wanted:
                continue
            new_keys = max(0, self._run.accumulator.key_count() - keys)
            elapsed = perf_counter() - began
            yield _Window(elapsed, self._drawing, mapping, records, progress.done - done, new_keys)
            wanted = min(1.3 * elapsed, _LONGEST_WINDOW)
            self._pace.seconds = min(wanted / 2, _LONGEST_SLICE)
            began, done, keys = perf_counter(), progress.done, self._run.accumulator.key_count()
            records, mapping, self._drawing = 0, 0.0, 0.0

    def _timed(self, splits: Iterator[Split[Any]]) -> Iterator[Split[Any]]:
        began = perf_counter()
        for split in splits:
            self._drawing += perf_counter() - began
            self._split = split
            yield split
            began = perf_counter()


class _Window(NamedTuple):
    seconds: float
    drawing: float
    mapping: float
    records: int
    units: int
    new_keys: int


class _Probe:
    """Times some work again now and then, so that the timing takes a small part of the run."""

    def __init__(self) -> None:
        self._seconds = inf
        self._due = 0.0

    def seconds(self, work: Callable[[], object], amount: int) -> float:
        """For one of `amount` units. Infinite if `work` raises, or gives something false."""
        began = perf_counter()
        if began >= self._due:
            try:
                succeeded = work()
            except Exception:
                succeeded = False
            cost = perf_counter() - began
            self._seconds = cost / amount if succeeded else inf
            self._due = began + 50 * cost
        return self._seconds
