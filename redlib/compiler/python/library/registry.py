"""How each of Python's functions, methods and attributes is compiled.

Functions are found by identity, so a name that shadows a builtin is never mistaken for it. An entry
is a function of the prelude, or writes IR given the `Flow` and then Python's own arguments.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

Lowering = Callable[..., Any]
_L = TypeVar("_L", bound=Lowering)
_K = TypeVar("_K")

FUNCTIONS: dict[Hashable, Lowering] = {}
"""By `identity`."""
METHODS: dict[tuple[str, str], Lowering] = {}
"""By the kind of the receiver, and the name."""
ATTRIBUTES: dict[tuple[str, str], Lowering] = {}
"""The same, for what is read and not called."""


def identity(function: object) -> Hashable:
    """A class method written in C is a new object each time that it is looked up."""
    if inspect.isbuiltin(function) and isinstance(function.__self__, type):
        return id(function.__self__), function.__name__
    return id(function)


def function(*functions: object) -> Callable[[_L], _L]:
    return _register(FUNCTIONS, map(identity, functions))


def method(kinds: str, name: str) -> Callable[[_L], _L]:
    return _register(METHODS, ((kind, name) for kind in kinds.split()))


def attribute(kinds: str, name: str) -> Callable[[_L], _L]:
    return _register(ATTRIBUTES, ((kind, name) for kind in kinds.split()))


def _register(table: dict[_K, Lowering], keys: Iterable[_K]) -> Callable[[_L], _L]:
    def register(lowering: _L) -> _L:
        table.update(dict.fromkeys(keys, lowering))
        return lowering

    return register
