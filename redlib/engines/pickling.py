"""Pickles for what passes between the caller and its workers: splits, accumulators, errors."""

from __future__ import annotations

import io
import pickle
from typing import Any
from weakref import WeakSet

import cloudpickle

_own_classes: WeakSet[type] = WeakSet()
"""Classes that this process has pickled, so that what comes back under their name is a copy."""


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Takes lambdas, and classes defined in a script or a notebook."""

    def reducer_override(self, obj: Any) -> Any:
        reduced = super().reducer_override(obj)
        if isinstance(obj, type) and reduced is not NotImplemented:
            _own_classes.add(obj)
        return reduced


class _Unpickler(pickle.Unpickler):
    """Leaves this process's own classes alone.

    cloudpickle gives a class that returns from a worker its old identity, but overwrites its
    methods with copies, whose globals would then never change again.
    """

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        if module.startswith("cloudpickle") and name == "_class_setstate":
            return lambda kind, state: kind if kind in _own_classes else found(kind, state)
        return found


def dumps(value: object) -> bytes:
    buffer = io.BytesIO()
    Pickler(buffer).dump(value)
    return buffer.getvalue()


def loads(data: bytes) -> Any:
    return _Unpickler(io.BytesIO(data)).load()
