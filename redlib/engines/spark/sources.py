"""An RDD or a DataFrame as the source of a job. Each partition is a map task."""

from __future__ import annotations

import marshal
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from redlib.engines.cluster.tasks import Replay
from redlib.engines.errors import EngineError
from redlib.engines.spark.session import context_of
from redlib.sources.base import Batch, Layout, Source, Split
from redlib.sources.iterables import draw

_BATCH = 4096
_EXAMPLES = {
    **dict.fromkeys(["tinyint", "smallint", "int", "bigint"], 1),
    **dict.fromkeys(["float", "double"], 1.0),
    "boolean": True,
    "string": "text",
}
"""By the types of column that `redlib.spark.Records` writes."""


class PartitionPlace(NamedTuple):
    partition: int
    number: int

    @property
    def path(self) -> None:
        return None

    def __str__(self) -> str:
        return f"partition {self.partition}, index {self.number}"


class Partition:
    """In a worker: the one split of a task."""

    size = 1

    def __init__(self, index: int, records: Iterable[Any]) -> None:
        self._index, self._records = index, iter(records)

    def read(self) -> Iterator[Batch[Any]]:
        start = 0
        while records := draw(self._records, _BATCH):
            yield _batch(records, self._index, start)
            start += len(records)

    def chunks(self, layout: Layout) -> Iterator[Batch[Any]]:
        return self.read()


class Distributed(Source[Any]):
    """Records that Spark holds. Their types come from its metadata, so nothing runs to see them."""

    unit = "partitions"

    def __init__(self, data: Any) -> None:
        self.context = context_of(data)
        self._data = data
        self._columns = list(data.schema) if hasattr(data, "schema") else None
        if getattr(data, "isStreaming", False):
            raise EngineError("a streaming DataFrame has no end; run the job in its foreachBatch")

    @property
    def rdd(self) -> Any:
        """The records, for Python workers."""
        return self._data if self._columns is None else self._data.rdd

    @cached_property
    def java_rdd(self) -> Any:
        """The records, for a compiled mapper."""
        return self._data._jrdd if self._columns is None else self._data._jdf.toDF().javaRDD()

    @property
    def is_text(self) -> bool:
        """The JVM holds the lines of `textFile` as strings, and any other RDD as pickles."""
        return self._columns is None and getattr(self.rdd._jrdd_deserializer, "use_unicode", False)

    def obstacle(self) -> str | None:
        """What keeps a compiled mapper from reading these records, if anything."""
        if self._columns is None and not self.is_text:
            return "this RDD holds Python objects, which only Python can read"
        for column in self._columns or ():
            if (kind := column.dataType.simpleString()) not in _EXAMPLES:
                return f"column {column.name!r} is {kind}; select only text, numbers and booleans"
        return None

    def examples(self) -> Sequence[Any]:
        from redlib.compiler.python.values import Labels

        if self._columns is None:
            return ["text"]
        row = type("Row", (tuple,), {"_fields": Labels(column.name for column in self._columns)})
        full = [_EXAMPLES[column.dataType.simpleString()] for column in self._columns]
        bare = (None if c.nullable else v for c, v in zip(self._columns, full, strict=True))
        return [row(full), row(bare)]

    def size(self) -> int:
        return int(self.java_rdd.getNumPartitions())

    def splits(self, size: int | None = None) -> Iterator[Split[Any]]:
        raise EngineError("only Spark can read an RDD or a DataFrame")

    def replayer(self, index: int, layout: Layout) -> Replay:
        return partial(self._replay, index)

    def check_unchanged(self) -> None:
        """That is Spark's concern."""

    def _replay(
        self, partition: int, handed_back: Iterable[tuple[int, int, bytes]]
    ) -> Iterator[Batch[Any]]:
        from pyspark.sql import Row

        row = None if self._columns is None else Row(*(column.name for column in self._columns))
        for _, position, data in handed_back:
            value = marshal.loads(data)
            yield _batch([value if row is None else row(*value)], partition, position)


def _batch(records: list[Any], partition: int, start: int) -> Batch[Any]:
    return Batch(records, lambda index: PartitionPlace(partition, start + index))
