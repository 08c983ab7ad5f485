"""Which parts of a job run as Java on a cluster, and which as Python."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from redlib.engines.base import Explanation
from redlib.reductions import MapUnion, codec

if TYPE_CHECKING:
    from redlib.compiler import Program
    from redlib.engines.base import Run
    from redlib.reductions import Aggregation


class Plan(NamedTuple):
    program: Program | None
    """The compiled mapper."""
    obstacle: str | None
    """Otherwise, why it runs as Python."""
    spec: str | None
    """The reduction, if Java can run it."""
    keyed: bool
    """Whether the work is shuffled by key. If not, there is the one key `None`."""
    ordered: bool
    class_path: tuple[str, ...]
    """The jars and folders of the reductions that the user wrote in Java."""
    as_lines: bool = False
    """Whether Java finishes keys as the lines of `job.write`, and not as a pickle."""
    drafts: str | None = None
    """The folder in which reduce tasks write those lines, instead of sending them to the caller."""

    def for_java(self, buckets: int) -> bytes:
        """What `redlib.cluster.JobPlan` opens."""
        # A tree of merges finds a state's branch by its task, which only an ordered shuffle notes.
        ordered = self.ordered or not self.keyed
        merging = {"spec": self.spec, "keyed": self.keyed, "ordered": ordered, "buckets": buckets}
        return codec.dumps(merging | {"as lines": self.as_lines, "drafts": self.drafts})

    def in_python(self, obstacle: str) -> Plan:
        return self._replace(program=None, obstacle=obstacle)

    def explain(self, engine: str, where: str, unkeyed: str = "in one task") -> Explanation:
        language = "Python" if self.spec is None else "Java"
        shuffle = "by key" if self.keyed else unkeyed
        order = ", in input order" if self.ordered else ""
        return Explanation(
            engine,
            f"it was asked for; it runs on {where}, and reduces in {language} {shuffle}{order}",
            java_source=None if self.program is None else self.program.source,
            compile_error=self.obstacle,
        )


def choose_plan(run: Run, obstacle: str | None = None) -> Plan:
    """The plan that leaves the most to Java, unless the engine knows an obstacle. Starts no JVM."""
    from redlib.engines.compiled import compile_run

    reduction = run.reduction.isolated()
    spec = repr(reduction) if reduction.portable else None
    class_path = class_path_of(reduction)
    plan = Plan(None, None, spec, is_keyed(reduction), not reduction.commutative, class_path)
    program = obstacle or compile_run(run, "cluster")
    if isinstance(program, str | Exception):
        return plan.in_python(str(program))
    return plan._replace(program=program)


def bucket_count(maps: int) -> int:
    """A reduce task holds a bucket at a time, which is a small share of what a map task reads."""
    return max(256, 16 * maps)


def is_keyed(reduction: Aggregation[Any, Any, Any]) -> bool:
    return isinstance(reduction.isolated(), MapUnion)


def class_path_of(reduction: Aggregation[Any, Any, Any]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_class_path(reduction)))


def _class_path(reduction: Any) -> Iterator[str]:
    yield from getattr(reduction, "class_path", ())
    parts = getattr(reduction, "parts", ())
    for part in parts.values() if hasattr(parts, "values") else parts:
        yield from _class_path(part)
    if hasattr(reduction, "inner"):
        yield from _class_path(reduction.inner)
