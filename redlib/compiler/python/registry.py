"""How each of Python's functions and methods is compiled.

Functions are found by identity, so a name that shadows a builtin is never mistaken for it. An entry
is a function of the prelude, or writes IR given the `Flow` and then Python's own arguments.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

Lowering = Callable[..., Any]
_L = TypeVar("_L", bound=Lowering)

FUNCTIONS: dict[int, Lowering] = {}
METHODS: dict[tuple[str, str], Lowering] = {}
"""By the kind of the receiver, and the name."""


def function(*functions: object) -> Callable[[_L], _L]:
    def register(lowering: _L) -> _L:
        FUNCTIONS.update(dict.fromkeys(map(id, functions), lowering))
        return lowering

    return register


def method(kinds: str, name: str) -> Callable[[_L], _L]:
    def register(lowering: _L) -> _L:
        METHODS.update({(kind, name): lowering for kind in kinds.split()})
        return lowering

    return register
