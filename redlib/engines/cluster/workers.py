"""What Python does in a cluster's tasks: mapping splits, and merging what Java cannot."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, timezone
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING, Any, BinaryIO

from redlib.engines.cluster.plan import is_keyed
from redlib.engines.errors import Failure, NotPortableError, describe
from redlib.engines.fold import Folder, Mapper, merge_failure
from redlib.engines.pool.worker import Outcome, pickle_outcome
from redlib.engines.shipping import pickling
from redlib.engines.shipping.mutation import Watch
from redlib.engines.shipping.shipment import unship
from redlib.reductions import codec
from redlib.reductions.values import loaded_key
from redlib.sources.base import Batch

if TYPE_CHECKING:
    from redlib.reductions import Accumulator, Aggregation
    from redlib.sources.base import Split
    from redlib.sources.files import File

Message = tuple[str, bytes]
"""Either "states" or "outcome", and the bytes for that method of `redlib.cluster.Shuffle`."""

MOST_KEYS = 200_000
MOST_RECORDS = 1_000_000
"""A state can grow under few keys, as a set does, so the number of records is capped too."""
_MOST_FAILURES = 1000
_BLOCK_KEYS = 4096
_SCALARS = frozenset({type(None), bool, int, float, str, bytes, date})


class RecordFailed(Exception):
    """Ends a task. The engine must get `failure` to the caller, for `Run.report`."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Mounted:
    """A file that a task gets from its JVM. The caller checks afterwards that it is unchanged."""

    def __init__(self, open: Callable[[File], BinaryIO]) -> None:
        self._open = open

    def list(self, pattern: str) -> Iterable[File]:
        raise NotImplementedError("a task reads only the files that it was given")

    def open(self, file: File) -> BinaryIO:
        return self._open(file)

    def stat(self, file: File) -> File:
        return file


def failure_of(error: BaseException) -> Failure:
    """What to tell the caller of an error that ends a task. It has a place only for a record."""
    return error.failure if isinstance(error, RecordFailed) else Failure(None, error)  # type: ignore[arg-type]


def open_job(shipment: bytes) -> tuple[Mapper, Aggregation[Any, Any, Any]]:
    try:
        return unship(shipment)
    except Exception as error:
        raise NotPortableError(f"a task could not load the job ({describe(error)})") from error


def map_splits(
    mapper: Mapper,
    reduction: Aggregation[Any, Any, Any],
    splits: Iterable[Split[Any]],
    keep_going: bool,
    advance: Callable[[int, int], object] = lambda records, size: None,
) -> Iterator[Message]:
    """Map splits in order, in bounded memory. `advance` is told of records and split sizes done."""
    failures: list[Failure] = []

    def report(failure: Failure) -> None:
        if not keep_going:
            raise RecordFailed(failure)
        failures.append(failure)

    def flush() -> Iterator[Message]:
        taken, folder.accumulator = folder.accumulator, reduction.accumulator()
        yield from state_messages(taken)
        if failures:
            yield "outcome", pickle_outcome(Outcome(reduction.accumulator(), failures, 0))
            failures.clear()

    keyed, watch = is_keyed(reduction), Watch(mapper)
    folder = Folder(mapper, reduction, report, keep_going)
    held = 0
    for split in splits:
        for item in split.read():
            folder.fold([item])
            count = len(item.records) if isinstance(item, Batch) else 1
            advance(count, 0)
            held += count
            keys = len(folder.accumulator.state) if keyed else 1
            if keys >= MOST_KEYS or held >= MOST_RECORDS or len(failures) >= _MOST_FAILURES:
                yield from flush()
                held = 0
        advance(0, split.size)
    watch.check()
    yield from flush()


def merge_parts(reduction: Aggregation[Any, Any, Any], block: bytes) -> Accumulator[Any, Any]:
    """The values in one of a `Merger`'s "parts" blocks."""
    own: Any = reduction.isolated()
    keyed = is_keyed(own)
    by_key = own.inner if keyed else own
    states: dict[Any, Any] = {}
    for spelled, pickled, form in codec.loads(block):
        key, state = loaded_key(spelled), by_key.load(pickling.loads(form) if pickled else form)
        try:
            states[key] = by_key.merge(states[key], state) if key in states else state
        except Exception as error:
            raise merge_failure(error) from error
    accumulator = reduction.accumulator()
    accumulator.state = states if keyed else states[None]
    return accumulator


def state_messages(accumulator: Accumulator[Any, Any]) -> Iterator[Message]:
    """A state that Java cannot hold crosses as a pickle, and such a key goes to the caller."""
    own: Any = accumulator.reduction.isolated()
    by_key = own.inner if is_keyed(own) else own
    states = accumulator.state if is_keyed(own) else {None: accumulator.state}
    foreign: dict[Any, Any] = {}
    suspicious = False
    remaining = iter(states)
    while keys := list(islice(remaining, _BLOCK_KEYS)):
        forms = [by_key.save(states[key]) for key in keys]
        block = _for_java([keys, forms]) if own.portable else None
        if block is None:
            columns: list[list[Any]] = [[], [], [], []]
            plain_keys = _for_java(keys) is not None
            for key, form in zip(keys, forms, strict=True):
                if not plain_keys and _for_java(key) is None:
                    foreign[key] = states[key]
                elif own.portable and _for_java(form) is not None:
                    columns[0].append(key)
                    columns[1].append(form)
                else:
                    pickler = pickling.Pickler()
                    columns[2].append(key)
                    columns[3].append(_pickled(pickler, form))
                    suspicious = suspicious or bool(pickler.unequal_copies())
            block = codec.dumps(columns)
        yield "states", block
    if suspicious:
        pickle_outcome(Outcome(accumulator, [], 0))  # Refuses members that would not group.
    if foreign:
        accumulator.state = foreign
        yield "outcome", pickle_outcome(Outcome(accumulator, [], 0))


def _for_java(value: Any) -> bytes | None:
    try:
        return codec.dumps(value) if _is_plain(value) else None
    except (TypeError, ValueError, RecursionError):
        return None


def _is_plain(value: Any) -> bool:
    """Whether Java would give the value back as it is, and not a named tuple as a tuple, say."""
    kind = type(value)
    if kind is dict:
        return _is_plain(list(value)) and _is_plain(list(value.values()))
    if kind in (list, tuple, set, frozenset):
        return _SCALARS.issuperset(map(type, value)) or all(map(_is_plain, value))
    if kind is datetime:
        return value.tzinfo is None or type(value.tzinfo) is timezone
    return kind in _SCALARS or (kind is Decimal and value.is_finite())


def _pickled(pickler: pickling.Pickler, form: Any) -> bytes:
    try:
        return pickler.dumps(form)
    except Exception as error:
        message = f"a value cannot be sent back from a worker ({describe(error)})"
        raise NotPortableError(message) from error
