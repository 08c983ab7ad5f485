"""A job as a chain of RDDs: a map stage, then a shuffle by key or a tree of merges."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from redlib.engines.cluster.plan import bucket_count
from redlib.engines.cluster.tasks import Span, Task, Tasks
from redlib.engines.cluster.workers import Order
from redlib.engines.shipping import pickling
from redlib.engines.shipping.shipment import ship
from redlib.engines.spark import task
from redlib.engines.spark.code import shipped_code
from redlib.engines.spark.session import Context, is_local
from redlib.engines.spark.sources import Distributed
from redlib.jvm.kernel import plan_bytes
from redlib.reductions import codec
from redlib.sources import files

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.engines.cluster.plan import Plan
    from redlib.engines.cluster.tasks import Spool
    from redlib.engines.spark.engine import Spark

FAN_IN = 32
"""The most states that one task merges, for a reduction that has no keys to shuffle by."""
_PIECE_BYTES = 1 << 20


class Stages:
    """Builds on a `redlib.spark.Driver`. Nothing runs until that is given the last stage."""

    def __init__(
        self, context: Context, driver: Any, run: Run, plan: Plan, spool: Spool, engine: Spark
    ) -> None:
        self._context, self._driver, self._spool = context, driver, spool
        self._run, self._plan, self._partitions = run, plan, engine.partitions
        self._shared = engine.shared_files or is_local(context)

    def build(self, tasks: Tasks | Distributed) -> Any:
        """The `JavaRDD` of the blocks for `gather`."""
        shipped_code(self._context).send_class_path(self._plan.class_path)
        buckets = bucket_count(len(tasks.all) if isinstance(tasks, Tasks) else tasks.size())
        self._driver.begin(self._context._jsc, self._plan.for_java(buckets))
        if self._plan.program is None:
            pairs = self._map_python(tasks, Order.of(self._run, buckets))
        else:
            pairs = self._map_java(tasks)
        width = max(1, pairs.getNumPartitions())
        if self._plan.keyed:
            return self._merge(pairs, self._partitions or width, 0, last=True)
        while width > FAN_IN:
            width = -(-width // FAN_IN)
            pairs = self._driver.shuffle(self._merge(pairs, width, FAN_IN, last=False))
        return self._merge(pairs, 1, FAN_IN, last=True)

    def _map_java(self, tasks: Tasks | Distributed) -> Any:
        program = self._plan.program
        assert program is not None
        place = codec.dumps(self._put(plan_bytes(program, self._run.reduction)))
        if isinstance(tasks, Distributed):
            self._offer([])
            return self._driver.mapRecords(place, codec.dumps(program.layout), tasks.java_rdd)
        places: list[Any] = []
        read: set[str] = set()
        for chunks in tasks.chunks(program.layout, lambda file: (file, 0), str(self._spool.path)):
            places.append(self._put(codec.dumps(chunks)))
            read.update(chunk[1] for chunk in chunks if chunk)
        self._offer([file for file in tasks.files() if file.location in read])
        return self._driver.mapChunks(place, codec.dumps(places))

    def _map_python(self, tasks: Tasks | Distributed, order: Order) -> Any:
        stage: Any
        if isinstance(tasks, Distributed):
            self._offer([])
            stage, records = task.map_partition, tasks.rdd
        else:
            places = [self._put(codec.dumps(self._feed(each))) for each in tasks.all]
            self._offer(tasks.files())
            stage, records = task.map_fed, self._for_python(self._driver.feed(codec.dumps(places)))
        return self._driver.shuffle(self._in_python(records, partial(stage, order)))

    def _merge(self, pairs: Any, partitions: int, fan_in: int, *, last: bool) -> Any:
        blocks = self._driver.merge(pairs, partitions, fan_in)
        if self._plan.spec is not None:
            return blocks
        # Any mapper will do. Shipping just here also tells PySpark of the broadcasts in use.
        stage = partial(task.merge, ship(len, self._run.reduction), last)
        return self._in_python(self._for_python(blocks), stage)

    def _feed(self, work: Task) -> list[list[Any]]:
        """The ranges of bytes that `task.map_fed` expects."""
        deliveries, ranges = [], []
        for file in work.files:
            if not (self._shared and files.is_local(file.location)):
                start, end = work.extents.get(file, (0, file.size or 0))
                pieces = range(start, end, _PIECE_BYTES)
                deliveries.append(task.Delivery(file.location, start, len(pieces)))
                ranges += [[file.location, at, min(_PIECE_BYTES, end - at)] for at in pieces]
        return [self._put(pickling.dumps(deliveries)), *ranges, *map(self._place, work.splits)]

    def _offer(self, read: list[files.File]) -> None:
        """Make these files and the spool, which is now whole, readable by tasks."""
        local = {file.location: file.size for file in read if files.is_local(file.location)}
        carried = {} if self._shared else dict(local)
        if not is_local(self._context):
            carried[str(self._spool.path)] = self._spool.path.stat().st_size
        uses_urls = len(local) < len(read) or self._plan.drafts is not None
        self._driver.offer(codec.dumps([*map(list, carried.items())]), uses_urls)

    def _put(self, data: bytes) -> list[Any]:
        return self._place(self._spool.put(data))

    def _place(self, span: Span) -> list[Any]:
        return [str(self._spool.path), *span]

    def _for_python(self, java_rdd: Any) -> Any:
        from pyspark import RDD
        from pyspark.serializers import NoOpSerializer

        return RDD(java_rdd, self._context, NoOpSerializer())

    def _in_python(self, rdd: Any, stage: Any) -> Any:
        code, reported = shipped_code(self._context), partial(task.reported, stage)
        portable = code.portable(reported, self._run.mapper, self._plan.class_path)
        messages = rdd.mapPartitionsWithIndex(portable)
        messages._bypass_serializer = True  # As for PySpark's own shuffles: Java gets the bytes.
        return messages._jrdd
