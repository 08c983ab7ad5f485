"""What a program declares: its types and their routines, its header and its phases."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from lark import Token

from redlib.compiler.mr.source import MAX_NESTING, Node, ProgramText
from redlib.compiler.mr.types import BASIC, VOID, Struct, Type, Vector, has_vector

MAX_PARTS = 1000
"""The most fields in a type, with those of the types inside it."""

Distribution = int | Literal["*:*", "1:1"]
"""An int is the N of `*:N`."""


@dataclass(eq=False)
class Routine:
    """A constructor or a method."""

    owner: Struct
    name: Token
    parameters: list[tuple[Token, Type]]
    result: Type
    body: Node
    constructs: bool


class Declarations:
    def __init__(self, tree: Node, source: ProgramText) -> None:
        self.source = source
        jobs = [node for node in tree.children if node.data == "job"]
        if not jobs:
            raise source.error(
                "the program has no @MapReduce",
                tree.children[0] if tree.children else Token("", "", 0, 1, 1),
            )
        if jobs[1:]:
            raise source.error("a program has one @MapReduce", jobs[1].children[0])
        self.header: Node = jobs[0].children[0]
        nodes = [
            n for top in tree.children for n in (top.children[1:] if top is jobs[0] else [top])
        ]
        self.setup = [node for node in nodes if node.data not in ("custom_type", "phase")]
        self.structs: dict[str, Struct] = {}
        self.routines: list[Routine] = []
        self._declare_types([node for node in nodes if node.data == "custom_type"])
        self.name, *types, distribution = self.header.children
        self.key_in, self.value_in, self.key_out, self.value_out = map(self.value_type, types)
        if has_vector(self.key_out):
            raise source.error("a key cannot hold a vector", types[2])
        self.distribution = self._distribution(distribution)
        self.map, self.reducer = self._phases([node for node in nodes if node.data == "phase"])
        self.reducer_kind: str = self.reducer.children[0].type

    def map_has_loops(self) -> bool:
        """Whether @Map, or any routine that it might call, has a loop other than `tokenize`."""
        bodies = [self.map, *(routine.body for routine in self.routines)]
        return any(node.data.endswith("_loop") for body in bodies for node in body.iter_subtrees())

    def find_type(self, name: str) -> Type | None:
        return self.structs.get(name.lower()) or BASIC.get(name.lower())

    def type(self, node: Node) -> Type:
        if node.data == "vector_type":
            return Vector(self.value_type(node.children[0]))
        name = node.children[0]
        if found := self.find_type(name):
            return found
        known = [*BASIC, *(struct.name for struct in self.structs.values())]
        raise self.source.unknown(f"there is no type '{name}'", name, known)

    def value_type(self, node: Node) -> Type:
        if (type := self.type(node)) == VOID:
            raise self.source.error("only a method's result can be void", node)
        return type

    def _declare_types(self, nodes: list[Node]) -> None:
        for name in (node.children[0] for node in nodes):
            if self.find_type(name):
                raise self.source.error(f"there is already a type '{name}'", name)
            self.structs[name.lower()] = Struct(str(name))
        members = [(self.structs[n.children[0].lower()], m) for n in nodes for m in n.children[1:]]
        for struct, member in members:
            if member.data in ("field", "c_field"):
                name, type = member.children[:: 1 if member.data == "field" else -1]
                if name in struct.fields:
                    raise self.source.error(f"{struct} already has a field '{name}'", name)
                struct.fields[str(name)] = self.value_type(type)
        sizes: dict[Type, int] = {}
        for name in (node.children[0] for node in nodes):
            self._check_size(self.structs[name.lower()], name, sizes, 0)
        self.routines = [self._routine(s, m) for s, m in members if "routine" in m.data]

    def _check_size(self, type: Type, name: Token, sizes: dict[Type, int], depth: int) -> int:
        if depth > MAX_NESTING:
            raise self.source.error(f"{name} holds itself, or is nested too deeply", name)
        if isinstance(type, Vector):
            return 1 + self._check_size(type.item, name, sizes, depth + 1)
        if isinstance(type, Struct) and type not in sizes:
            inner = [self._check_size(t, name, sizes, depth + 1) for t in type.fields.values()]
            if not 0 < sum(inner) <= MAX_PARTS:
                raise self.source.error(f"{type} must have from 1 to {MAX_PARTS} fields", name)
            sizes[type] = 1 + sum(inner)
        return sizes.get(type, 1)

    def _routine(self, owner: Struct, node: Node) -> Routine:
        if node.data == "routine":
            name, listed, result, body = node.children
        else:
            result, name, listed, body = node.children
        parameters: list[tuple[Token, Type]] = []
        for parameter, written in named_parameters(listed):
            if written is None and parameter not in owner.fields:
                raise self.source.error(f"give this a type, as in {parameter}: int", parameter)
            type = self.value_type(written) if written else owner.fields[parameter]
            parameters.append((parameter, type))
        constructs = name.lower() == owner.name.lower()
        returned = owner if constructs else self.type(result) if result else VOID
        return Routine(owner, name, parameters, returned, body, constructs)

    def _distribution(self, token: Token | None) -> Distribution:
        text = "".join(token[1:-1].split()) if token else "*:*"
        if text == "*:*" or text == "1:1":
            return "*:*" if text == "*:*" else "1:1"
        if found := re.fullmatch(r"\*:0*([1-9][0-9]{0,17})", text):
            return int(found[1])
        assert token
        raise self.source.error('a key distribution is "*:*", "1:1", or "*:N" with N from 1', token)

    def _phases(self, nodes: list[Node]) -> tuple[Node, Node]:
        maps = [node for node in nodes if node.children[0].type == "MAP"]
        reducers = [node for node in nodes if node.children[0].type != "MAP"]
        for found, what in (
            (maps, "@Map"),
            (reducers, "of @Reduce, @SumReducer and @IdentityReducer"),
        ):
            if len(found) != 1:
                at = found[1].children[0] if found else self.name
                raise self.source.error(f"a job has one {what}", at)
        return maps[0], reducers[0]


def named_parameters(node: Node) -> list[tuple[Token, Node | None]]:
    """Each name and its type, whichever way round they were written."""
    pairs = (each.children[:: 1 if each.data == "parameter" else -1] for each in node.children)
    return [(name, type) for name, type in pairs]
