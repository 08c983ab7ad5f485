"""What a Python worker does: some splits in, an accumulator and the failing records out."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

from redlib.engines.errors import Failure, NotPortableError, describe
from redlib.engines.fold import Folding, Mapper
from redlib.engines.shipping import pickling
from redlib.engines.shipping.mutation import Watch
from redlib.engines.shipping.shipment import unship
from redlib.reductions import EmptyError

if TYPE_CHECKING:
    from redlib.reductions import Accumulator, Aggregation
    from redlib.sources.base import Split


class Outcome(NamedTuple):
    accumulator: Accumulator[Any, Any]
    failures: list[Failure]
    """Report these before merging: unless the job keeps going, a failure voids the rest."""
    seconds: float


class Task:
    """Consecutive splits, to be folded by one worker. Without `keep_going`, a failure ends it."""

    def __init__(
        self,
        mapper: Mapper,
        reduction: Aggregation[Any, Any, Any],
        splits: Iterable[Split[Any]],
        keep_going: bool,
    ) -> None:
        self._splits = splits
        self._failures: list[Failure] = []
        self._folding = Folding(mapper, reduction, self._failures.append, keep_going)
        self.stop = self._folding.stop

    def __call__(self) -> Outcome:
        began = perf_counter()
        self._folding.fold(chain.from_iterable(split.read() for split in self._splits))
        return Outcome(self._folding.accumulator, self._failures, perf_counter() - began)


class Order(NamedTuple):
    """What every task of one run on other processes carries."""

    run_id: bytes
    shipment: bytes | str
    """What `ship` gave, or the file that holds it."""
    keep_going: bool


_opened: dict[bytes, tuple[Mapper, Aggregation[Any, Any, Any], Watch]] = {}
"""The latest run's shipment, so that a worker opens it once."""


def fold_pickled(order: Order, splits: bytes) -> bytes:
    """A `Task` from and to pickles, for a process that keeps the mapper between tasks."""
    mapper, reduction, watch = _opened.get(order.run_id) or _open(order)
    try:
        unpickled = pickling.loads(splits)
    except Exception as error:
        raise NotPortableError(f"a worker could not load a record ({describe(error)})") from error
    try:
        outcome = Task(mapper, reduction, unpickled, order.keep_going)()
    finally:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
    watch.check()
    if outcome.failures and not order.keep_going:
        outcome = outcome._replace(accumulator=reduction.accumulator())
    return pickle_outcome(outcome)


def pickle_outcome(outcome: Outcome) -> bytes:
    """Raises `NotPortableError` if the values would not mean the same in another process."""
    pickler = pickling.Pickler()
    try:
        data = pickler.dumps(outcome)
    except Exception as error:
        raise NotPortableError(
            f"a value cannot be sent back from a worker ({describe(error)})"
        ) from error
    if suspects := pickler.unequal_copies():
        try:
            kinds = suspects.intersection(_key_types(outcome.accumulator.result()))
        except EmptyError:
            return data
        for kind in kinds:
            raise NotPortableError(
                f"{kind.__name__} objects are keys here but are equal only to themselves, so the "
                "copies in other processes would not group; give the class __eq__ and __hash__"
            )
    return data


def _open(order: Order) -> tuple[Mapper, Aggregation[Any, Any, Any], Watch]:
    _opened.clear()
    data = order.shipment
    if isinstance(data, str):
        with open(data, "rb") as file:
            data = file.read()
    mapper, reduction = unship(data)
    _opened[order.run_id] = opened = mapper, reduction, Watch(mapper)
    return opened


def _key_types(value: Any, is_key: bool = False) -> Iterator[type]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _key_types(key, True)
            yield from _key_types(item)
    elif isinstance(value, tuple | list | set | frozenset):
        for item in value:
            yield from _key_types(item, is_key or isinstance(value, set | frozenset))
    elif is_key:
        yield type(value)


_BORN = os.urandom(8)


def process_identity() -> tuple[bytes, int]:
    """The same in two calls only if one process made both, even across machines and forks."""
    return _BORN, os.getpid()
