"""Values that cross between a program and its caller: globals going in, and results coming out."""

from __future__ import annotations

import operator
import re
from collections import namedtuple
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from numbers import Real
from typing import Any

from redlib.compiler.mr.library import truth
from redlib.compiler.mr.types import (
    BOOLEAN,
    INTEGER,
    REAL,
    STRING,
    Basic,
    Struct,
    Type,
    Vector,
    fits_a_line,
    leaves,
    parts,
)

_PARSERS: dict[Type, Any] = {INTEGER: int, REAL: float, STRING: str, BOOLEAN: truth}


def checked(value: Any, type: Type) -> Any:
    """A copy of a Python value in a program's own form. Text is read as `from_text` reads it."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str):
        return from_text(value, type)
    if (
        isinstance(type, Struct)
        and isinstance(value, Mapping)
        and value.keys() == type.fields.keys()
    ):
        value = [value[name] for name in type.fields]
    if isinstance(value, Iterable) and not isinstance(value, Mapping | bytes):
        items = list(value)
        if isinstance(type, Vector):
            return [checked(item, type.item) for item in items]
        if isinstance(type, Struct) and len(items) == len(type.fields):
            return tuple(map(checked, items, parts(type)))
    elif type == INTEGER and hasattr(value, "__index__"):
        return int(operator.index(value))
    elif type == REAL and isinstance(value, Real):
        return float(value)
    elif type == BOOLEAN and value in (True, False):
        return bool(value)
    raise ValueError(f"{value!r:.60} is not of type {type}")


def from_text(text: str, type: Type) -> Any:
    """Fields with spaces between them. A vector of more than plain values has an item a line.

    A semicolon also ends a line. Where there are no strings, commas and brackets count as spaces.
    """
    if type == STRING:
        return text
    if isinstance(type, Vector) and not isinstance(type.item, Basic):
        lines = filter(str.strip, re.split("[\n\r;]", text))
        return [from_text(line, type.item) for line in lines]
    if not fits_a_line(type):
        raise ValueError(f"a line cannot hold {type}, which has more than one vector")
    types = leaves(type)
    if not any(STRING in (leaf, *parts(leaf)) for leaf in types):
        text = re.sub(r"[][,;]", " ", text)
    fields = text.split()
    spare = len(fields) - sum(isinstance(leaf, Basic) for leaf in types)
    if spare < 0 or (spare and all(isinstance(leaf, Basic) for leaf in types)):
        raise ValueError(f"{text.strip()!r:.60} has the wrong number of fields for {type}")
    return _take(iter(fields), type, spare)


def _take(fields: Iterator[str], type: Type, spare: int) -> Any:
    if isinstance(type, Struct):
        return tuple([_take(fields, part, spare) for part in parts(type)])
    if isinstance(type, Vector):
        return [_take(fields, type.item, spare) for _ in range(spare)]
    field = next(fields)
    try:
        return _PARSERS[type](field)
    except ValueError:
        raise ValueError(f"{field!r:.60} is not of type {type}") from None


def named(value: Any, type: Type) -> Any:
    """A result in which each value of a custom type is a named tuple."""
    if isinstance(type, Basic):
        return value
    if isinstance(type, Vector):
        return [named(item, type.item) for item in value]
    return _named_tuple(type.name, tuple(type.fields), tuple(map(named, value, parts(type))))


def _named_tuple(name: str, fields: tuple[str, ...], items: tuple[Any, ...]) -> Any:
    return _class(name, fields)(*items)


@cache
def _class(name: str, fields: tuple[str, ...]) -> Any:
    cls: Any = namedtuple("Value", fields, rename=True)  # type: ignore[misc]
    cls.__name__ = cls.__qualname__ = name
    # No module holds the class, so a pickle says how to make it.
    cls.__reduce__ = lambda self: (_named_tuple, (name, fields, tuple(self)))  # type: ignore
    return cls
