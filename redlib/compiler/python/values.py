"""What a Python expression stands for while it is compiled.

Most stand for an IR expression. The others exist only in the compiler, and cost nothing at run
time: a tuple is its items, a generator is the code that runs it, and a function is inlined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

from redlib.compiler.ir import types
from redlib.compiler.ir.nodes import Const, Expr
from redlib.compiler.ir.types import BOOL, FLOAT, INT, NONE, TEXT, Origins, Scalar, Tuple, Type


class UnsupportedError(Exception):
    """Says what is outside the subset. It becomes a `CompileError` where its place is known."""


class Static:
    """A value that has no single IR expression."""


Value = Expr | Static


class Labels(tuple[str, ...]):
    """The `_fields` of a tuple that stands for a Spark row, which can be indexed by them too."""


class FieldNames(tuple[str, ...]):
    """The fields of a named tuple or a dataclass, and the class, which has their methods."""

    cls: type

    def __new__(cls, names: Iterable[str], owner: type) -> Self:
        made = super().__new__(cls, names)
        made.cls = owner
        return made

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FieldNames) and self.cls is other.cls

    def __hash__(self) -> int:
        return id(self.cls)


def field_names(cls: type) -> tuple[str, ...] | None:
    """For the class of a tuple."""
    names = getattr(cls, "_fields", None)
    return names if names is None or isinstance(names, Labels) else FieldNames(names, cls)


@dataclass(frozen=True)
class Items(Static):
    """A tuple that has not been built, or with `origins` a dict display with constant keys."""

    values: tuple[Value, ...]
    names: tuple[Any, ...] | None = None
    origins: Origins = frozenset()


@dataclass(frozen=True)
class Entry(Static):
    """A dict display of one entry, for as long as it is only yielded."""

    key: Value
    value: Value
    origins: Origins


@dataclass(frozen=True)
class Mixed(Static):
    """An int or a float, as a float and a flag. Adding a float to it is one addition."""

    value: Expr
    is_int: Expr


@dataclass(frozen=True)
class Span(Static):
    """A `range`."""

    start: Expr
    step: Expr
    length: Expr


@dataclass(frozen=True)
class TableView(Static):
    """A dict's `keys()`, `values()` or `items()`."""

    table: Expr
    part: str


@dataclass(frozen=True)
class Consumer:
    """What takes the items of a loop, and whether it would do the same for any order of them."""

    take: Callable[[Value], object]
    any_order: bool = False


@dataclass(eq=False)
class Lazy(Static):
    """An iterator. Its loop is written out where it is consumed."""

    run: Callable[[Consumer], object]
    token: Any
    """A variable's key, bound for as long as the iterator is unused."""


@dataclass(eq=False)
class Known(Static):
    """An object that the mapper captured and that is no data: a function, a module, a pattern."""

    value: Any
    name: str = "value"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Known) and self.value is other.value


@dataclass(frozen=True)
class Method(Static):
    receiver: Value
    name: str
    function: object = None
    """Given for a method that is written in Python."""


@dataclass(frozen=True)
class Unusable(Static):
    """What a variable holds where no one type fits it. Only reading it is an error."""

    reason: str


_SCALARS: dict[type, Type] = {bool: BOOL, int: INT, float: FLOAT, str: TEXT, type(None): NONE}


def const(value: object) -> Const:
    if type(value) not in _SCALARS:
        raise UnsupportedError(f"{type(value).__name__} values are not compiled")
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise UnsupportedError("this int needs more than 64 bits; for 'no limit', use math.inf")
    if isinstance(value, str) and not is_utf8(value):
        raise UnsupportedError("text with a lone surrogate is not compiled")
    return Const(value, _SCALARS[type(value)])


NO_VALUE, ZERO = Const(None, NONE), Const(0, INT)
"""`None` and `0`, which so many parameters default to."""


def is_utf8(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def type_of(value: Value) -> Type | None:
    """The type that a value has once it is stored, if it can be."""
    match value:
        case Expr():
            return value.type
        case Mixed():
            return Scalar("number", flavour(value))
        case Items():
            items = tuple(filter(None, map(type_of, value.values)))
            if len(items) == len(value.values):
                return Tuple(items, value.names, value.origins)
    return None


def labels_of(value: Value) -> tuple[str, ...]:
    """The names of the columns, if this is a Spark row."""
    names = getattr(type_of(value), "names", None)
    return names if isinstance(names, Labels) else ()


def flavour(value: Value) -> types.Flavour:
    expr = value.value if isinstance(value, Mixed) else value
    return expr.type.numpy if isinstance(expr, Expr) and isinstance(expr.type, Scalar) else ""


def kind_of(value: Value) -> str:
    """As `types.kind`, with a name for each static value too."""
    match value:
        case Expr():
            return types.kind(value.type)
        case Mixed():
            return "number"
        case Items():
            return "dict" if value.origins else "tuple"
        case Entry():
            return "dict"
        case Span():
            return "range"
        case TableView():
            return f"dict_{value.part}"
        case Lazy():
            return "iterator"
    return "object"


def describe(value: Value) -> str:
    """A value's type, for a message."""
    if isinstance(value, Known):
        return type(value.value).__name__
    return str(type_of(value) or kind_of(value).replace("object", "function"))
