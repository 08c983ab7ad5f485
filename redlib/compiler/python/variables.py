"""The IR variables that stand for a name: a set for each type that it takes."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from redlib.compiler.ir.nodes import Assign, Var
from redlib.compiler.ir.types import BOOL, NONE, Scalar, Tuple, Type
from redlib.compiler.python.builder import Builder, Facts
from redlib.compiler.python.conversions import mixed, spread, store
from redlib.compiler.python.values import Items, Mixed, Value, const, type_of

RESULT = "<result>"
"""The name of the variable for the value of an expression."""

_LONGEST_SPREAD = 16


class Key(NamedTuple):
    """A variable. Scopes are numbered in the order in which they were opened."""

    scope: int
    name: str


class Variables(Builder):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self._variables: dict[Hashable, Var] = {}

    def _fill(self, target: Value, value: Value) -> None:
        if isinstance(target, Items):
            items = spread(self, value)
            assert items
            for part, item in zip(target.values, items.values, strict=True):
                self._fill(part, item)
        elif isinstance(target, Mixed):
            number = mixed(self, value)
            self._fill(target.value, number.value)
            self._fill(target.is_int, number.is_int)
        elif isinstance(target, Var) and target is not value:
            self.emit(Assign(target, store(self, value, target.type)))

    def _variables_for(self, key: Key, type: Type, part: tuple[Hashable, ...]) -> Value:
        if isinstance(type, Tuple) and len(type.items) <= _LONGEST_SPREAD:
            items = (self._variables_for(key, t, (*part, at)) for at, t in enumerate(type.items))
            return Items(tuple(items), type.names, type.origins)
        if isinstance(type, Scalar) and type.name == "number":
            value = self._variable(key, Scalar("float", type.numpy), part)
            return Mixed(value, self._variable(key, BOOL, (*part, "is_int")))
        return const(None) if type == NONE else self._variable(key, type, part)

    def _copy(self, key: Key, value: Value, part: tuple[Hashable, ...]) -> Value:
        """Put what is not constant in a value in a name's own variables."""
        if isinstance(value, Items):
            items = (self._copy(key, item, (*part, at)) for at, item in enumerate(value.values))
            return Items(tuple(items), value.names, value.origins)
        if isinstance(value, Var):
            target: Value = self._variable(key, value.type, part)
        elif isinstance(value, Mixed):
            target = self._variables_for(key, type_of(value) or NONE, part)
        else:
            return value
        self._fill(target, value)
        return target

    def _variable(self, key: Key, type: Type, part: tuple[Hashable, ...]) -> Var:
        if (key, type, part) not in self._variables:
            words = [key.name, *(str(word) for word in part if isinstance(word, int | str))]
            self._variables[key, type, part] = Var("_".join(words), type, key.name == RESULT)
        return self._variables[key, type, part]
