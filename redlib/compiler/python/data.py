"""The types of Python data: of the example records, and of the values that a mapper captures."""

from __future__ import annotations

import marshal
import sys
from collections import Counter, OrderedDict
from collections.abc import Collection, Hashable, Iterable, Mapping
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from itertools import chain
from types import MappingProxyType
from typing import Any

from redlib.compiler.ir.nodes import Captured
from redlib.compiler.ir.types import (
    BOOL,
    DATE,
    DATETIME,
    DECIMAL,
    FLOAT,
    INT,
    NONE,
    NOTHING,
    OUTSIDE,
    TEXT,
    TIMEDELTA,
    Fields,
    Optional,
    Row,
    Scalar,
    Sequence,
    Table,
    Tuple,
    Type,
    join_all,
    kind,
    optional,
    parts,
)
from redlib.compiler.python.values import UnsupportedError, field_names, is_utf8

MAX_DEPTH = 32
LONGEST_TUPLE = 16
"""A longer one, if its items are alike, has a type that says nothing of its length."""
NAIVE = -128
"""The zone of a naive time, as in `redlib.runtime.Times`."""

_SCALARS: dict[type, Type] = {str: TEXT, int: INT, float: FLOAT, bool: BOOL, type(None): NONE}
_TIMES: dict[type, Type] = {date: DATE, datetime: DATETIME, timedelta: TIMEDELTA}
_FAMILIES: dict[type, str] = {
    **dict.fromkeys([dict, OrderedDict, MappingProxyType], "dict"),
    list: "list",
    set: "set",
    frozenset: "set",
    Counter: "counter",
}
_OUTSIDE = frozenset([OUTSIDE])
_Path = tuple[Hashable, ...]


def record_type(examples: Collection[Any], tables: set[Hashable], path: _Path = ()) -> Type:
    """The type of most of the examples. Any record that does not fit it goes to Python."""
    return _Records(tables).infer(examples, path)


def captured_type(value: object) -> Type:
    return _Captured().infer([value], ())


class _Captured:
    def infer(self, values: Collection[Any], path: _Path) -> Type:
        if len(path) > MAX_DEPTH:
            raise UnsupportedError(f"data nested more than {MAX_DEPTH} deep is not compiled")
        classes = set(map(type, values))
        if len(classes) <= 1:
            return self._of_class(classes.pop(), values, path) if classes else NOTHING
        groups = {cls: [value for value in values if type(value) is cls] for cls in classes}
        return self._mixture(groups, path)

    def _mixture(self, groups: dict[type, list[Any]], path: _Path) -> Type:
        joined = join_all(self._of_class(cls, group, path) for cls, group in groups.items())
        if joined is None:
            names = " and ".join(sorted(cls.__name__ for cls in groups))
            raise UnsupportedError(f"it mixes {names}")
        if kind(joined) == "number" and any(abs(n) >= 2**50 for n in groups.get(int, ())):
            raise UnsupportedError("it mixes floats with very large ints")
        return joined

    def _of_class(self, cls: type, values: Collection[Any], path: _Path) -> Type:
        if cls in _SCALARS or cls is Decimal:
            _check_range(cls, values)
            return _SCALARS.get(cls, DECIMAL)
        if cls in _TIMES:
            for value in values:
                _packed_time(value)
            return _TIMES[cls]
        if cls.__module__ == "numpy":
            return _numpy_type(values)
        match _FAMILIES.get(cls):
            case "set":
                return Table(self._keys(values, path), origins=_OUTSIDE)
            case "dict" | "counter":
                return self._table(values, path, Counter if cls is Counter else None)
        return self._sequence(cls, values, path)

    def _sequence(self, cls: type, values: Collection[Any], path: _Path) -> Type:
        if cls is not list and cls is not tuple and not is_named_tuple(cls):
            raise UnsupportedError(f"{cls.__name__} values are not compiled")
        lengths = set(map(len, values))
        if cls is not list and len(lengths) == 1:
            short = max(lengths) <= LONGEST_TUPLE or cls is not tuple
            if short or len(set(map(type, chain.from_iterable(values))) - {int, float}) > 1:
                return Tuple(self._columns(values, path), field_names(cls))
        item = self.infer(list(chain.from_iterable(values)), (*path, ...))
        return Sequence(item, "list" if cls is list else "tuple", origins=_OUTSIDE)

    def _columns(self, rows: Collection[Any], path: _Path) -> tuple[Type, ...]:
        columns = enumerate(zip(*rows, strict=True))
        return tuple(self.infer(column, (*path, at)) for at, column in columns)

    def _table(self, values: Collection[Any], path: _Path, default: type | None = None) -> Type:
        items = self.infer([item for table in values for item in table.values()], (*path, ...))
        return Table(self._keys(values, path), items, default, _OUTSIDE)

    def _keys(self, tables: Collection[Any], path: _Path) -> Type:
        keys = list(chain.from_iterable(tables))
        type = self.infer(keys, (*path, None))
        check_hashable(type)
        if type != TEXT and type != INT and any(map(_has_nan, keys)):
            raise UnsupportedError("it has NaN as a key")
        return type


class _Records(_Captured):
    def __init__(self, tables: set[Hashable]) -> None:
        self._tables = tables

    def _mixture(self, groups: dict[type, list[Any]], path: _Path) -> Type:
        if path[-1:] == (...,) and self._are_unlike(groups):
            names = " and ".join(sorted(cls.__name__ for cls in groups))
            raise UnsupportedError(f"one container mixes {names}")
        has_none = groups.pop(type(None), None)
        usual = max(groups, key=lambda cls: (len(groups[cls]), cls.__name__))
        if usual in (int, float) and {int, float} <= groups.keys():
            item: Type = Scalar("number")
        else:
            item = self._of_class(usual, groups[usual], path)
        return optional(item) if has_none else item

    def _of_class(self, cls: type, values: Collection[Any], path: _Path) -> Type:
        if cls in _SCALARS:
            return _SCALARS[cls]
        if issubclass(cls, Mapping):
            return self._table(values, path) if path in self._tables else Fields([*values], path)
        are_rows = cls is list and all(self._are_unlike(map(type, row)) for row in values)
        if are_rows and len(set(map(len, values))) == 1:
            return Row(self._columns(values, path))
        return self._sequence(cls, values, path)

    def _are_unlike(self, classes: Iterable[type]) -> bool:
        return len({float if cls is int else cls for cls in classes} - {type(None)}) > 1


def is_named_tuple(cls: object) -> bool:
    """Whether a class is a named tuple that changes nothing about how it is made or read."""
    if not (isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")):
        return False
    special = {name for name in vars(cls) if callable(vars(cls)[name]) and name.startswith("__")}
    usual = {"__new__", "__repr__", "__getnewargs__", "__replace__", "__annotate_func__"}
    return cls.__bases__ == (tuple,) and special <= usual


def check_hashable(type: Type) -> None:
    if kind(type) in ("list", "set", "dict", "array", "match", "row", "instance"):
        raise UnsupportedError(f"{type} cannot be a key in compiled code; use a tuple")
    for part in parts(type):
        check_hashable(part)


def _has_nan(key: object) -> bool:
    return any(map(_has_nan, key)) if isinstance(key, tuple) else key != key


def _check_range(cls: type, values: Collection[Any]) -> None:
    if cls is int and not -(2**63) < min(values) <= max(values) < 2**63:
        raise UnsupportedError("it has an int of more than 64 bits")
    if cls is str and not is_utf8("".join(values)):
        raise UnsupportedError("it has text with a lone surrogate")
    if cls is Decimal:
        for value in values:
            _decimal_parts(value)


def _decimal_parts(value: Decimal) -> tuple[int, int]:
    negative, digits, exponent = value.as_tuple()
    fits = isinstance(exponent, int) and -18 <= exponent <= 0 and len(digits) <= 16
    if not fits or (negative and not value):
        raise UnsupportedError(f"{value!r} is not a plain decimal of up to 16 digits")
    return (-1 if negative else 1) * int("".join(map(str, digits))), -int(exponent)


def zone_code(zone: object) -> int:
    """An offset from UTC in quarters of an hour."""
    quarter = timedelta(minutes=15)
    if not isinstance(zone, timezone) or zone.utcoffset(None) % quarter:
        raise UnsupportedError("a compiled time zone is a datetime.timezone, with a usual offset")
    return zone.utcoffset(None) // quarter


def _packed_time(value: date | timedelta) -> int:
    if isinstance(value, timedelta):
        packed = value // timedelta.resolution
    else:
        moment = value if isinstance(value, datetime) else datetime(*value.timetuple()[:3])
        zone = NAIVE if moment.tzinfo is None else zone_code(moment.tzinfo)
        if moment.fold:
            raise UnsupportedError("it has a time with a fold")
        packed = _packed_time(moment.replace(tzinfo=None) - datetime(1970, 1, 1)) << 8 | zone & 0xFF
    if abs(packed) >= 2**63:
        raise UnsupportedError(f"{value} lies outside the years 829 to 3110")
    return packed


def _numpy_type(values: Collection[Any]) -> Type:
    numpy = sys.modules["numpy"]
    forms = {(getattr(value, "dtype", None), getattr(value, "ndim", 0)) for value in values}
    dtype, dimensions = forms.pop()
    if forms or dtype is None or dtype.kind not in "biuf" or dtype.itemsize > 8:
        raise UnsupportedError("NumPy values are compiled if they are bools, ints or floats")
    if not dimensions and not all(isinstance(value, numpy.generic) for value in values):
        raise UnsupportedError("an array of no dimensions is not compiled; use its item()")
    if dtype == numpy.uint64 and any((value >> numpy.uint64(63)).any() for value in values):
        raise UnsupportedError("it has an int of more than 63 bits")
    wide = dtype.kind == "b" or (dtype.kind != "u" and dtype.itemsize == 8)
    name = {"b": "bool", "f": "float"}.get(dtype.kind, "int")
    type: Type = Scalar(name, "wide" if wide else "narrow")
    for _ in range(dimensions):
        type = Sequence(type, "array", origins=_OUTSIDE)
    return type


def encode(captured: Iterable[Captured]) -> bytes:
    """The bytes that `redlib.runtime.Unmarshal.constants` reads."""
    return marshal.dumps(tuple(_plain(each.value, each.type) for each in captured), 2)


def _plain(value: Any, type: Type) -> Any:
    match type:
        case _ if value is None:
            return None
        case Optional():
            return _plain(value, type.item)
        case Tuple():
            return tuple(map(_plain, value, type.items))
        case Sequence(kind="array"):
            cells = value.astype("<f8" if value.dtype.kind == "f" else "<i8")
            return value.shape, cells.tobytes()
        case Sequence():
            items = _all_plain(value, type.item)
            return items if type.kind == "list" else tuple(items)
        case Table(value=Type() as item):
            return dict(
                zip(_all_plain(value, type.key), _all_plain(value.values(), item), strict=True)
            )
        case Table():
            return _all_plain(value, type.key)
    if isinstance(value, Decimal):
        return _decimal_parts(value)
    if isinstance(value, date | timedelta):
        return _packed_time(value)
    return value.item() if hasattr(value, "dtype") else value


def _all_plain(values: Iterable[Any], type: Type) -> list[Any]:
    return list(values) if type in _SCALARS.values() else [_plain(value, type) for value in values]
