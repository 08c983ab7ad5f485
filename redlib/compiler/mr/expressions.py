"""A method for each kind of expression. Side effects become lines, written ahead of their use."""

from __future__ import annotations

import math
import re
from dataclasses import replace

from lark import Token

from redlib.compiler.mr import operators
from redlib.compiler.mr.source import Node
from redlib.compiler.mr.types import (
    BASIC,
    BOOLEAN,
    INTEGER,
    REAL,
    STRING,
    VOID,
    Struct,
    Type,
    Vector,
)
from redlib.compiler.mr.writer import (
    Code,
    Module,
    Variable,
    Writer,
    code_of,
    fields,
    tuple_text,
    zero,
)

NOTHING = Code("None", VOID)

_ONE = Code("1", INTEGER)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0", "\\": "\\", '"': '"', "'": "'"}


class Expressions(Writer):
    def __init__(self, module: Module, owner: object) -> None:
        super().__init__(module, owner)
        self.naturals: set[Variable] = set()
        """Loop counters that start from zero or above."""
        self.reads: list[Variable] = []

    def set_flag(self, flag: Variable, at: Node) -> None:
        self.store(code_of(flag), "True", at)

    def evaluate(self, node: Node) -> Code:
        code: Code = getattr(self, f"_{node.data}")(node, *node.children)
        self.module.spend(len(code.text), node)
        return code

    def value(self, node: Node) -> Code:
        if (code := self.evaluate(node)).type == VOID:
            raise self.error("this has no value", node)
        return code

    def typed(self, node: Node, type: Type) -> Code:
        if node.data == "display":
            return self._display_of(node, type)
        return self.convert(self.value(node), type, node)

    def convert(self, code: Code, type: Type, at: Node | Token) -> Code:
        if result := operators.converted(code, type):
            return result
        raise self.error(f"this is of type {code.type}, and {type} is needed", at)

    def values(self, nodes: list[Node], types: list[Type] | None = None) -> list[Code]:
        """Operands from left to right: each is held if a later one has a side effect."""
        codes: list[Code] = []
        settled = 0
        for at, node in enumerate(nodes):
            with self.apart() as effects:
                code = self.typed(node, types[at]) if types else self.value(node)
            if effects:
                codes[settled:] = [self.held(c) for c in codes[settled:]]
                settled = len(codes)
            self.lines += effects
            codes.append(code)
        return codes

    def _literal(self, node: Node, token: Token) -> Code:
        if token.type == "TRUTH":
            return Code(token.title(), BOOLEAN)
        if token.type == "STRING":
            text = re.sub(r"\\(.)", lambda found: self._escape(found[1], token), token[1:-1])
            return Code(repr(text), STRING)
        digits = token.rstrip("uUlL")
        is_hex = digits[:2].lower() == "0x"
        if not is_hex and not digits.isdecimal():
            if math.isfinite(real := float(digits.rstrip("fFdD"))):
                return Code(repr(real), REAL)
        elif len(digits) < 30 and (whole := int(digits, 16 if is_hex else 10)) < 2**64:
            return Code(str(whole), INTEGER, is_natural=True)
        raise self.error("this number is too large", token)

    def _escape(self, letter: str, at: Token) -> str:
        if letter not in _ESCAPES:
            raise self.error(f"there is no escape \\{letter}; write \\\\ for a backslash", at)
        return _ESCAPES[letter]

    def _name(self, node: Node, name: Token) -> Code:
        variable, this = self.scope.get(name), self.scope.get("this")
        own = this.type.fields if this and isinstance(this.type, Struct) else {}
        if this and name in own and (variable is None or variable.is_global):
            self.reads.append(this)
            return self.field(code_of(this), name)
        if variable is None and name == "token":
            raise self.error("'token' is not declared outside the body of tokenize", name)
        if variable is None:
            known = [*self.scope, *own]
            raise self.declared.source.unknown(f"'{name}' is not declared", name, known)
        self.facts.read.add(variable.declared.start_pos)
        self.reads.append(variable)
        return replace(code_of(variable), is_natural=variable in self.naturals)

    def _member(self, node: Node, owner: Node, name: Token) -> Code:
        whole = self.value(owner)
        if not isinstance(whole.type, Struct) and name in ("size", "length"):
            return self.length(whole, owner)
        return self.field(whole, name)

    def field(self, whole: Code, name: Token) -> Code:
        names = list(whole.type.fields) if isinstance(whole.type, Struct) else []
        if name not in names:
            raise self.declared.source.unknown(f"{whole.type} has no field '{name}'", name, names)
        return fields(whole)[names.index(name)]

    def length(self, code: Code, at: Node) -> Code:
        if code.type != STRING and not isinstance(code.type, Vector):
            raise self.error(f"only a string or a vector has a length, not {code.type}", at)
        return Code(f"len({code.text})", INTEGER, is_natural=True)

    def _item(self, node: Node, owner: Node, position: Node) -> Code:
        return self.item(self.value(owner), position, owner)

    def item(self, whole: Code, position: Node, at: Node) -> Code:
        index = operators.number(self.value(position))
        if index.type != INTEGER:
            raise self.error(f"an index is an integer, not {index.type}", position)
        text = f"{whole}[{index.text if index.is_natural else f'index({index.text})'}]"
        if isinstance(whole.type, Vector):
            return Code(text, whole.type.item, True, whole.variable, whole)
        if whole.type != STRING:
            raise self.error(f"only a vector or a string has items, not {whole.type}", at)
        return Code(text, STRING)

    def _display(self, node: Node, items: Node | None = None) -> Code:
        if not items or not items.children:
            raise self.error("the type of this vector is not known; declare it", node)
        codes = self.values(items.children)
        type = REAL if any(code.type == REAL for code in codes) else codes[0].type
        return self._vector([self.convert(code, type, node) for code in codes], type)

    def _display_of(self, node: Node, type: Type) -> Code:
        items = node.children[0].children if node.children else []
        if isinstance(type, Vector):
            return self._vector(self.values(items, [type.item] * len(items)), type.item)
        if isinstance(type, Struct) and len(items) == len(type.fields):
            return self.struct(type, self.values(items, list(type.fields.values())))
        raise self.error(f"this is not of type {type}", node)

    def _vector(self, items: list[Code], type: Type) -> Code:
        if not items:
            return Code(zero(Vector(type)), Vector(type), False)
        return Code(f"[{', '.join(map(self.owned, items))}]", Vector(type))

    def struct(self, type: Struct, items: list[Code]) -> Code:
        return Code(tuple_text(map(self.owned, items)), type)

    def _cast(self, node: Node, name: Token, operand: Node) -> Code:
        return self.cast(self.value(operand), BASIC[name], operand)

    def cast(self, code: Code, type: Type, at: Node) -> Code:
        return operators.cast(code, type) or self.convert(code, type, at)

    def _prefixed(self, node: Node, operator: Token, operand: Node) -> Code:
        code = self.value(operand)
        if result := operators.prefixed(operator, code):
            return result
        raise self.error(f"'{operator}' does not apply to {code.type}", operator)

    def _binary(self, node: Node, left: Node, operator: Token, right: Node) -> Code:
        first, second = self.values([left, right])
        return self._apply(operator, first, second, operator)

    def _apply(self, operator: str, left: Code, right: Code, at: Token) -> Code:
        if result := operators.binary(operator, left, right):
            return result
        raise self.error(f"'{at}' does not apply to {left.type} and {right.type}", at)

    def _logical(self, node: Node, left: Node, operator: Token, right: Node) -> Code:
        first = self.typed(left, BOOLEAN)
        with self.apart() as effects:
            second = self.typed(right, BOOLEAN)
        if not effects:
            return Code(f"{first} {'and' if operator == '&&' else 'or'} {second}", BOOLEAN, False)
        test = self.held(first, "test")
        head = f"if {test}:" if operator == "&&" else f"if not {test}:"
        self.suite(head, [*effects, f"{test} = {second.text}"])
        return test

    def _conditional(self, node: Node, condition: Node, yes: Node, no: Node) -> Code:
        test = self.typed(condition, BOOLEAN)
        with self.apart() as first_effects:
            first = self.value(yes)
        with self.apart() as second_effects:
            second = self.value(no)
        if not (pair := operators.common(first, second)):
            raise self.error(f"one side is of type {first.type}, the other {second.type}", node)
        one, other = map(self.owned, pair)
        if not first_effects and not second_effects:
            return Code(f"({one}) if {test} else ({other})", pair[0].type, False)
        name = self.names.fresh("chosen")
        self.suite(f"if {test.text}:", [*first_effects, f"{name} = {one}"])
        self.suite("else:", [*second_effects, f"{name} = {other}"])
        return Code(name, pair[0].type)

    def _assignment(self, node: Node, left: Node, right: Node) -> Code:
        target = self.value(left)
        if self._is_flag(target):
            match right.data, right.children:
                case "literal", ["true" | "1"]:
                    return self._raise_flag(target, right, node)
                case "logical", [again, "||", condition] if again == left:
                    return self._raise_flag(target, condition, node)
        self.store(target, self.owned(self.typed(right, target.type)), left)
        return target

    def _update(self, node: Node, left: Node, operator: Token, right: Node) -> Code:
        target = self.value(left)
        if operator == "|=" and self._is_flag(target):
            return self._raise_flag(target, right, node)
        return self._change(target, operator[:-1], self.value(right), left, operator)

    def _step_before(self, node: Node, operator: Token, operand: Node) -> Code:
        target = self.value(operand)
        if target.type not in (INTEGER, REAL):
            raise self.error(f"'{operator}' does not apply to {target.type}", operator)
        return self._change(target, operator[0], _ONE, operand, operator)

    def _step_after(self, node: Node, operand: Node, operator: Token) -> Code:
        with self.apart() as effects:
            target = self._step_before(node, operator, operand)
        self.lines += effects[:-1]
        before = self.held(target, "before")
        self.line(effects[-1])
        return before

    def _change(self, target: Code, operator: str, by: Code, at: Node, token: Token) -> Code:
        changed = self.convert(self._apply(operator, target, by, token), target.type, at)
        self.store(target, changed.text, at)
        return target

    def _is_flag(self, target: Code) -> bool:
        variable = target.variable
        return bool(variable and variable.is_global and variable.type == BOOLEAN)

    def _raise_flag(self, target: Code, condition: Node, at: Node) -> Code:
        assert target.variable
        test = self.typed(condition, BOOLEAN)
        with self.apart() as lines:
            self.set_flag(target.variable, at)
        if test.text == "True":
            self.lines += lines
        else:
            self.suite(f"if {test.text}:", lines)
        return NOTHING
