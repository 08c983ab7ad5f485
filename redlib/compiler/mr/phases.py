"""Writes the functions of a program: its setup, routines, mapper and reducer.

What the mapper yields depends on the `Form` in which values are kept.

The reducer takes `(ordinal, key, entries)`, where the entries are sorted: `(position, serial,
value)`, or `(slot, integer total, real total)`. It yields `ordinal, serial, key, value`.

A flag is the key `(None, its number)` in the mapper, and the serial `-1 - number` in the reducer.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum

from lark import Token

from redlib.compiler.mr import operators
from redlib.compiler.mr.declarations import Declarations, Routine, named_parameters
from redlib.compiler.mr.source import Node
from redlib.compiler.mr.statements import Statements
from redlib.compiler.mr.types import (
    INTEGER,
    NUMBERS,
    REAL,
    STRING,
    VOID,
    Struct,
    Type,
    Vector,
    fits_a_line,
    has_vector,
    leaves,
    parts,
)
from redlib.compiler.mr.writer import Code, Module, Variable, code_of, fields, tuple_text, zero


class Form(Enum):
    """How a job keeps its values, and what the mapper yields for that."""

    SUMS = "key, value"
    SLOTS = "key, slot, number"
    """For sums with vectors, which have a slot for each field and item."""
    PLACED = "key, (position, serial), value"
    """Every value, under its place in the input, so that compiled code may go in any order."""
    LISTED = "key, [value]"
    """Every value, for an engine that keeps the input's order."""

    @classmethod
    def of(cls, declared: Declarations) -> Form:
        if declared.reducer_kind != "SUMREDUCER":
            return cls.PLACED
        return cls.SLOTS if has_vector(declared.value_out) else cls.SUMS


class Setup(Statements):
    """`setup(given)` gives each global its value."""

    def __init__(self, module: Module) -> None:
        super().__init__(module, "setup")
        self.in_setup = True
        self.scope = self.scope.parents
        self.names = module.names
        self.bare: list[Variable] = []
        """The globals that are declared without a value."""

    def write(self) -> list[str]:
        with self.apart() as body:
            self.run(self.declared.setup)
        names = ", ".join(variable.name for variable in self.module.globals.values())
        self.suite(
            "def setup(given):", [f"global {names}", "seed = [1 << 62, 0]", *body][not names :]
        )
        return self.lines

    def initialize(self, name: Token, type: Type, value: Code, is_given: bool) -> None:
        if self.scope.maps[0] is self.module.globals:
            text = f"[given[{str(name)!r}] if {str(name)!r} in given else {self.owned(value)}]"
            value = Code(text, type)
        super().initialize(name, type, value, is_given)
        if not is_given and self.scope[name].is_global:
            self.bare.append(self.scope[name])


class RoutineWriter(Statements):
    def __init__(self, module: Module, routine: Routine) -> None:
        super().__init__(module, routine)
        self._routine = routine
        self._this = self.scope["this"] = Variable("this", routine.owner, routine.name)
        self.result_type = VOID if routine.constructs else routine.result

    def write(self, name: str) -> list[str]:
        routine = self._routine
        parameters = [self.declare(*parameter) for parameter in routine.parameters]
        with self.apart() as body:
            if routine.constructs:
                self.line(f"this = {zero(routine.owner)}")
            for each in parameters:
                if self.is_written(each.declared) and has_vector(each.type):
                    self.line(f"{each.name} = {self.owned(code_of(each))}")
            if self.run([routine.body], is_last=True):
                if self.result_type != VOID:
                    reason = f"{routine.name} must end with a value of type {routine.result}"
                    raise self.error(reason, routine.name)
                self.leave(None)
        names = ["this"][routine.constructs :] + [each.name for each in parameters]
        names += ["seed"] * (routine in self.facts.random)
        self.suite(f"def {name}({', '.join(names)}):", body)
        return self.lines

    def leave(self, value: Code | None) -> None:
        changed = self._routine.constructs or self.is_written(self._this.declared)
        results = ["this"] * changed + ([self.owned(value)] if value else [])
        self.line(f"return {', '.join(results)}".rstrip())


class _Phase(Statements):
    def __init__(self, module: Module, node: Node) -> None:
        super().__init__(module, node.children[0])
        self._node = node

    def _parameters(self, key: Type, value: Type) -> tuple[Variable, Variable]:
        word, listed, _ = self._node.children
        if len(names := named_parameters(listed)) != 2:
            raise self.error(f"{word} takes two names, as in {word}(key, value)", word)
        return self.declare(names[0][0], key), self.declare(names[1][0], value)

    def _body(self, position: str) -> None:
        if self.owner in self.facts.random:
            self.line(f"seed = [{position}, 0]")
        with self.apart() as body:
            self.run([self._node.children[2]])
        yields = any(line.lstrip().startswith("yield ") for line in body)
        self.lines += body if yields else [*body, "yield from ()"]

    def _flag_number(self, flag: Variable) -> int:
        if flag not in self.module.flags:
            self.module.flags.append(flag)
        return self.module.flags.index(flag)


class Map(_Phase):
    def __init__(self, module: Module, form: Form) -> None:
        super().__init__(module, module.declared.map)
        self._form = form

    def write(self, name: str) -> list[str]:
        key, value = self._parameters(self.declared.key_in, self.declared.value_in)
        reads_key = key.declared.start_pos in self.facts.read
        self.sees_position = reads_key or bool(self.facts.random - {"setup"})
        with self.apart() as body:
            if self.sees_position or self._form is Form.PLACED:
                self.line("position, record = record")
            if reads_key:
                position = self.cast(Code("position", INTEGER), key.type, self._type_node(1))
                self.line(f"{key.name} = {position.text}")
            if self._form is Form.PLACED:
                self.line("serial = 0")
            self.line(f"{value.name} = {self._read(value.type)}")
            self._body("position")
        self.suite(f"def {name}(record):", body)
        return self.lines

    def _type_node(self, at: int) -> Node:
        node: Node = self.declared.header.children[at]
        return node

    def _read(self, type: Type) -> str:
        """Parse a line. A vector takes the fields that the others leave."""
        if type == STRING:
            return "record"
        if not fits_a_line(type):
            reason = "a line can hold only one vector, and only of numbers or strings"
            raise self.error(reason, self._type_node(2))
        name, types = self.names.fresh("fields"), leaves(type)
        vector = next((at for at, leaf in enumerate(types) if isinstance(leaf, Vector)), None)
        count = len(types) - (vector is not None)
        self.line(f"{name} = record.split()")
        self.suite(f"if not {name}:", ["return"])
        wanted = (
            f"{type} takes {'' if vector is None else 'at least '}{count} field{'s' * (count != 1)}"
        )
        refusal = f"raise ValueError({f'{wanted}, and this line has '!r} + str(len({name})))"
        if count:
            self.suite(f"if len({name}) {'!=' if vector is None else '<'} {count}:", [refusal])
        texts = []
        for at, leaf in enumerate(types):
            if isinstance(leaf, Vector):
                item, span = self.names.fresh("field"), f"{at}:{at + 1 - len(types) or ''}"
                texts.append(f"[{_parsed(item, leaf.item)} for {item} in {name}[{span}]]")
            else:
                index = at - len(types) if vector is not None and at > vector else at
                texts.append(_parsed(f"{name}[{index}]", leaf))
        return _assembled(type, iter(texts))

    def emit(self, key: Code, value: Code, at: Node) -> None:
        if parts(value.type) and value.variable is None:
            value = self.held(value)
        match self._form:
            case Form.SUMS:
                numbers = (operators.number(leaf).text for leaf in _leaves(value))
                self.line(f"yield {key.text}, {_assembled(value.type, numbers)}")
            case Form.SLOTS:
                self._emit_slots(key if key.variable else self.held(key, "key"), _leaves(value))
            case Form.PLACED:
                self.line(f"yield {key.text}, (position, serial), {self.copied(value, 'tuple')}")
                self.line("serial += 1")
            case Form.LISTED:
                self.line(f"yield {key.text}, [{self.copied(value, 'tuple')}]")

    def _emit_slots(self, key: Code, values: list[Code]) -> None:
        """Item `i` of leaf `n` has slot `n + i * stride`. A spare leaf keeps an empty key alive."""
        stride = _stride(self.declared.value_out)
        for slot, leaf in enumerate(values):
            if isinstance(leaf.type, Vector):
                at = self.names.fresh("i")
                item = operators.number(Code(f"{leaf}[{at}]", leaf.type.item))
                line = f"yield {key.text}, {slot} + {at} * {stride}, {item.text}"
                self.suite(f"for {at} in range(len({leaf.text})):", [line])
            else:
                self.line(f"yield {key.text}, {slot}, {operators.number(leaf).text}")
        if stride > len(values):
            self.line(f"yield {key.text}, {len(values)}, 0")

    def set_flag(self, flag: Variable, at: Node) -> None:
        type = self.declared.value_out
        match self._form:
            case Form.SUMS:
                value = _assembled(type, ("0.0" if leaf == REAL else "0" for leaf in leaves(type)))
            case Form.SLOTS:
                value = "0, 0"
            case Form.PLACED:
                value = f"(0, 0), {self.copied(Code(zero(type), type, False), 'tuple')}"
            case Form.LISTED:
                value = "[]"
        self.line(f"yield (None, {self._flag_number(flag)}), {value}")


class Reduce(_Phase):
    def write(self) -> list[str]:
        """No lines, for a sum that is already in its final form."""
        declared, word = self.declared, self._node.children[0]
        form = Form.of(declared)
        if form is not Form.PLACED:
            self._check_summable()
        if form is Form.SUMS:
            return []
        with self.apart() as body:
            if word.type == "REDUCE":
                key, values = self._parameters(declared.key_out, Vector(declared.value_out))
                self.line(f"ordinal, {key.name}, entries = record")
                self.lines += [f"{values.name} = {self._values()}", "serial = 0"]
                self._body("(1 << 61) + entries[0][0]")
            else:
                name = self.names.fresh("key")
                self.line(f"ordinal, {name}, entries = record")
                (self._gather_slots if form is Form.SLOTS else self._pass_on)(name)
        self.suite("def reduce_key(record):", body)
        return self.lines

    def _check_summable(self) -> None:
        for leaf in leaves(self.declared.value_out):
            if (leaf.item if isinstance(leaf, Vector) else leaf) not in NUMBERS:
                reason = f"@SumReducer adds numbers and vectors of numbers, not {leaf}"
                raise self.error(reason, self._node.children[0])

    def _values(self) -> str:
        entry = self.names.fresh("entry")
        return (
            f"[{self.copied(Code(f'{entry}[2]', self.declared.value_out))} for {entry} in entries]"
        )

    def _pass_on(self, key: str) -> None:
        value = self.names.fresh("value")
        head = f"for serial, {value} in enumerate({self._values()}):"
        self.suite(head, [f"yield ordinal, serial, {key}, {value}"])

    def _gather_slots(self, key: str) -> None:
        type = self.declared.value_out
        slot, whole, real = map(self.names.fresh, ("slot", "whole", "real"))
        totals = [self.names.fresh("total") for _ in leaves(type)]
        body = []
        for at, (total, leaf) in enumerate(zip(totals, leaves(type), strict=True)):
            is_real = REAL in (leaf, *parts(leaf))
            number, empty = (real, "0.0") if is_real else (whole, "0")
            self.line(f"{total} = [{empty}] * 0" if parts(leaf) else f"{total} = {empty}")
            body.append(f"if {slot} % {_stride(type)} == {at}:")
            body.append(
                f"    {total}.append({number})" if parts(leaf) else f"    {total} = {number}"
            )
        self.suite(f"for {slot}, {whole}, {real} in entries:", body)
        self.line(f"yield ordinal, 0, {key}, {_assembled(type, iter(totals))}")

    def emit(self, key: Code, value: Code, at: Node) -> None:
        self.lines += [f"yield ordinal, serial, {key.text}, {self.owned(value)}", "serial += 1"]

    def set_flag(self, flag: Variable, at: Node) -> None:
        pair = f"{zero(self.declared.key_out)}, {zero(self.declared.value_out)}"
        self.line(f"yield ordinal, {-1 - self._flag_number(flag)}, {pair}")


def _stride(type: Type) -> int:
    return len(leaves(type)) + all(isinstance(leaf, Vector) for leaf in leaves(type))


def _parsed(field: str, type: Type) -> str:
    code = operators.cast(Code(field, STRING), type)
    assert code
    return code.text


def _leaves(code: Code) -> list[Code]:
    if isinstance(code.type, Struct):
        return [leaf for part in fields(code) for leaf in _leaves(part)]
    return [code]


def _assembled(type: Type, leaves: Iterator[str]) -> str:
    if isinstance(type, Struct):
        return tuple_text([_assembled(part, leaves) for part in parts(type)])
    return next(leaves)
