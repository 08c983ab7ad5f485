"""The types of the IR. A value of any of them fits in 64 bits."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

Origins = frozenset[Hashable]
"""The places where a container may have been made. Only the front end reads these."""

OUTSIDE = "outside"
"""The origin of records and captured values, which a mapper may not change."""

Flavour = Literal["", "wide", "maybe", "narrow"]
"""Whether a number is NumPy's: no, an int64 or float64, perhaps one of those, or a smaller type."""


class Type:
    """Each subclass prints as Python would name it."""


@dataclass(frozen=True)
class Scalar(Type):
    name: str
    numpy: Flavour = ""

    def __str__(self) -> str:
        return _PYTHON_NAMES.get(self.name, self.name)


_PYTHON_NAMES = {
    "text": "str",
    "none": "None",
    "number": "int | float",
    "decimal": "Decimal",
    "truth": "an 'and' or 'or' of unlike types",
}


INT = Scalar("int")
FLOAT = Scalar("float")
NUMBER = Scalar("number")
"""An int or a float, told apart at run time."""
BOOL = Scalar("bool")
TEXT = Scalar("text")
DECIMAL = Scalar("decimal")
DATE = Scalar("date")
DATETIME = Scalar("datetime")
TIMEDELTA = Scalar("timedelta")
BYTES = Scalar("bytes")
NONE = Scalar("none")
NOTHING = Scalar("nothing")
"""The type of no value, such as an item of a list that stays empty."""
REGEX = Scalar("regex")
CASES = Scalar("cases")
TRANSLATION = Scalar("translation")
TRUTH = Scalar("truth")
"""All that is kept of a value that has no one type, such as `text and text[0] == "#"`."""


@dataclass(frozen=True)
class Optional(Type):
    item: Type

    def __str__(self) -> str:
        return f"{self.item} | None"


@dataclass(frozen=True)
class Tuple(Type):
    """A fixed number of items. With `origins`, it stands for a dict display keyed by `names`."""

    items: tuple[Type, ...]
    names: tuple[Any, ...] | None = None
    origins: Origins = frozenset()

    def __str__(self) -> str:
        return "dict" if self.origins else f"tuple[{', '.join(map(str, self.items))}]"


@dataclass(frozen=True)
class Instance(Type):
    """Of a dataclass. It is stored as the tuple of its fields."""

    cls: type
    fields: Tuple

    def __str__(self) -> str:
        return self.cls.__name__


@dataclass(frozen=True)
class Row(Type):
    """A list in a record whose items are unlike, so that it can only be taken apart."""

    items: tuple[Type, ...]

    def __str__(self) -> str:
        return f"list[{' | '.join(dict.fromkeys(map(str, self.items)))}]"


@dataclass(frozen=True)
class Sequence(Type):
    """Any number of items. One that is not `mutable` never changes."""

    item: Type
    kind: Literal["list", "tuple", "array"] = "list"
    mutable: bool = False
    origins: Origins = frozenset()

    def __str__(self) -> str:
        return f"{self.kind}[{self.item}{', ...' if self.kind == 'tuple' else ''}]"


@dataclass(frozen=True)
class Table(Type):
    """A dict, or with no `value` a set. `default` marks a variant: `Counter`, `frozenset`, or a
    `defaultdict`'s factory."""

    key: Type
    value: Type | None = None
    default: type | None = None
    origins: Origins = frozenset()

    def __str__(self) -> str:
        return f"set[{self.key}]" if self.value is None else f"dict[{self.key}, {self.value}]"


@dataclass(frozen=True)
class Match(Type):
    """The groups of a regular expression's match, the whole match first."""

    groups: int
    names: tuple[tuple[str, int], ...]

    def __str__(self) -> str:
        return "re.Match"


@dataclass(eq=False)
class Fields(Type):
    """A mapping in a record. It gains a field whenever the front end sees a new name read."""

    examples: list[Any]
    path: tuple[Hashable, ...]
    types: dict[str, Type] = field(default_factory=dict)
    may_lack: set[str] = field(default_factory=set)

    def __str__(self) -> str:
        return "dict"


def kind(type: Type) -> str:
    """The family of a type: a scalar's name, "tuple", "list", "array", "set", "dict", ..."""
    match type:
        case Scalar():
            return type.name
        case Sequence():
            return type.kind
        case Tuple():
            return "dict" if type.origins else "tuple"
        case Table():
            return "set" if type.value is None else "dict"
        case Fields():
            return "dict"
    return type.__class__.__name__.lower()


def optional(type: Type) -> Type:
    if type == NOTHING:
        return NONE
    return type if type == NONE or isinstance(type, Optional) else Optional(type)


def without_none(type: Type) -> Type:
    return type.item if isinstance(type, Optional) else NOTHING if type == NONE else type


def bare(type: Type) -> Type:
    """A type without what only the front end minds. Types that agree in this are stored alike."""
    match type:
        case Scalar():
            return Scalar(type.name) if type.numpy else type
        case Optional():
            return Optional(bare(type.item))
        case Tuple():
            return Tuple(tuple(map(bare, type.items)))
        case Sequence():
            return Sequence(bare(type.item), type.kind, type.mutable)
        case Table():
            return Table(bare(type.key), type.value and bare(type.value))
    return type


def parts(type: Type) -> tuple[Type, ...]:
    """The types directly inside a type."""
    match type:
        case Optional() | Sequence():
            return (type.item,)
        case Tuple() | Row():
            return type.items
        case Table():
            return (type.key,) if type.value is None else (type.key, type.value)
    return ()


def join(first: Type, second: Type) -> Type | None:
    """The narrowest type that holds the values of both, if there is one."""
    if first == second or second == NOTHING:
        return first
    if first == NOTHING:
        return second
    if TRUTH in (first, second):
        return TRUTH if BOOL in (first, second) else None
    if any(type == NONE or isinstance(type, Optional) for type in (first, second)):
        item = join(without_none(first), without_none(second))
        return item and optional(item)
    if isinstance(first, Scalar) and isinstance(second, Scalar):
        return _join_scalars(first, second)
    if kind(first) != kind(second):
        return None
    joined = _join_containers(first, second)
    # What comes from outside is already laid out, and cannot be made wider.
    fixed = (t for t in (first, second) if isinstance(t, Sequence | Table) and OUTSIDE in t.origins)
    return joined if joined and all(bare(type) == bare(joined) for type in fixed) else None


def join_all(types: Iterable[Type | None]) -> Type | None:
    joined: Type | None = NOTHING
    for type in types:
        joined = joined and type and join(joined, type)
    return joined


def _join_scalars(first: Scalar, second: Scalar) -> Scalar | None:
    flavours = {first.numpy, second.numpy}
    numpy: Flavour = (
        first.numpy if len(flavours) == 1 else "narrow" if "narrow" in flavours else "maybe"
    )
    if first.name == second.name:
        return Scalar(first.name, numpy)
    numeric = {first.name, second.name} <= {"int", "float", "number"}
    return Scalar("number", numpy) if numeric else None


def _join_containers(first: Type, second: Type) -> Type | None:
    match first, second:
        case Tuple() as a, Tuple() as b if len(a.items) == len(b.items):
            items = tuple(filter(None, map(join, a.items, b.items)))
            names = a.names if a.names == b.names else None
            if len(items) < len(a.items) or (a.origins and names is None):
                return None
            return Tuple(items, names, a.origins | b.origins)
        case Tuple() | Sequence() as a, Tuple() | Sequence() as b if kind(a) != "dict":
            item = join_all((*parts(a), *parts(b)))
            mutable = any(isinstance(side, Sequence) and side.mutable for side in (a, b))
            like = a if isinstance(a, Sequence) else Sequence(NOTHING, "tuple")
            return item and replace(like, item=item, mutable=mutable, origins=a.origins | b.origins)
        case (Fields() as fields, Table() as table) | (Table() as table, Fields() as fields):
            # The `{}` of `record.get(name, {})`.
            return fields if table.key == NOTHING and not table.default else None
        case Table() as a, Table() as b if a.default == b.default:
            key = join(a.key, b.key)
            value = a.value and b.value and join(a.value, b.value)
            if key and (value or a.value is None):
                return Table(key, value, a.default, a.origins | b.origins)
    return None


def layout(type: Type) -> Any:
    """A type as the plain data that Java's `redlib.runtime.Layout` reads."""
    match type:
        case Scalar():
            return "int" if type == TIMEDELTA else type.name
        case Fields():
            return ["fields", *(_field_layout(type, name) for name in type.types)]
        case Tuple():
            name = "tuple"
        case Sequence():
            name = "mutable" if type.mutable else type.kind.replace("tuple", "sequence")
        case _:
            name = kind(type)
    return [name, *map(layout, parts(type))]


def _field_layout(fields: Fields, name: str) -> list[Any]:
    inner = layout(fields.types[name])
    return [name, ["missing", inner] if name in fields.may_lack else inner]
