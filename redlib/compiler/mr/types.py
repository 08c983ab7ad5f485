"""The language's types, and the Python values that stand for them.

A custom type is a tuple and a vector is a list. As in any job started from Python, a type's width
never changes a value: every integer type is `int`, and every real type is `float`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Basic:
    name: str
    zero: Any

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Vector:
    item: Type

    def __str__(self) -> str:
        return f"vector<{self.item}>"


@dataclass(eq=False)
class Struct:
    name: str
    fields: dict[str, Type] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.name


Type = Basic | Vector | Struct

INTEGER = Basic("int", 0)
REAL = Basic("double", 0.0)
STRING = Basic("string", "")
BOOLEAN = Basic("boolean", False)
VOID = Basic("void", None)
NUMBERS = (INTEGER, REAL, BOOLEAN)

_INTEGERS = ("short", "int", "long", "longlong", "byte", "int32_t", "int64_t")
BASIC: dict[str, Basic] = {
    **{sign + name: INTEGER for name in _INTEGERS for sign in ("", "u")},
    **dict.fromkeys(("integer", "unsigned", "size_t"), INTEGER),
    **{sign + name: REAL for name in ("float", "double", "longdouble") for sign in ("", "u")},
    **dict.fromkeys(("string", "text"), STRING),
    **dict.fromkeys(("boolean", "bool"), BOOLEAN),
    "void": VOID,
}


def parts(type: Type) -> list[Type]:
    if isinstance(type, Struct):
        return list(type.fields.values())
    return [type.item] if isinstance(type, Vector) else []


def within(type: Type) -> Iterator[Type]:
    """A type and all those inside it."""
    yield type
    for part in parts(type):
        yield from within(part)


def has_vector(type: Type) -> bool:
    return any(isinstance(part, Vector) for part in within(type))


def leaves(type: Type) -> list[Type]:
    """The basic values and the vectors of a custom type, in order."""
    if isinstance(type, Struct):
        return [leaf for part in parts(type) for leaf in leaves(part)]
    return [type]


def fits_a_line(type: Type) -> bool:
    """Whether fields with spaces between them can spell only one value of a type."""
    vectors = [leaf for leaf in leaves(type) if isinstance(leaf, Vector)]
    return len(vectors) <= 1 and all(isinstance(vector.item, Basic) for vector in vectors)


class _Fixed(tuple[Any, ...]):
    """To the compiler a named tuple without names, whose length is fixed however long."""

    _fields = None


def sample(type: Type, vector: Callable[[Any], Any] = list) -> Any:
    """A value that shows the compiler the whole of a type."""
    if isinstance(type, Basic):
        return type.zero
    items = [sample(part, vector) for part in parts(type)]
    return vector(items) if isinstance(type, Vector) else _Fixed(items)


def shape(type: Type) -> Any:
    """A type as plain data, in the terms of `redlib.runtime.Layout`."""
    if isinstance(type, Basic):
        return {INTEGER: "int", REAL: "float", STRING: "text", BOOLEAN: "bool"}[type]
    return ["list" if isinstance(type, Vector) else "tuple", *map(shape, parts(type))]
