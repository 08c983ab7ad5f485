"""Changes the form or the type of a value, and nothing that Python could see."""

from __future__ import annotations

from typing import Any

from redlib.compiler.ir.nodes import Assign, Captured, Const, Expr, If, Var
from redlib.compiler.ir.types import (
    FLOAT,
    NONE,
    OUTSIDE,
    TRUTH,
    Fields,
    Optional,
    Row,
    Scalar,
    Sequence,
    Table,
    Tuple,
    Type,
    bare,
    join_all,
    kind,
)
from redlib.compiler.python.builder import Builder, Restart
from redlib.compiler.python.values import (
    Entry,
    Items,
    Mixed,
    UnsupportedError,
    Value,
    const,
    describe,
    flavour,
    kind_of,
    type_of,
)

_SIMPLE = ("int", "float", "bool", "text")
_LONGEST_DISPLAY = 16


def present(b: Builder, value: Value) -> Value:
    """A value for a use that None would fail."""
    if isinstance(value, Expr) and value.type == NONE:
        b.hand_back()
    if isinstance(value, Expr) and isinstance(value.type, Optional):
        return b.load(b.call("optional.present", value, type=value.type.item))
    return value


def plain(b: Builder, value: Value) -> Value:
    """As `present`, and any mapping is a table."""
    value = present(b, value)
    type = type_of(value)
    if isinstance(type, Fields):
        if any(example.__class__ is not dict for example in type.examples):
            raise UnsupportedError('a compiled mapper reads a row by constant names: row["name"]')
        b.need_table(frozenset([type.path]))
    holder = type if isinstance(type, Tuple) else value
    if isinstance(holder, Tuple | Items | Entry) and holder.origins:
        b.need_table(holder.origins)
    return value


def expect(b: Builder, value: Value, wanted: str) -> Expr:
    """A value as a scalar or container of one kind. A bool will do for an int."""
    value = plain(b, value)
    if wanted == "int" and isinstance(value, Mixed):
        b.call("require", value.is_int)
        return b.call("float.truncate", value.value, type=Scalar("int", flavour(value)))
    if wanted == "int" and isinstance(value, Expr) and kind_of(value) == "bool":
        if flavour(value):
            raise UnsupportedError("a NumPy bool is no int; wrap it in int()")
        return const(int(value.value)) if isinstance(value, Const) else b.call("bool.to_int", value)
    if not isinstance(value, Expr) or kind_of(value) != wanted:
        raise UnsupportedError(f"{wanted.replace('text', 'str')} is needed, not {describe(value)}")
    return value


def constant(value: Value, what: str) -> Any:
    """The Python value of something that is the same for every record."""
    if isinstance(value, Items) and not value.origins:
        return tuple(constant(item, what) for item in value.values)
    if not isinstance(value, Const | Captured):
        raise UnsupportedError(f"{what} must be a constant, or a value that the mapper captured")
    return value.value


def held(b: Builder, value: Value) -> Value:
    """A value that no later assignment changes."""
    match value:
        case Items():
            return Items(tuple(held(b, item) for item in value.values), value.names, value.origins)
        case Mixed():
            return Mixed(b.hold(value.value), b.hold(value.is_int))
    return b.hold(value) if isinstance(value, Expr) else value


def spread(b: Builder, value: Value) -> Items | None:
    """The items of a tuple whose length is fixed."""
    if isinstance(value, Expr) and isinstance(type := value.type, Tuple):
        items = (b.call("seq.at", value, const(at), type=t) for at, t in enumerate(type.items))
        return Items(tuple(map(b.load, items)), type.names, type.origins)
    return value if isinstance(value, Items) else None


def opened(b: Builder, value: Value) -> Value:
    """As `plain`, for a value that is only taken apart: a row will do as well as a tuple."""
    value = plain(b, value)
    if isinstance(value, Expr) and isinstance(value.type, Row):
        return retyped(b, value, Tuple(value.type.items))
    return value


def mixed(b: Builder, value: Value) -> Mixed:
    if isinstance(value, Mixed):
        return value
    assert isinstance(value, Expr)
    if kind_of(value) == "float":
        return Mixed(value, const(False))
    if isinstance(value, Const | Captured) and abs(value.value) > 2**53:
        raise UnsupportedError(f"{value.value} is too large to mix with floats; use math.inf")
    if isinstance(value, Const):
        return Mixed(const(float(value.value)), const(True))
    return Mixed(b.call("int.exact_float", value), const(True))


def common_type(values: tuple[Value, ...] | list[Value]) -> Type:
    type = join_all(map(type_of, values))
    if type is None:
        names = " and ".join(dict.fromkeys(map(describe, values)))
        raise UnsupportedError(
            f"compiled code cannot keep {names} in one container; it keeps numbers, text and "
            "containers of one type, and unlike types in a tuple"
        )
    return type


def require_whole(value: Value) -> None:
    if kind_of(value) == "truth":
        raise UnsupportedError(
            "an 'and' or 'or' of unlike types can only be tested; wrap it in bool(), or write "
            "a if condition else b"
        )


def storable(b: Builder, value: Value) -> Value:
    """A value that is about to go in a container."""
    require_whole(value)
    if isinstance(value, Entry):
        b.need_table(value.origins)
    if isinstance(value, Items):
        return Items(tuple(storable(b, item) for item in value.values), value.names, value.origins)
    return value


def store(b: Builder, value: Value, type: Type | None = None) -> Expr:
    """A value as one expression of a type, which must be its own or a wider one."""
    type = type or common_type([storable(b, value)])
    if isinstance(value, Expr) and (bare(value.type) == bare(type) or type == TRUTH):
        return retyped(b, value, type)
    require_whole(value)
    if isinstance(type, Optional):
        return _store_optional(b, value, type)
    if kind(type) == "number":
        number = mixed(b, b.load(value) if isinstance(value, Expr) else value)
        return b.call("number.pack", number.value, number.is_int, type=type)
    if isinstance(type, Tuple | Sequence) and (items := spread(b, value)):
        types = type.items if isinstance(type, Tuple) else [type.item] * len(items.values)
        for item in items.values:
            require_whole(item)
        cells = [store(b, item, part) for item, part in zip(items.values, types, strict=True)]
        return _sequence_of(b, cells, type)
    if isinstance(type, Fields):
        return b.call("record.empty", type=type)
    own = type_of(value)
    origins = own.origins if isinstance(own, Sequence | Table) else frozenset()
    if origins and OUTSIDE not in origins and isinstance(type, Sequence | Table):
        b.widen(origins, type)
        raise Restart
    raise UnsupportedError(f"compiled code cannot use {describe(value)} as {type}")


def _sequence_of(b: Builder, cells: list[Expr], type: Type) -> Expr:
    fixed = [c.value for c in cells if isinstance(c, Const | Captured) and kind(c.type) in _SIMPLE]
    if len(fixed) == len(cells) > 1 and -(2**63) not in fixed:
        return Captured("items", type, tuple(fixed))
    if len(cells) <= _LONGEST_DISPLAY:
        return b.call("seq.make", *cells, type=type)
    halves = cells[: len(cells) // 2], cells[len(cells) // 2 :]
    made = (_sequence_of(b, h, Tuple(tuple(cell.type for cell in h))) for h in halves)
    return b.call("seq.concat", *made, type=type)


def retyped(b: Builder, expr: Expr, type: Type) -> Expr:
    return expr if expr.type == type else b.call("retype", expr, type=type)


def _store_optional(b: Builder, value: Value, type: Optional) -> Expr:
    def some() -> Expr:
        return b.call("optional.some", store(b, present(b, value), type.item), type=type)

    if kind_of(value) == "none":
        return Const(None, type)
    if not isinstance(value, Expr) or not isinstance(value.type, Optional):
        return some()
    result = Var("t", type, temporary=True)
    is_none = b.call("optional.is_none", value)
    otherwise = b.nested(lambda: b.emit(Assign(result, some())))
    b.emit(If(is_none, [Assign(result, Const(None, type))], otherwise))
    return result


def as_float(b: Builder, value: Value) -> Expr:
    """A real number as Python's arithmetic and `math` convert it."""
    value = present(b, value)
    if isinstance(value, Mixed):
        return retyped(b, value.value, FLOAT)
    if isinstance(value, Expr) and kind_of(value) in ("float", "decimal"):
        is_float = kind_of(value) == "float"
        return retyped(b, value, FLOAT) if is_float else b.call("decimal.to_float", value)
    if kind_of(value) not in ("int", "bool"):
        raise UnsupportedError(f"a number is needed, not {describe(value)}")
    integer = as_int(b, value)
    return (
        const(float(integer.value))
        if isinstance(integer, Const)
        else b.call("int.to_float", integer)
    )


def as_int(b: Builder, value: Value) -> Expr:
    """An int or a bool, NumPy's included, as Python's own int."""
    assert isinstance(value, Expr)
    own = retyped(b, value, bare(value.type))
    return expect(b, own, "int")
