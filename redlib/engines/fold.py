"""Records through the real mapper into an accumulator: the loop behind every Python engine."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from operator import length_hint, sub
from typing import TYPE_CHECKING, Any

from redlib.engines.errors import Failure, JobError, describe
from redlib.reductions.loops import SINGLE_VALUES
from redlib.sources.base import BadRecord, Batch

if TYPE_CHECKING:
    from redlib.reductions import Accumulator, Aggregation

Mapper = Callable[[Any], Any]

_CO_GENERATOR = 0x20  # inspect.CO_GENERATOR; that module is slow to import.


class Folding:
    """Folds batches into `accumulator`, and passes each failing record to `report`.

    With `keep_going`, a failing record contributes nothing and folding goes on. Without it the
    first failure ends the folding, and the accumulator is of no further use.
    """

    def __init__(
        self,
        mapper: Mapper,
        reduction: Aggregation[Any, Any, Any],
        report: Callable[[Failure], object],
        keep_going: bool,
    ) -> None:
        self.accumulator: Accumulator[Any, Any] = reduction.accumulator()
        self.stopped = False
        self._mapper = mapper
        self._reduction = reduction
        self._report = report
        self._keep_going = keep_going
        code = getattr(mapper, "__code__", None)
        self._yields = bool(code and code.co_flags & _CO_GENERATOR)
        self._records: list[Any] = []

    def fold(self, items: Iterable[Batch[Any] | BadRecord]) -> None:
        """Fold what a split's `read` or a chunk's `replay` gives."""
        for item in items:
            if self.stopped:
                return
            if isinstance(item, BadRecord):
                failures = [Failure(item.place, item.error)]
            else:
                self._records = item.records.copy()
                if self.stopped:
                    return
                errors = self._fold_sound() if self._keep_going else self._fold_until_error()
                if self.stopped:
                    return
                failures = [Failure(item.place(index), errors[index]) for index in sorted(errors)]
            for failure in failures:
                self._report(failure)
                if not self._keep_going:
                    self.stopped = True
                    return

    def stop(self) -> None:
        """From another thread: end after the record in hand, at no cost to the loop."""
        self.stopped = True
        self._records.clear()

    def _fold_until_error(self) -> dict[int, Exception]:
        records = iter(self._records)
        try:
            self.accumulator.add_mapped(
                self._mapper, records, None if self._yields else self._values_in
            )
        except Exception as error:
            return {len(self._records) - length_hint(records) - 1: error}
        return {}

    def _fold_sound(self) -> dict[int, Exception]:
        """Fold the records that do not fail, each whole or not at all."""
        errors: dict[int, Exception] = {}
        values: list[Any] = []
        starts = [0]  # Those of record `n` are `values[starts[n] : starts[n + 1]]`.
        mapper, yields = self._mapper, self._yields
        for record in self._records:
            try:
                for value in mapper(record) if yields else self._values_in(mapper(record)):
                    try:
                        hash(value)
                    except TypeError:
                        value = _as_it_is_now(value)
                    values.append(value)
            except Exception as error:
                errors[len(starts) - 1] = error
                del values[starts[-1] :]
            starts.append(len(values))
        if max(map(sub, starts[1:], starts), default=0) <= 1:
            return errors | self._fold_singles(values, starts)
        return errors | self._fold_halving(values, starts, 0, len(starts) - 1)

    def _fold_singles(self, values: list[Any], starts: list[int]) -> dict[int, Exception]:
        """A rejected value changes nothing, so records of one value need no trial."""
        errors = {}
        rest = iter(values)
        while length_hint(rest):
            try:
                self.accumulator.add_all(rest)
            except Exception as error:
                rejected = len(values) - length_hint(rest) - 1
                errors[bisect_right(starts, rejected) - 1] = error
        return errors

    def _fold_halving(
        self, values: list[Any], starts: list[int], first: int, end: int
    ) -> dict[int, Exception]:
        """Fold a range of records, and halve it to find any that the reduction rejects."""
        trial = self._reduction.accumulator()
        try:
            trial.add_all(values[starts[first] : starts[end]])
        except Exception as error:
            if end - first == 1:
                return {first: error}
        else:
            merge_into(self.accumulator, trial)
            return {}
        middle = (first + end) // 2
        errors = self._fold_halving(values, starts, first, middle)
        return errors | self._fold_halving(values, starts, middle, end)

    def _values_in(self, returned: Any) -> Iterable[Any]:
        """The values that a mapper gives by returning this."""
        if type(returned) in SINGLE_VALUES:
            return (returned,)
        if isinstance(returned, Iterator):
            return returned
        if isinstance(returned, list) and not self._reduction.takes_collections:
            raise TypeError(
                f"the mapper returned a list, which {self._reduction!r} does not take as one "
                "value; to give each item, write `yield from items` or `return iter(items)`"
            )
        return (returned,)


def merge_into(total: Accumulator[Any, Any], later: Accumulator[Any, Any]) -> None:
    """Merge an accumulator of the same reduction, or of the copy of it that a worker had."""
    merge_state(total, later.state)


def merge_state(total: Accumulator[Any, Any], state: Any) -> None:
    twin = total.reduction.accumulator()
    twin.state = state
    try:
        total.merge(twin)
    except Exception as error:
        raise merge_failure(error) from error


def merge_failure(cause: Exception) -> JobError:
    message = f"the values of different records cannot be reduced together: {describe(cause)}"
    return JobError(message)


def _as_it_is_now(value: Any) -> Any:
    """A value that is safe to hold, though the mapper may change it and yield it again."""
    try:
        hash(value)
    except TypeError:
        if type(value) is tuple:
            return tuple(map(_as_it_is_now, value))
        if type(value) is dict:
            return {key: _as_it_is_now(item) for key, item in value.items()}
        return value.copy() if type(value) is set else deepcopy(value)
    return value
