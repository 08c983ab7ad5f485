"""Prints a yield as writes to the kernel's vectors."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator

from redlib.compiler.ir.nodes import Call, Const, Emit, Expr, If, Loop, Stmt
from redlib.compiler.ir.types import INT, Optional, kind
from redlib.compiler.java.expressions import Expressions
from redlib.compiler.java.parts import Part

_ONE = Const(1, INT)
_VECTORS = {
    "int": "new LongVector()",
    "float": "new DoubleVector()",
    "text": "KeyVector.ofTexts(memory)",
}
_KEY_VECTORS = {"int": "KeyVector.ofIntegers()", "text": "KeyVector.ofTexts(memory)"}
_KEY_PARTS = {
    "int": "integer({})",
    "float": "real({})",
    "bool": "bool({})",
    "text": "text(memory, {})",
    "none": "none()",
}
_MOST_COUNTED = 2
"""How many rows an `Output` has ready for each record of a batch."""


class Outputs:
    """One output for each shape of value, with a field for each of its vectors.

    One that is sure to have room counts its rows in a local variable, which is quicker.
    """

    def __init__(self, expressions: Expressions, body: list[Stmt]) -> None:
        self.fields: list[str] = []
        self.before_batch: list[str] = []
        self.after_record: list[str] = []
        self.after_batch: list[str] = []
        self._expressions = expressions
        self._names = expressions.names
        self._most_rows = _most_rows(body)
        self._outputs: dict[Hashable, tuple[str, list[str]]] = {}

    def lines(self, value: Expr) -> list[str]:
        shape = _shape(value)
        if shape not in self._outputs:
            self._outputs[shape] = self._open(value, self._most_rows[shape] <= _MOST_COUNTED)
        next_row, vectors = self._outputs[shape]
        row = self._names.fresh("row")
        lines = [f"int {row} = {next_row};"]
        for vector, (leaf, is_key) in zip(vectors, _leaves(value), strict=True):
            if is_key:
                lines += self._key(vector, row, leaf)
            elif leaf != _ONE:
                lines.append(self._value(vector, row, leaf))
        return lines

    def _open(self, value: Expr, counted: bool) -> tuple[str, list[str]]:
        """The expression that takes a row of a new output, and the names of its vectors."""
        vectors: list[str] = []
        tree = self._declare(value, vectors)
        name = self._names.fresh("out")
        self.fields.append(f"private final Output {name} = output({tree});")
        if not counted:
            self.after_record.append(f"{name}.keep()")
            return f"{name}.next()", vectors
        rows, kept = self._names.fresh("rows"), self._names.fresh("kept")
        self.before_batch += [f"int {rows} = 0;", f"int {kept} = 0;"]
        self.after_record.append(f"{kept} = {rows}")
        self.after_batch.append(f"{name}.keep({kept});")
        return f"{rows}++", vectors

    def _declare(self, value: Expr, vectors: list[str]) -> str:
        match value:
            case Call("pair", (key, inner)):
                keys = self._field(_key_vector(key), "keys", vectors)
                return f"new PairVector({keys}, {self._declare(inner, vectors)})"
            case Call("member", (key,)):
                members = self._field(_key_vector(key), "members", vectors)
                return f"new MemberVector({members})"
            case Call("row", items):
                return f"new TupleVector({', '.join(self._declare(i, vectors) for i in items)})"
        return self._field(_vector(value), "values", vectors)

    def _field(self, maker: str, wish: str, vectors: list[str]) -> str:
        vector = re.findall(r"\w+Vector", maker)[0]
        vectors.append(name := self._names.fresh(wish))
        self.fields.append(f"private final {vector} {name} = {maker};")
        return name

    def _value(self, vector: str, row: str, value: Expr) -> str:
        if kind(value.type) in (*_VECTORS, "bool"):
            return f"{vector}.set({row}, {self._expressions.code(value)});"
        layout, cell = self._expressions.layout(value.type), self._expressions.cell(value)
        return f"{vector}.set({row}, Boxing.box(memory, {layout}, {cell}));"

    def _key(self, vector: str, row: str, key: Expr) -> list[str]:
        # An int or a text must take its own form even where it is optional, or equal keys differ.
        type = key.type.item if isinstance(key.type, Optional) else key.type
        if kind(type) not in _KEY_VECTORS:
            return [f"{vector}.setBuilt({row}, {self._spelled(f'{vector}.build()', key)});"]
        code = self._expressions.code(key)
        if type is key.type:
            return [f"{vector}.set({row}, {code});"]
        line = f"{vector}.{'setInteger' if kind(type) == 'int' else 'setText'}({row}, {code});"
        none = f"{vector}.setBuilt({row}, {vector}.build().none());"
        return [f"if ({code} == Cells.NONE) {{", f"    {none}", "} else {", f"    {line}", "}"]

    def _spelled(self, builder: str, key: Expr) -> str:
        if isinstance(key, Call) and key.op == "row":
            builder += f".tuple({len(key.args)})"
            for item in key.args:
                builder = self._spelled(builder, item)
            return builder
        code = self._expressions.code(key)
        if part := _KEY_PARTS.get(kind(key.type)):
            return f"{builder}.{part.format(code)}"
        return f"KeySpelling.add({builder}, memory, {self._expressions.layout(key.type)}, {code})"


def _most_rows(block: list[Stmt]) -> Counter[Hashable]:
    """For each shape, how often a block can yield it, or any number past the limit."""
    rows = Counter[Hashable]()
    for statement in block:
        inner = list(map(_most_rows, statement.blocks()))
        if isinstance(statement, Emit):
            rows[_shape(statement.value)] += 1
        elif isinstance(statement, If):
            rows += inner[0] | inner[1]
        elif isinstance(statement, Loop | Part):
            rows.update(dict.fromkeys(inner[0], _MOST_COUNTED + 1))
        else:
            rows = sum(inner, rows)
    return rows


def _vector(value: Expr) -> str:
    if value == _ONE:
        return "LongVector.ofOnes()"
    return _VECTORS.get(kind(value.type), "new ObjectVector()")


def _key_vector(key: Expr) -> str:
    if isinstance(key.type, Optional) and kind(key.type.item) in _KEY_VECTORS:
        return "KeyVector.ofAny(memory)"
    return _KEY_VECTORS.get(kind(key.type), "KeyVector.ofBuilt()")


def _shape(value: Expr) -> Hashable:
    match value:
        case Call("pair", (key, inner)):
            return "pair", _key_vector(key), _shape(inner)
        case Call("member", (key,)):
            return "member", _key_vector(key)
        case Call("row", items):
            return "row", *map(_shape, items)
    return _vector(value)


def _leaves(value: Expr) -> Iterator[tuple[Expr, bool]]:
    """What goes in each vector, and whether it is a key."""
    match value:
        case Call("pair", (key, inner)):
            yield key, True
            yield from _leaves(inner)
        case Call("member", (key,)):
            yield key, True
        case Call("row", items):
            for item in items:
                yield from _leaves(item)
        case _:
            yield value, False
