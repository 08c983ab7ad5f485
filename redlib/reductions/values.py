"""How the caller's values are read: as plain scalars, as keys, as copies and as equals."""

from __future__ import annotations

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from copy import deepcopy
from datetime import date, datetime
from decimal import Decimal
from operator import is_
from typing import Any, Final, cast


class _Missing:
    def __repr__(self) -> str:
        return "<no value>"


MISSING: Final[Any] = _Missing()

# Types whose values are keys as they stand.
PLAIN_KEYS: Final = frozenset({str, int, bytes, bool, type(None), date, datetime})
IMMUTABLE: Final = PLAIN_KEYS | {float, Decimal, frozenset}
# Types of map whose entries are read as a dict's are.
DICTS: Final = frozenset({dict, Counter, defaultdict})


def plain(value: Any) -> Any:
    """The Python scalar that a NumPy scalar stands for; any other value as it is."""
    kind = type(value)
    if kind in IMMUTABLE or not issubclass(kind, getattr(sys.modules.get("numpy"), "generic", ())):
        return value
    if value.dtype.kind == "f":
        return float(value)
    return value.item() if value.dtype.kind in "biuSU" else value


def is_nan(value: object) -> bool:
    """Whether `value` is a float or decimal NaN."""
    if isinstance(value, float):
        return value != value
    return isinstance(value, Decimal) and value.is_nan()


def as_key(key: Any) -> Any:
    """The key that `key` groups under.

    Containers match by identity before equality, so one shared NaN makes all NaNs one key.
    """
    if type(key) in PLAIN_KEYS:
        return key
    if type(key) is float:
        return key if key == key else math.nan
    if isinstance(key, (tuple, frozenset)):
        if PLAIN_KEYS.issuperset(map(type, key)):
            return key
        items = [as_key(item) for item in key]
        if all(map(is_, items, key)):
            return key
        return tuple(items) if isinstance(key, tuple) else frozenset(items)
    key = plain(key)
    return math.nan if is_nan(key) else key


def loaded_key(form: Any) -> Any:
    """The key that a saved form stands for: the codec cannot tell where a key belongs."""
    if type(form) in PLAIN_KEYS:
        return form
    if type(form) in (tuple, list):
        return tuple(map(loaded_key, form))
    if type(form) in (set, frozenset):
        return frozenset(map(loaded_key, form))
    return as_key(form)


def is_collection(value: object) -> bool:
    """Whether `value` is a collection of items, which text and maps are not."""
    return (
        isinstance(value, Collection)
        and not isinstance(value, str | bytes | bytearray | memoryview | Mapping)
        and getattr(value, "ndim", 1) != 0
    )


def copied(value: Any) -> Any:
    """A copy that shares nothing mutable with `value`."""
    kind = type(value)
    if kind in IMMUTABLE:
        return value
    if kind is tuple:
        return value if IMMUTABLE.issuperset(map(type, value)) else tuple(map(copied, value))
    if kind is list:
        return value.copy() if IMMUTABLE.issuperset(map(type, value)) else list(map(copied, value))
    if kind is set:
        return value.copy()
    if kind is dict:
        # The shallow copy is one step, so another thread may go on changing the original.
        return {key: copied(item) for key, item in value.copy().items()}
    return deepcopy(plain(value))


def same(first: Any, second: Any, tolerance: float = 0.0) -> bool:
    """Whether two values are equal, with NaN matching NaN at any depth.

    Floats may differ by the relative `tolerance`. Objects with no `__eq__` compare by their fields.
    """
    first, second = plain(first), plain(second)
    if first is second or (is_nan(first) and is_nan(second)):
        return True
    if isinstance(first, float) and isinstance(second, float):
        return math.isclose(first, second, rel_tol=tolerance)
    if isinstance(first, Mapping) and isinstance(second, Mapping):
        ours, theirs = ({as_key(k): v for k, v in dict(side).items()} for side in (first, second))
        return ours.keys() == theirs.keys() and all(
            same(item, theirs[key], tolerance) for key, item in ours.items()
        )
    if isinstance(first, set | frozenset) and isinstance(second, set | frozenset):
        return set(map(as_key, set(first))) == set(map(as_key, set(second)))
    if any(isinstance(first, kind) and isinstance(second, kind) for kind in (list, tuple)):
        return len(first) == len(second) and all(
            same(ours, theirs, tolerance) for ours, theirs in zip(first, second, strict=False)
        )
    if hasattr(first, "tolist") and hasattr(second, "tolist"):
        return same(first.tolist(), second.tolist(), tolerance)
    if type(first) is type(second) and cast(Any, type(first)).__eq__ is object.__eq__:
        fields = first.__getstate__()
        return fields is not None and same(fields, second.__getstate__(), tolerance)
    return bool(first == second)
