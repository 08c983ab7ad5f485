"""The named tuples and dataclasses that a mapper makes, and their attributes."""

from __future__ import annotations

import dataclasses
import inspect
from types import FunctionType, MemberDescriptorType
from typing import Any

from redlib.compiler.ir.nodes import Expr
from redlib.compiler.ir.types import Instance, Tuple
from redlib.compiler.python.captured import attribute_of, capture
from redlib.compiler.python.conversions import held, retyped, spread, store
from redlib.compiler.python.data import is_named_tuple
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.values import (
    FieldNames,
    Items,
    Known,
    Labels,
    Method,
    UnsupportedError,
    Value,
    kind_of,
)

_HOOKS = ("__new__", "__post_init__", "__getattribute__", "__bool__", "__len__", "__del__")


def is_record_class(cls: Any) -> bool:
    """Whether an instance is no more than the arguments that it was made from."""
    if not (isinstance(cls, type) and dataclasses.is_dataclass(cls)):
        return is_named_tuple(cls)
    fields = dataclasses.fields(cls)
    code = getattr(vars(cls).get("__init__"), "__code__", None)
    if code is None or code.co_filename != "<string>":  # Not the `__init__` that was generated.
        return False
    hooks = _HOOKS if vars(cls)["__dataclass_params__"].frozen else (*_HOOKS, "__setattr__")
    return (
        not any(hook in vars(base) for base in cls.__mro__[:-1] for hook in hooks)
        and {field.name for field in fields} == inspect.signature(cls).parameters.keys()
        and all(field.default_factory is dataclasses.MISSING for field in fields)
        and not any(_is_computed(inspect.getattr_static(cls, f.name, None)) for f in fields)
    )


def _is_computed(member: object) -> bool:
    return hasattr(type(member), "__get__") and not isinstance(member, MemberDescriptorType)


def new_instance(flow: Flow, cls: type, /, *args: Value, **keywords: Value) -> Value:
    try:
        bound = inspect.signature(cls).bind(*args, **keywords)
    except TypeError as error:
        raise UnsupportedError(f"{cls.__name__}() {error}") from None
    bound.apply_defaults()
    given = bound.arguments.items()
    values = [v if isinstance(v, Value) else capture(flow, v, name) for name, v in given]
    items = Items(tuple(values), FieldNames(bound.arguments, cls))
    if issubclass(cls, tuple):
        return items
    fields = store(flow, items)
    assert isinstance(fields.type, Tuple)
    return retyped(flow, fields, Instance(cls, fields.type))


def member_of(flow: Flow, owner: Value, name: str) -> Value | None:
    """A field of a value, or what its class has under that name. Any other value has neither."""
    if isinstance(owner, Expr) and isinstance(owner.type, Instance):
        items = spread(flow, retyped(flow, owner, owner.type.fields))
    else:
        items = spread(flow, owner) if kind_of(owner) == "tuple" else None
    if items is None or items.names is None:
        return None
    if name in items.names:
        # On a Spark row, a tuple's own methods hide the columns of their names.
        is_hidden = isinstance(items.names, Labels) and hasattr(tuple, name)
        return None if is_hidden else items.values[items.names.index(name)]
    if not isinstance(items.names, FieldNames):
        return None
    member = inspect.getattr_static(cls := items.names.cls, name, None)
    if isinstance(member, property):
        return flow.invoke(member.fget, owner)
    if isinstance(member, FunctionType):
        return Method(held(flow, owner), name, member)
    if member is None or (issubclass(cls, tuple) and hasattr(tuple, name)):
        return None
    return attribute_of(flow, Known(cls, cls.__name__), name)
