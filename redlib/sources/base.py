"""What a source is: splits of plain data, read in Python as batches or in Java as chunks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

Record = TypeVar("Record")

Layout = str | Sequence[Any]
"""The shape in which compiled code expects a record; see `redlib.runtime.Layout` in Java."""


class SourceError(ValueError):
    """Input that cannot be read any further. The message names the file and the cause."""


class Place(Protocol):
    """Where a record is. Cheap to make and to pickle: lines are counted only when asked for."""

    @property
    def path(self) -> str | None: ...

    @property
    def number(self) -> int:
        """The line or page, from 1, or the index, from 0."""

    def __str__(self) -> str:
        """For a message: `weather.txt, line 12` or `index 3`."""


class Batch(NamedTuple, Generic[Record]):
    """Consecutive records, and the place of the one at each index."""

    records: list[Record]
    place: Callable[[int], Place]


class BadRecord(NamedTuple):
    """A record that could not be read. Reading goes on after it."""

    error: Exception
    place: Place


class Chunk(NamedTuple, Generic[Record]):
    """Whole records for a Java reader: bytes `start` to `end` of a file or of a buffer."""

    reader: Sequence[Any]
    """The reader's name and options, as `redlib.kernel.Reader.of` takes them."""
    data: str | bytes | memoryview
    start: int
    end: int
    replay: Callable[[int, bytes], Iterator[Batch[Record] | BadRecord]]
    """Reads in Python what Java handed back, given its position in `data` and its bytes."""
    check: Callable[[], None] = lambda: None
    """Call it once Java has read the chunk: it raises if the file is no longer the same."""


class Split(Protocol[Record]):
    """A run of whole records. Picklable, and readable by itself in any process."""

    @property
    def size(self) -> int:
        """Its share of the source's `size`."""

    def read(self) -> Iterator[Batch[Record] | BadRecord]:
        """The records in order, in batches of bounded size."""

    def chunks(self, layout: Layout) -> Iterator[Chunk[Record] | Batch[Record] | BadRecord]:
        """The same records for Java. Those that Java cannot be given come as batches."""


class Source(ABC, Generic[Record]):
    """The input of a job, as of one run."""

    unit: str
    """What `size` counts: "B", "records" or "pages"."""

    one_shot: bool = False
    """Whether reading uses it up, as with a generator or a pipe: call `splits` only once."""

    java_reads: bool = False
    """Whether Java parses the input by itself, so that Python's speed does not limit it."""

    def for_run(self) -> "Source[Record]":
        """This source as it is now. A source of files lists them here, once for a run."""
        return self

    @abstractmethod
    def size(self) -> int | None:
        """How much there is to read, if that is known."""

    @abstractmethod
    def splits(self, size: int | None = None) -> Iterator[Split[Record]]:
        """Cut the input, lazily and in order, into splits of about `size` units."""

    def cluster_splits(self, size: int | None = None) -> Iterator[Split[Record]]:
        """Like `splits`, but they name the data wherever they can, and do not carry it."""
        return self.splits(size)

    @abstractmethod
    def examples(self) -> Sequence[Record]:
        """A few records that show the compiler their type. Consumes nothing."""

    def __iter__(self) -> Iterator[Record]:
        """The records, for a look at what a mapper will get. A bad one raises `SourceError`."""
        for split in self.for_run().splits():
            for item in split.read():
                if isinstance(item, BadRecord):
                    raise SourceError(f"{item.place}: {item.error}") from item.error
                yield from item.records


def check_split_size(size: int | None) -> int | None:
    return check_positive("split_size", size)


def check_positive(name: str, value: int | None) -> int | None:
    """An option's value as a plain int, if it was given."""
    if value is not None and (not hasattr(value, "__index__") or value < 1):
        raise ValueError(f"{name} must be a positive integer or None, not {value!r}")
    return None if value is None else int(value)
