"""Writes one Python function: its lines, its variables, and reads and writes of their parts.

Values behave as in C++: assignment copies. Tuples are rebuilt, lists change in place, and a list is
copied only if the program changes a vector of its type somewhere.
"""

from __future__ import annotations

import builtins
import keyword
import re
from collections import ChainMap, Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from lark import Token

from redlib.compiler.mr import library
from redlib.compiler.mr.declarations import Declarations, Routine
from redlib.compiler.mr.source import Node
from redlib.compiler.mr.types import Basic, Struct, Type, Vector, has_vector, parts, within

MAX_CHARACTERS = 1 << 21

_RESERVED = {
    *keyword.kwlist,
    *vars(builtins),
    *library.NAMES,
    *("record", "position", "serial", "seed", "given", "entries", "ordinal", "this"),
    *("setup", "map_record", "map_in_order", "reduce_key"),
}


class Names:
    """Gives out Python names, each once, and none that the outer `Names` has."""

    def __init__(self, outer: Names | None = None) -> None:
        self._outer = outer
        self._taken: set[str] = set()
        self._uses: Counter[str] = Counter()

    def __contains__(self, name: str) -> bool:
        return name in self._taken or name in (self._outer or _RESERVED)

    def fresh(self, wish: str) -> str:
        stem = re.sub("[^A-Za-z0-9_]", "x", wish).lstrip("_0123456789")
        name = stem = stem or "value"
        while name in self:
            self._uses[stem] += 1
            name = f"{stem}{self._uses[stem] + 1}"
        self._taken.add(name)
        return name


@dataclass(eq=False)
class Variable:
    name: str
    type: Type
    declared: Token
    is_global: bool = False
    """A global is the one item of a list. The compiler never looks into that, so a generated
    program can be given another value."""


@dataclass(frozen=True)
class Code:
    """A Python expression without side effects, and its type in the language."""

    text: str
    type: Type
    is_atom: bool = True
    variable: Variable | None = None
    """The variable that this is, or is part of."""
    whole: Code | None = None
    """What this is a field or an item of."""
    field: int | None = None
    is_natural: bool = False
    """Whether it is known not to be negative."""

    def __str__(self) -> str:
        """As an operand."""
        return self.text if self.is_atom else f"({self.text})"


@dataclass
class Facts:
    """What one pass over the program finds out, and the next needs from the start."""

    changed_vectors: set[Type] = field(default_factory=set)
    written: set[int | None] = field(default_factory=set)
    """The variables that are assigned after their declaration, by where that is."""
    read: set[int | None] = field(default_factory=set)
    uneven: set[int | None] = field(default_factory=set)
    """The counters of loops whose bodies change them or their limits."""
    random: set[object] = field(default_factory=set)
    """The routines and phases that need the seed."""


@dataclass
class Module:
    """What the functions of one translation share."""

    declared: Declarations
    facts: Facts
    translate: Callable[[Routine, Node | Token], str]
    """Gives the name of a routine's function, and writes that if it is the first to ask."""
    names: Names = field(default_factory=Names)
    globals: dict[str, Variable] = field(default_factory=dict)
    flags: list[Variable] = field(default_factory=list)
    characters: int = 0

    def spend(self, characters: int, at: Node | Token) -> None:
        """Code that copies a wide type is far longer than its source, so the total is limited."""
        self.characters += characters
        if self.characters > MAX_CHARACTERS:
            raise self.declared.source.error("the program is too large to translate", at)


class Writer:
    def __init__(self, module: Module, owner: object) -> None:
        self.module = module
        self.owner = owner
        """The routine or the phase."""
        self.declared = module.declared
        self.facts = module.facts
        self.error = module.declared.source.error
        self.names = Names(module.names)
        self.scope: ChainMap[str, Variable] = ChainMap({}, module.globals)
        self.lines: list[str] = []
        self.writes: list[Variable] = []
        self.in_setup = False

    def line(self, text: str) -> None:
        self.lines.append(text)

    @contextmanager
    def apart(self) -> Iterator[list[str]]:
        """Collects lines in place of writing them."""
        outer = self.lines
        self.lines = []
        try:
            yield self.lines
        finally:
            self.lines = outer

    def suite(self, head: str, lines: Iterable[str]) -> None:
        self.lines += [head, *([f"    {line}" for line in lines] or ["    pass"])]

    @contextmanager
    def scoped(self) -> Iterator[None]:
        self.scope = self.scope.new_child()
        yield
        self.scope = self.scope.parents

    def declare(self, name: Token, type: Type) -> Variable:
        if name in self.scope.maps[0]:
            raise self.error(f"'{name}' is already declared", name)
        is_global = self.scope.maps[0] is self.module.globals
        python_name = (self.module.names if is_global else self.names).fresh(name)
        self.scope[name] = variable = Variable(python_name, type, name, is_global)
        return variable

    def is_written(self, declared: Token) -> bool:
        return declared.start_pos in self.facts.written

    def held(self, code: Code, wish: str = "value") -> Code:
        """The value that an expression has now."""
        name = self.names.fresh(wish)
        self.line(f"{name} = {self.owned(code)}")
        return Code(name, code.type)

    def owned(self, code: Code) -> str:
        """An expression whose lists nothing else can change."""
        shared = code.variable and not self.facts.changed_vectors.isdisjoint(within(code.type))
        return self.copied(code) if shared else code.text

    def copied(self, code: Code, container: str = "list") -> str:
        """A copy in which each vector is a new list, or a tuple."""
        if not has_vector(code.type):
            return code.text
        if not isinstance(code.type, Vector):
            return tuple_text(self.copied(part, container) for part in fields(code))
        if not has_vector(code.type.item):
            return f"{container}({code.text})"
        item = Code(self.names.fresh("item"), code.type.item)
        items = f"[{self.copied(item, container)} for {item} in {code}]"
        return items if container == "list" else f"{container}({items})"

    def store(self, target: Code, value: str, at: Node | Token) -> None:
        variable = target.variable
        if variable is None:
            raise self.error("this cannot be assigned to", at)
        if variable.is_global and not self.in_setup:
            raise self.error(
                f"'{variable.declared}' is a global, which tasks cannot change, except to set a "
                "boolean to true in @Map or @Reduce; emit the value, or use a local variable",
                at,
            )
        self.facts.written.add(variable.declared.start_pos)
        self.writes.append(variable)
        while target.whole and target.field is not None:
            texts = [part.text for part in fields(target.whole)]
            texts[target.field] = value
            target, value = target.whole, tuple_text(texts)
        if target.whole:
            self.facts.changed_vectors.add(target.whole.type)
        self.module.spend(len(value), at)
        self.line(f"{target.text} = {value}")


def code_of(variable: Variable) -> Code:
    text = f"{variable.name}[0]" if variable.is_global else variable.name
    return Code(text, variable.type, variable=variable)


def fields(code: Code) -> list[Code]:
    return [
        Code(f"{code}[{at}]", type, True, code.variable, code, at)
        for at, type in enumerate(parts(code.type))
    ]


def tuple_text(items: Iterable[str]) -> str:
    texts = list(items)
    return f"({', '.join(texts)}{',' * (len(texts) == 1)})"


def zero(type: Type) -> str:
    if isinstance(type, Basic):
        return repr(type.zero)
    if isinstance(type, Struct):
        return tuple_text(map(zero, parts(type)))
    return f"[{zero(type.item)}] * 0"  # Empty, and yet the compiler sees its type.
