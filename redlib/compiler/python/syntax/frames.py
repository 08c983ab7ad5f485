"""Scopes, and the functions that are defined in them."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from types import FunctionType

from redlib.compiler.python.captured import capture
from redlib.compiler.python.flow import Flow, Meeting
from redlib.compiler.python.syntax.source import File, Function
from redlib.compiler.python.values import Consumer, Static, UnsupportedError, Value
from redlib.compiler.python.variables import Key


@dataclass(eq=False)
class Scope:
    number: int
    names: frozenset[str]
    outer: Scope | FunctionType
    """Where other names are found: in the end, what a real function has captured."""
    unstable: frozenset[str] = frozenset()

    def key(self, name: str) -> Key:
        if name in self.names:
            return Key(self.number, name)
        if isinstance(self.outer, Scope):
            return self.outer.key(name)
        raise UnsupportedError(
            f"a compiled mapper cannot assign to {name}, which lives outside it; yield the value, "
            "and let the reduction keep the state"
        )

    def read(self, flow: Flow, name: str) -> tuple[Value, bool]:
        """What a name holds, and whether it is unstable."""
        if name in self.names:
            return flow.read(Key(self.number, name)), name in self.unstable
        if isinstance(self.outer, Scope):
            return self.outer.read(flow, name)
        return capture(flow, _outside(self.outer, name), name), False


def _outside(function: FunctionType, name: str) -> object:
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    try:
        if name in cells:
            return cells[name].cell_contents
        spaces = function.__globals__, getattr(function, "__builtins__", {})
        return spaces[name not in function.__globals__][name]
    except (KeyError, ValueError):
        raise UnsupportedError(f"{name} is not defined") from None


@dataclass(eq=False)
class Closure(Static):
    """A function, ready to be inlined."""

    file: File
    node: Function
    outer: Scope | FunctionType
    defaults: dict[str, Callable[[], Value]]
    is_prelude: bool


@dataclass(eq=False)
class Frame:
    """One inlined call."""

    function: Closure
    calls: tuple[Hashable, ...]
    """The site of the call that made it."""
    callers: tuple[object, ...]
    on_return: Callable[[Value], object]
    consumer: Consumer | None = None
    """What takes the values that it yields."""
    loops: list[tuple[Meeting, Meeting]] = field(default_factory=list)
    """Where `break` and `continue` go."""
