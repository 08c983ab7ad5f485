"""Python's reductions as Java objects."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from redlib.jvm.runtime import java_class
from redlib.reductions import (
    Aggregation,
    Each,
    EmptyError,
    MapIntersection,
    MapUnion,
    Reduction,
    SkipNone,
    Together,
    as_aggregation,
    codec,
)
from redlib.reductions.base import BuiltIn


def mirror(reduction: Aggregation[Any, Any, Any] | Reduction[Any], *, wide: bool = False) -> Any:
    """The Java object for a reduction, for use on Java collections and Java thread pools.

    Built-ins become their Java classes, which narrow results as their names say unless `wide`
    asks for Python's numbers. A reduction written in Python becomes a proxy that calls back.

    >>> from redlib import LongSum
    >>> mirror(LongSum()).reduceAll(java_class("java.util.List").of(1, 2, 3))
    6
    """
    own = as_aggregation(reduction)
    if own.portable:
        parser = java_class("redlib.Reductions")
        return parser.parseWide(repr(own)) if wide else parser.parse(repr(own))
    if isinstance(own, MapUnion | MapIntersection | SkipNone):
        return java_class(f"redlib.{type(own).__name__}")(mirror(own.inner, wide=wide))
    if isinstance(own, Each):
        return java_class("redlib.Each")(*(mirror(part, wide=wide) for part in own.parts))
    if isinstance(own, Together):
        parts = java_class("java.util.LinkedHashMap")()
        for name, part in own.parts.items():
            parts.put(name, mirror(part, wide=wide))
        return java_class("redlib.Together")(parts)
    return _proxy(own)


def _proxy(reduction: BuiltIn[Any, Any, Any]) -> Any:
    import jpype

    interface = java_class("redlib.PythonBridge$Callbacks")
    callbacks = jpype.JProxy(interface, inst=_Callbacks(reduction))
    return java_class("redlib.PythonBridge").wrap(
        callbacks, repr(reduction), reduction.commutative, reduction.closed
    )


@dataclass(eq=False)
class _Cell:
    """A state that stays in Python while Java holds on to it."""

    state: Any

    def for_java(self) -> Any:
        import jpype

        # With `convert`, Java's reference comes back to a callback as this object.
        return jpype.JProxy("java.io.Serializable", inst=self, convert=True)


class _Callbacks:
    """Implements `PythonBridge.Callbacks`."""

    def __init__(self, reduction: BuiltIn[Any, Any, Any]) -> None:
        self._reduction = reduction

    def start(self) -> Any:
        return _Cell(self._reduction.start()).for_java()

    def add(self, cell: _Cell, value: Any) -> None:
        cell.state = self._reduction.add(cell.state, codec.loads(bytes(value)))

    def merge(self, first: _Cell, second: _Cell) -> None:
        first.state = self._reduction.merge(first.state, second.state)

    def finish(self, cell: _Cell) -> bytes | None:
        try:
            return codec.dumps(self._reduction.finish(cell.state))
        except EmptyError:
            return None

    def save(self, cell: _Cell) -> bytes:
        return codec.dumps(self._reduction.save(cell.state))

    def load(self, saved: Any) -> Any:
        return _Cell(self._reduction.load(codec.loads(bytes(saved)))).for_java()
