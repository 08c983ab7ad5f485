"""What a mapper reads from outside: globals, closure cells, defaults and their attributes."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType

from redlib.compiler.ir.nodes import Captured
from redlib.compiler.ir.types import Tuple, Type
from redlib.compiler.python.builder import Builder
from redlib.compiler.python.data import LONGEST_TUPLE, captured_type, is_named_tuple
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.values import Items, Known, UnsupportedError, Value, const, field_names


def capture(b: Builder, value: object, name: str) -> Value:
    """Data becomes a field of the generated class, so the source does not depend on it."""
    if value is None or (type(value) is bool and b.facts.fixes_flags):
        return const(value)
    if callable(value) or isinstance(value, ModuleType):
        return Known(value, name)
    key = id(value), name
    if key not in b.facts.captured:
        b.facts.captured[key] = value, _captured(b, value, name)
    return b.facts.captured[key][1]


def _captured(b: Builder, value: object, name: str) -> Value:
    whole = type(value) is tuple or is_named_tuple(type(value))
    if whole and isinstance(value, tuple) and len(value) <= LONGEST_TUPLE:
        items = (capture(b, item, f"{name}_{at}") for at, item in enumerate(value))
        return Items(tuple(items), field_names(type(value)))
    try:
        data_type = captured_type(value)
    except UnsupportedError:
        return Known(value, name)
    assert not isinstance(data_type, Tuple) or whole
    return Captured(name, data_type, value)


def table_of(b: Builder, name: str, type: Type, make: Callable[[], object]) -> Captured:
    """Data that the compiler supplies itself."""
    value = make()
    key = id(value), type
    captured = b.facts.captured.setdefault(key, (value, Captured(name, type, value)))[1]
    assert isinstance(captured, Captured)
    return captured


def why_not_data(known: Known) -> UnsupportedError:
    try:
        captured_type(known.value)
    except UnsupportedError as error:
        return UnsupportedError(
            f"{known.name} cannot be given to compiled code: {error}; use numbers, text, "
            "NumPy arrays, or tuples, lists, sets and dicts of them"
        )
    return UnsupportedError(f"{known.name} cannot be used in this way in compiled code")


def attribute_of(flow: Flow, owner: Known, name: str) -> Value:
    value = owner.value
    if value is math and isinstance(getattr(math, name, None), float):
        return const(getattr(math, name))
    hook = inspect.getattr_static(type(value), "__getattribute__", None)
    found = inspect.getattr_static(value, name, owner)
    if isinstance(value, ModuleType):
        found = getattr(value, name, owner)
    elif isinstance(found, property) and not isinstance(value, type):
        return flow.invoke(found.fget, owner)
    elif isinstance(found, MemberDescriptorType) or callable(found) or _is_method(found):
        found = getattr(value, name, owner)
    elif hasattr(type(found), "__get__"):
        found = owner
    if found is owner or isinstance(hook, FunctionType):
        raise UnsupportedError(f"{owner.name} has no plain attribute {name!r}")
    return capture(flow, found, name)


def _is_method(found: object) -> bool:
    return isinstance(found, classmethod | staticmethod | MethodType)
