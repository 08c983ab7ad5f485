"""Records through the real mapper into an accumulator: the loop behind every Python engine."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from itertools import chain
from operator import length_hint
from typing import TYPE_CHECKING, Any

from redlib.engines.errors import Failure, JobError, describe
from redlib.reductions.loops import SINGLE_VALUES
from redlib.sources.base import BadRecord, Batch

if TYPE_CHECKING:
    from redlib.reductions import Accumulator, Aggregation

Mapper = Callable[[Any], Any]

_CO_GENERATOR = 0x20  # inspect.CO_GENERATOR; that module is slow to import.


class Folder:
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
        held: dict[int, list[Any]] = {}
        for index, record in enumerate(self._records):
            try:
                given = self._mapper(record)
                values = given if self._yields else self._values_in(given)
                held[index] = list(map(_as_it_is_now, values))
            except Exception as error:
                errors[index] = error
        if max(map(len, held.values()), default=0) <= 1:
            self._fold_singles([index for index in held if held[index]], held, errors)
        else:
            self._fold_held(list(held), held, errors)
        return errors

    def _fold_singles(
        self, indexes: list[int], held: dict[int, list[Any]], errors: dict[int, Exception]
    ) -> None:
        """A rejected value changes nothing, so a record of one value needs no trial."""
        values = iter([held[index][0] for index in indexes])
        while length_hint(values):
            try:
                self.accumulator.add_all(values)
            except Exception as error:
                errors[indexes[len(indexes) - length_hint(values) - 1]] = error

    def _fold_held(
        self, indexes: list[int], held: dict[int, list[Any]], errors: dict[int, Exception]
    ) -> None:
        """Fold these records' values, halving the range to find any that the reduction rejects."""
        trial = self._reduction.accumulator()
        try:
            trial.add_all(chain.from_iterable(map(held.__getitem__, indexes)))
        except Exception as error:
            if len(indexes) <= 1:
                errors.update(dict.fromkeys(indexes, error))
                return
        else:
            merge_into(self.accumulator, trial)
            return
        middle = len(indexes) // 2
        self._fold_held(indexes[:middle], held, errors)
        self._fold_held(indexes[middle:], held, errors)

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
    twin = total.reduction.accumulator()
    twin.state = later.state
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
