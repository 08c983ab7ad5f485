"""RedLib's reductions in existing Spark code."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from operator import index as as_int
from typing import TYPE_CHECKING, Any, TypeVar

from redlib.engines.cluster.buckets import holding, spread
from redlib.engines.cluster.engine import check_count
from redlib.engines.cluster.plan import class_path_of
from redlib.engines.cluster.workers import MOST_KEYS, MOST_RECORDS
from redlib.engines.fold import merge_into
from redlib.engines.pool.worker import Outcome, pickle_outcome
from redlib.engines.shipping import pickling
from redlib.engines.shipping.shipment import ship, unship
from redlib.engines.spark.code import shipped_code
from redlib.engines.spark.sources import Distributed
from redlib.job import Job
from redlib.reductions import EmptyError, MapUnion, as_aggregation
from redlib.reductions.values import MISSING
from redlib.sources import is_sparks

if TYPE_CHECKING:
    from pyspark import RDD
    from pyspark.sql import DataFrame

    from redlib.reductions import Accumulator, Aggregation, Reduction

__all__ = ["reduce", "reduce_by_key"]

Key = TypeVar("Key")
Result = TypeVar("Result")

_STEP = 1 << 16
"""How many pairs are added between looks at the number of keys."""

_Piece = tuple[int, tuple[int, int, bytes]]
"""The partition that some keys go to; the task and the turn that they are from, and a pickle."""


def reduce(
    rdd: RDD[Any] | DataFrame,
    reduction: Aggregation[Any, Any, Result] | Reduction[Result],
    *,
    default: Any = MISSING,
) -> Result:
    """What `reduction.reduce_all(rdd.collect())` would give, worked out on the executors."""
    _check(rdd)
    try:
        return Job(_itself, reduction).run(Distributed(rdd), engine="spark")
    except EmptyError:
        if default is MISSING:
            raise
        return default  # type: ignore[no-any-return]


def reduce_by_key(
    rdd: RDD[tuple[Key, Any]] | DataFrame,
    reduction: Aggregation[Any, Any, Result] | Reduction[Result],
    partitions: int | None = None,
) -> RDD[tuple[Key, Result]]:
    """From an RDD of `(key, value)`, the RDD of each key and the result for its values. Lazy."""
    _check(rdd)
    pairs = Distributed(rdd).rdd
    width = check_count("partitions", partitions) or max(1, pairs.getNumPartitions())
    by_key = MapUnion(as_aggregation(reduction))
    code = shipped_code(pairs.context)

    def stage(function: Any, *arguments: Any) -> Any:
        bound = partial(function, ship(len, by_key), *arguments)
        return code.portable(bound, reduction, class_path_of(by_key))

    pieces = pairs.mapPartitionsWithIndex(stage(_combine, width)).partitionBy(width, as_int)
    results: RDD[tuple[Key, Result]] = pieces.mapPartitionsWithIndex(stage(_finish))
    # PySpark notes the broadcasts that a pickle names only until it next wraps a function.
    _ = results._jrdd
    return results


def _check(rdd: object) -> None:
    if not is_sparks(rdd):
        raise TypeError(f"an RDD or a DataFrame is needed, not {type(rdd).__name__}")


def _itself(value: object) -> Iterator[object]:
    yield value


def _combine(shipment: bytes, width: int, task: int, records: Iterable[Any]) -> Iterator[_Piece]:
    by_key = unship(shipment)[1]
    pairs = (each if type(each) is tuple and len(each) == 2 else _pair(each) for each in records)
    for turn, combined in enumerate(_bounded(by_key, pairs)):
        for bucket, state in spread(combined.state, width).items():
            pickled = pickle_outcome(Outcome(holding(by_key, state), [], 0))
            yield bucket or 0, (task, turn, pickled)


def _bounded(
    by_key: Aggregation[Any, Any, Any], pairs: Iterator[tuple[Any, Any]]
) -> Iterator[Accumulator[Any, Any]]:
    combined, held = by_key.accumulator(), 0
    for first in pairs:
        combined.add_all(chain([first], islice(pairs, _STEP - 1)))
        held += _STEP
        if held >= MOST_RECORDS or len(combined.state) >= MOST_KEYS:
            yield combined
            combined, held = by_key.accumulator(), 0
    yield combined


def _pair(record: Any) -> tuple[Any, Any]:
    if not isinstance(record, tuple | list) or len(record) != 2:
        raise TypeError(f"reduce_by_key takes (key, value) pairs, not {record!r:.80}")
    return tuple(record)


def _finish(shipment: bytes, _: int, pieces: Iterator[_Piece]) -> Iterator[tuple[Any, Any]]:
    by_key = unship(shipment)[1]
    total = by_key.accumulator()
    for _partition, (*_turn, data) in pieces if by_key.commutative else sorted(pieces):
        merge_into(total, pickling.loads(data).accumulator)
    results: dict[Any, Any] = total.result()
    return iter(results.items())
