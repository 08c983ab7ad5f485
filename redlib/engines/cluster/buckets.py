"""States on their way through a shuffle, as the parts that `redlib.cluster.Shuffle` describes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import TYPE_CHECKING, Any
from uuid import UUID
from zlib import crc32

from redlib.engines.cluster.plan import is_keyed
from redlib.engines.errors import NotPortableError, describe
from redlib.engines.fold import merge_into
from redlib.engines.pool.worker import Outcome, pickle_outcome
from redlib.engines.shipping import pickling
from redlib.jvm.values import returns_unchanged
from redlib.reductions import codec

if TYPE_CHECKING:
    from redlib.engines.cluster.messages import Message
    from redlib.reductions import Accumulator, Aggregation

_SAVED, _PICKLED = b"\0", b"\1"
_HASHES_OF_VALUE = {kind.__hash__ for kind in (int, float, complex, Decimal, Fraction, UUID)}
"""These depend on the value alone. That of another library's number may take in a name."""


def stable_hash(key: Any) -> int | None:
    """The same for equal keys in every process, or None if the key's class does not allow that.

    Python's own hash of text is salted, and that of `None`, a NaN or a class is an address.
    """
    own_hash: object = type(key).__hash__
    if own_hash is str.__hash__:
        return crc32(key.encode("utf-8", "surrogatepass"))
    if own_hash is tuple.__hash__ or own_hash is frozenset.__hash__:
        hashes = tuple(map(stable_hash, key))
        if None in hashes:
            return None
        return hash(hashes if isinstance(key, tuple) else frozenset(hashes))
    if own_hash in _HASHES_OF_VALUE:
        return hash((key,)) if key == key else 0  # The tuple scatters multiples of a round number.
    if own_hash is bytes.__hash__:
        return crc32(key)
    if isinstance(key, datetime):
        with suppress(OverflowError, ValueError):
            return hash((*key.replace(fold=0).utctimetuple()[:6], key.microsecond))
    elif isinstance(key, date):
        return hash((key.toordinal(),))
    elif isinstance(key, timedelta):
        return hash((key.days, key.seconds, key.microseconds))
    if own_hash is Enum.__hash__:
        return stable_hash(key.name)
    return 0 if key is None else None


def spread(states: dict[Any, Any], count: int) -> dict[int | None, dict[Any, Any]]:
    """The entries by bucket, from 0. Those whose keys have no stable hash are under None."""
    buckets: dict[int | None, dict[Any, Any]] = defaultdict(dict)
    for key, state in states.items():
        hashed = stable_hash(key)
        buckets[hashed and hashed % count][key] = state
    return buckets


def part_messages(accumulator: Accumulator[Any, Any], buckets: int) -> Iterator[Message]:
    """An accumulator, for `Shuffle.take`. Keys that have no bucket go to the caller."""
    reduction = accumulator.reduction
    states = spread(accumulator.state, buckets) if is_keyed(reduction) else {0: accumulator.state}
    for bucket, state in states.items():
        held = holding(reduction, state)
        if bucket is None:
            yield "outcome", pickle_outcome(Outcome(held, [], 0))
        else:
            yield "part", (bucket + 1).to_bytes(4) + _part(held)


def merge_parts(
    reduction: Aggregation[Any, Any, Any], blocks: Iterable[Message]
) -> Iterator[Message | Accumulator[Any, Any]]:
    """A `Merger`'s blocks, with accumulators of whole buckets in place of its "parts"."""
    total = reduction.accumulator()
    for kind, block in blocks:
        if kind != "parts":
            yield kind, block
            continue
        ends_bucket, parts = codec.loads(block)
        for part in parts:
            form = (codec.loads if part.startswith(_SAVED) else pickling.loads)(part[1:])
            merge_into(total, holding(reduction, reduction.isolated().load(form)))
        if ends_bucket:
            yield total
            total = reduction.accumulator()


def holding(reduction: Aggregation[Any, Any, Any], state: Any) -> Accumulator[Any, Any]:
    accumulator = reduction.accumulator()
    accumulator.state = state
    return accumulator


def _part(accumulator: Accumulator[Any, Any]) -> bytes:
    own = accumulator.reduction.isolated()
    form = own.save(accumulator.state)
    with suppress(TypeError, ValueError, RecursionError):
        if own.portable and returns_unchanged(form):
            return _SAVED + codec.dumps(form)
    pickler = pickling.Pickler()
    try:
        data = pickler.dumps(form)
    except Exception as error:
        message = f"a value cannot be sent back from a worker ({describe(error)})"
        raise NotPortableError(message) from error
    if pickler.unequal_copies():
        pickle_outcome(Outcome(accumulator, [], 0))  # Refuses members that would not group.
    return _PICKLED + data
