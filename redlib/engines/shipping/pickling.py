"""Pickles for what passes between the caller and its workers: splits, accumulators, errors."""

from __future__ import annotations

import io
import marshal
import pickle
import sys
from collections.abc import Callable
from enum import Enum
from functools import partial
from types import CodeType
from typing import Any
from weakref import WeakSet

import cloudpickle

_sent_classes: WeakSet[type] = WeakSet()
_received_classes: WeakSet[type] = WeakSet()


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Takes lambdas, and classes defined in a script or a notebook."""

    def __init__(self) -> None:
        self._buffer = io.BytesIO()
        super().__init__(self._buffer)
        self._kinds: set[type] = set()

    def dumps(self, value: object) -> bytes:
        self.dump(value)
        return self._buffer.getvalue()

    def unequal_copies(self) -> set[type]:
        """The classes of the objects pickled so far that no copy is equal to."""
        return set(filter(compares_by_identity, self._kinds))

    def reducer_override(self, obj: Any) -> Any:
        self._kinds.add(type(obj))
        if isinstance(obj, CodeType):
            # cloudpickle drops the file's name, and so the source lines of a traceback.
            return marshal.loads, (marshal.dumps(obj),)
        reduced = super().reducer_override(obj)
        if isinstance(obj, type) and reduced is not NotImplemented:
            _sent_classes.add(obj)
        return reduced


class _Unpickler(pickle.Unpickler):
    """Leaves this process's own classes alone.

    cloudpickle gives a class that returns from a worker its old identity, but overwrites its
    methods with copies, whose globals would then never change again.
    """

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        if module.startswith("cloudpickle") and name == "_class_setstate":
            return partial(_fill_unless_own, found)
        return found


def _fill_unless_own(fill: Callable[[type, Any], object], kind: type, state: Any) -> None:
    if kind in _received_classes or kind not in _sent_classes:
        _received_classes.add(kind)
        fill(kind, state)


def compares_by_identity(kind: type) -> bool:
    """Whether instances are equal only to themselves, and yet are pickled as copies."""
    library = kind.__module__.partition(".")[0]
    if library == "redlib" or (library in sys.stdlib_module_names and kind is not object):
        return False
    return kind.__eq__ is object.__eq__ and not issubclass(kind, Enum | type)  # type: ignore[comparison-overlap]


def dumps(value: object) -> bytes:
    return Pickler().dumps(value)


def loads(data: bytes) -> Any:
    return _Unpickler(io.BytesIO(data)).load()
