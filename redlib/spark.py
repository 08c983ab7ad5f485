"""RedLib's reductions in existing Spark code."""

from __future__ import annotations

import math
from collections.abc import Iterator
from datetime import date, time, timedelta
from enum import Enum
from functools import partial
from numbers import Number
from operator import index as as_int
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import UUID

from redlib.engines.cluster.plan import class_path_of
from redlib.engines.cluster.workers import MOST_KEYS, MOST_RECORDS, open_job
from redlib.engines.fold import merge_into
from redlib.engines.pool.worker import Outcome, pickle_outcome
from redlib.engines.shipping import pickling
from redlib.engines.shipping.shipment import ship
from redlib.engines.spark.engine import check_partitions
from redlib.engines.spark.outfit import outfit_of
from redlib.engines.spark.sources import Distributed, Partition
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

_Piece = tuple[int, tuple[int, int, bytes]]
"""The partition that some keys go to; the task and the turn that they are from, and a pickle."""

_HASHED_ALIKE = (str, bytes, Number, date, time, timedelta, UUID, Enum)
"""These have one hash in all workers, since Spark gives them all one PYTHONHASHSEED."""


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
    width = check_partitions(partitions) or max(1, pairs.getNumPartitions())
    by_key = MapUnion(as_aggregation(reduction))
    outfit = outfit_of(pairs.context)

    def stage(function: Any, *arguments: Any) -> Any:
        bound = partial(function, ship(len, by_key), *arguments)
        return outfit.portable(bound, reduction, class_path_of(by_key))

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


def _combine(shipment: bytes, width: int, task: int, pairs: Iterator[Any]) -> Iterator[_Piece]:
    by_key = open_job(shipment)[1]
    for turn, combined in enumerate(_bounded(by_key, Partition(task, pairs))):
        buckets: dict[int, dict[Any, Any]] = {}
        for key, state in combined.state.items():
            buckets.setdefault(_stable_hash(key) % width, {})[key] = state
        for partition, combined.state in buckets.items():
            yield partition, (task, turn, pickle_outcome(Outcome(combined, [], 0)))


def _bounded(
    by_key: Aggregation[Any, Any, Any], partition: Partition
) -> Iterator[Accumulator[Any, Any]]:
    combined, held = by_key.accumulator(), 0
    for batch in partition.read():
        combined.add_all(map(_pair, batch.records))
        held += len(batch.records)
        if held >= MOST_RECORDS or len(combined.state) >= MOST_KEYS:
            yield combined
            combined, held = by_key.accumulator(), 0
    yield combined


def _pair(record: Any) -> tuple[Any, Any]:
    if not isinstance(record, tuple | list) or len(record) != 2:
        raise TypeError(f"reduce_by_key takes (key, value) pairs, not {record!r:.80}")
    return tuple(record)


def _finish(shipment: bytes, _: int, pieces: Iterator[_Piece]) -> Iterator[tuple[Any, Any]]:
    by_key = open_job(shipment)[1]
    total = by_key.accumulator()
    for _partition, (*_turn, data) in pieces if by_key.commutative else sorted(pieces):
        merge_into(total, pickling.loads(data).accumulator)
    results: dict[Any, Any] = total.result()
    return iter(results.items())


def _stable_hash(key: Any) -> int:
    """The same for equal keys, in every process.

    Python's own `hash` of a NaN, of `None` or of a class is an address. Any other object's may
    take in one of those, so all such keys go to one partition.
    """
    if type(key) is str or type(key) is int:
        return hash(key)
    if isinstance(key, tuple):
        return hash(tuple(map(_stable_hash, key)))
    if isinstance(key, frozenset):
        return sum(map(_stable_hash, key))
    return hash(key) if isinstance(key, _HASHED_ALIKE) and key is not math.nan else 0
