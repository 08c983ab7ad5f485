"""A map task in a Python worker."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from redlib.engines.cluster.buckets import part_messages
from redlib.engines.cluster.plan import is_keyed
from redlib.engines.errors import Failure
from redlib.engines.fold import Folding
from redlib.engines.pool.worker import Outcome, pickle_outcome
from redlib.engines.shipping.mutation import Watch
from redlib.engines.shipping.shipment import ship, unship
from redlib.sources.base import Batch

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.engines.cluster.messages import Message
    from redlib.sources.base import Split

MOST_KEYS = 200_000
MOST_RECORDS = 1_000_000
"""A state can grow under few keys, as a set does, so the number of records is capped too."""
_MOST_FAILURES = 1000


class Order(NamedTuple):
    """What every Python task of a job is sent."""

    shipment: bytes
    keep_going: bool
    buckets: int

    @classmethod
    def of(cls, run: Run, buckets: int) -> Order:
        return cls(ship(run.mapper, run.reduction), run.on_error is not None, buckets)


class RecordFailed(Exception):
    """Ends a task. The engine must get `failure` to the caller, for `Run.report`."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def failure_of(error: BaseException) -> Failure:
    """What to tell the caller of an error that ends a task. It has a place only for a record."""
    return error.failure if isinstance(error, RecordFailed) else Failure(None, error)  # type: ignore[arg-type]


def map_splits(
    order: Order, splits: Iterable[Split[Any]], advance: Callable[[int, int], object]
) -> Iterator[Message]:
    """Map splits in order, in bounded memory. `advance` is told of records and split sizes done."""
    mapper, reduction = unship(order.shipment)
    failures: list[Failure] = []

    def report(failure: Failure) -> None:
        if not order.keep_going:
            raise RecordFailed(failure)
        failures.append(failure)

    def flush() -> Iterator[Message]:
        taken, folding.accumulator = folding.accumulator, reduction.accumulator()
        yield from part_messages(taken, order.buckets)
        if failures:
            yield "outcome", pickle_outcome(Outcome(reduction.accumulator(), failures, 0))
            failures.clear()

    keyed, watch = is_keyed(reduction), Watch(mapper)
    folding = Folding(mapper, reduction, report, order.keep_going)
    held = 0
    for split in splits:
        for item in split.read():
            folding.fold([item])
            count = len(item.records) if isinstance(item, Batch) else 1
            advance(count, 0)
            held += count
            keys = len(folding.accumulator.state) if keyed else 1
            if keys >= MOST_KEYS or held >= MOST_RECORDS or len(failures) >= _MOST_FAILURES:
                yield from flush()
                held = 0
        advance(0, split.size)
    watch.check()
    yield from flush()
