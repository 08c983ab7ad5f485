"""Java's reductions as Python objects."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from redlib.jvm.runtime import java_class
from redlib.reductions import codec
from redlib.reductions.base import BuiltIn
from redlib.reductions.errors import WrongKindError, no_values, wrong_kind

_Path = str | os.PathLike[str]

COPIES: dict[str, str] = {}
"""In a cluster's task: where the copy of each of the caller's jars and folders is."""


@dataclass(frozen=True)
class _State:
    """A Java `Accumulator`, which pickles as its saved form."""

    reduction: JavaReduction
    accumulator: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return self.reduction.load, (self.reduction.save(self),)


class JavaReduction(BuiltIn[Any, _State, Any]):
    """A reduction written in Java, which nests and runs wherever a Python one does.

    `spec` names built-ins and classes listed in `META-INF/services/redlib.Reduction` or
    `redlib.Aggregation`, on the JVM's class path or in the jars and folders of `class_path`.

    >>> JavaReduction("MapUnion(LongSum())").reduce_all([{"a": 1}, {"a": 2}])
    {'a': 3}
    """

    takes_collections = True

    spec: str
    class_path: tuple[str, ...]
    """The jars and folders that another JVM needs for this reduction."""

    _java: Any

    def __init__(self, spec: str, class_path: _Path | Iterable[_Path] = ()) -> None:
        if not isinstance(spec, str):
            raise TypeError(f"a spec is a string, not {spec!r}")
        entries = [class_path] if isinstance(class_path, str | os.PathLike) else class_path
        entries = [COPIES.get(os.fspath(entry), entry) for entry in entries]
        paths = [str(Path(entry).resolve(strict=True)) for entry in entries]
        bridge = java_class("redlib.PythonBridge")
        bridge.search(_jpype_loader())
        if paths:
            self._call(bridge.search, java_class("java.lang.String[]")(paths))
        java = self._call(java_class("redlib.Reductions").parseWide, spec)
        self._set(
            _java=java,
            spec=str(java),
            class_path=tuple(dict.fromkeys([*paths, *map(str, bridge.locations(spec))])),
            commutative=bool(java.commutative()),
            closed=bool(bridge.isClosed(java)),
        )

    def start(self) -> _State:
        return _State(self, self._call(self._java.accumulator))

    def check(self, state: _State, value: Any) -> None:
        self._call(_bridge().check, state.accumulator, self._encoded(value))

    def add(self, state: _State, value: Any) -> _State:
        self._call(_bridge().add, state.accumulator, self._encoded(value))
        return state

    def merge(self, first: _State, second: _State) -> _State:
        self._call(first.accumulator.merge, second.accumulator)
        return first

    def finish(self, state: _State) -> Any:
        return codec.loads(bytes(self._call(_bridge().nestedResult, state.accumulator)))

    def finish_outermost(self, state: _State) -> Any:
        return codec.loads(bytes(self._call(_bridge().result, state.accumulator)))

    def save(self, state: _State) -> Any:
        return codec.loads(bytes(self._call(_bridge().save, state.accumulator)))

    def load(self, form: Any) -> _State:
        return _State(self, self._call(_bridge().load, self._java, codec.dumps(form)))

    def _encoded(self, value: Any) -> bytes:
        try:
            return codec.dumps(value)
        except TypeError as error:
            raise wrong_kind(self, "values that cross to Java", value) from error

    def _call(self, method: Callable[..., Any], *arguments: Any) -> Any:
        """Call Java, and raise what a Python reduction would."""
        throwable = java_class("java.lang.Throwable")  # This also attaches the thread.
        try:
            return method(*arguments)
        except throwable as error:
            raise self._translated(error) from error

    def _translated(self, error: Any) -> Exception:
        if isinstance(error, java_class("redlib.EmptyException")):
            return no_values(self)
        message = str(error.getMessage() or error.getClass().getName())
        if isinstance(error, java_class("redlib.WrongValueException")):
            return WrongKindError(message)
        if isinstance(error, java_class("java.lang.ClassCastException")):
            return WrongKindError(f"{self!r} was given a value of the wrong kind: {message}")
        if isinstance(error, java_class("java.lang.IllegalArgumentException")):
            return ValueError(message)
        if isinstance(error, java_class("java.lang.ArithmeticException")):
            return ArithmeticError(message)
        return RuntimeError(str(error))

    def _arguments(self) -> Iterable[tuple[str, Any]]:
        return (("", self.spec),)

    def __repr__(self) -> str:
        # Engines give the repr to Java's parser.
        return self.spec

    def __reduce__(self) -> tuple[Any, ...]:
        originals = {copy: original for original, copy in COPIES.items()}
        return JavaReduction, (self.spec, [originals.get(path, path) for path in self.class_path])


def _bridge() -> Any:
    return java_class("redlib.PythonBridge")


def _jpype_loader() -> Any:
    """The loader that holds what `jpype.addClassPath` added after the JVM started."""
    return java_class("org.jpype.JPypeContext").getInstance().getClassLoader()
