"""Calls: of built-ins, constructors and methods."""

from __future__ import annotations

import sys

from lark import Token

from redlib.compiler.mr import operators
from redlib.compiler.mr.declarations import Routine
from redlib.compiler.mr.expressions import NOTHING, Expressions
from redlib.compiler.mr.source import Node, suggestion_or_list
from redlib.compiler.mr.types import (
    INTEGER,
    NUMBERS,
    REAL,
    STRING,
    VOID,
    Struct,
    Type,
    Vector,
    has_vector,
    parts,
)
from redlib.compiler.mr.writer import Code, code_of, zero

_LIMITS = {
    "min_int": Code(str(-(2**31)), INTEGER, False),
    "max_int": Code(str(2**31 - 1), INTEGER),
    "min_double": Code(repr(-sys.float_info.max), REAL, False),
    "max_double": Code(repr(sys.float_info.max), REAL),
}
_ON_REALS = {
    "sqrt": "sqrt({})",
    "pow": "math.pow({}, {})",
    "floor": "floor({})",
    "ceil": "ceil({})",
}
_ARGUMENTS = {
    **dict.fromkeys([*_LIMITS, "rand"], 0),
    **dict.fromkeys(["toupper", "tolower", "length", "abs"], 1),
    **dict.fromkeys(["emit", "min", "max"], 2),
    **{name: form.count("{}") for name, form in _ON_REALS.items()},
}
_METHODS = {
    "size": 0,
    "length": 0,
    "empty": 0,
    "clear": 0,
    "push_back": 1,
    "add": 1,
    "at": 1,
    "get": 1,
    "append": 1,
}


class Calls(Expressions):
    def emit(self, key: Code, value: Code, at: Node) -> None:
        raise self.error("emit can be called only in @Map and @Reduce themselves", at)

    def _call(self, node: Node, name: Token, listed: Node) -> Code:
        arguments, this = listed.children, self.scope.get("this")
        methods = self._routines(this.type) if this else []
        if this and any(routine.name == name for routine in methods):
            self.reads.append(this)
            return self._method(code_of(this), name, arguments)
        if name.lower() in _ARGUMENTS and name.lower() not in self.declared.structs:
            self._check_count(name, arguments, _ARGUMENTS[name.lower()])
            return self._builtin(name.lower(), node, arguments)
        if type := self.declared.find_type(name):
            return self.construct(type, arguments, name)
        structs = self.declared.structs.values()
        known = [*_ARGUMENTS, "tokenize", *map(str, structs), *(each.name for each in methods)]
        if name in ("elif", "elseif", "elsif"):
            raise self.error("write else if", name)
        raise self.error(f"there is no function '{name}'{suggestion_or_list(name, known)}", name)

    def _check_count(self, name: Token, arguments: list[Node], count: int) -> None:
        if len(arguments) != count:
            reason = f"{name} takes {count} argument{'s' * (count != 1)}, not {len(arguments)}"
            raise self.error(reason, name)

    def _builtin(self, name: str, node: Node, arguments: list[Node]) -> Code:
        if name in _LIMITS:
            return _LIMITS[name]
        if name in _ON_REALS:
            reals = self.values(arguments, [REAL] * len(arguments))
            return Code(_ON_REALS[name].format(*(real.text for real in reals)), REAL)
        match name:
            case "emit":
                key, value = self.values(
                    arguments, [self.declared.key_out, self.declared.value_out]
                )
                self.emit(key, value, node)
                return NOTHING
            case "rand":
                self.facts.random.add(self.owner)
                return self.held(Code("rand(seed)", INTEGER), "drawn")
            case "length":
                return self.length(self.value(arguments[0]), arguments[0])
            case "toupper" | "tolower":
                text = self.typed(arguments[0], STRING)
                changed = f"{text}.upper()" if name == "toupper" else f"lower({text.text})"
                if text.variable is None:
                    return Code(changed, STRING)
                self.store(text, changed, arguments[0])
                return text
        codes = list(map(operators.number, self.values(arguments)))
        pair = operators.common(codes[0], codes[-1])
        if not pair or pair[0].type not in NUMBERS:
            raise self.error(f"{name} takes numbers", node)
        return Code(f"{name}({', '.join(code.text for code in pair[: len(codes)])})", pair[0].type)

    def _new_vector(self, node: Node, item: Node, listed: Node) -> Code:
        return self.construct(Vector(self.declared.value_type(item)), listed.children, node)

    def construct(self, type: Type, arguments: list[Node], at: Node | Token) -> Code:
        constructors = self._routines(type, constructs=True)
        if not arguments and all(routine.parameters for routine in constructors):
            return Code(zero(type), type, not isinstance(type, Vector))
        # The fields give displays their types, unless a constructor might be meant.
        counts = {1, *(len(routine.parameters) for routine in constructors)}
        if len(arguments) == len(parts(type)) and len(arguments) not in counts:
            assert isinstance(type, Struct)
            return self.struct(type, self.values(arguments, parts(type)))
        codes = self.values(arguments)
        if routine := self._choose(constructors, codes):
            return self._invoke(routine, None, codes, at)
        if len(codes) == 1 and codes[0].type == type:
            return Code(self.owned(codes[0]), type, codes[0].is_atom)
        if isinstance(type, Struct) and len(codes) == len(type.fields):
            return self.struct(type, list(map(self.convert, codes, parts(type), arguments)))
        if isinstance(type, Vector) and len(codes) <= 2:
            size = self.convert(codes[0], INTEGER, arguments[0])
            given = codes[1:] or [self.construct(type.item, [], at)]
            item = self.convert(given[0], type.item, arguments[-1])
            if has_vector(item.type):
                return Code(f"[{self.copied(item)} for _ in range({size.text})]", type)
            return Code(f"[{item.text}] * {size}", type, False)
        if len(codes) == 1 and not parts(type):
            return self.cast(codes[0], type, arguments[0])
        raise self.error(f"{type} has no constructor that takes {_listed(codes)}", at)

    def _method_call(self, node: Node, owner: Node, name: Token, listed: Node) -> Code:
        receiver, arguments = self.value(owner), listed.children
        if isinstance(receiver.type, Struct):
            return self._method(receiver, name, arguments)
        if name not in _METHODS:
            known = _METHODS if isinstance(receiver.type, Vector) else ["size", "empty", "at"]
            reason = f"{receiver.type} has no method '{name}'{suggestion_or_list(name, known)}"
            raise self.error(reason, name)
        self._check_count(name, arguments, _METHODS[name])
        match name:
            case "size" | "length":
                return self.length(receiver, owner)
            case "empty":
                return self._apply("==", self.length(receiver, owner), Code("0", INTEGER), name)
            case "at" | "get":
                return self.item(receiver, arguments[0], owner)
            case "clear":
                self.store(receiver, zero(receiver.type), owner)
                return NOTHING
        if not isinstance(receiver.type, Vector):
            raise self.error(f"only a vector has {name}, not {receiver.type}", name)
        item = self.owned(self.typed(arguments[0], receiver.type.item))
        with self.apart():
            self.store(receiver, receiver.text, owner)
        self.facts.changed_vectors.add(receiver.type)
        self.line(f"{receiver}.append({item})")
        return NOTHING

    def _method(self, receiver: Code, name: Token, arguments: list[Node]) -> Code:
        methods = self._routines(receiver.type)
        if not (named := [routine for routine in methods if routine.name == name]):
            reason = f"{receiver.type} has no method '{name}'"
            raise self.declared.source.unknown(reason, name, (each.name for each in methods))
        codes = self.values(arguments)
        if not (routine := self._choose(named, codes)):
            raise self.error(f"{name} does not take {_listed(codes)}", name)
        return self._invoke(routine, receiver, codes, name)

    def _routines(self, type: Type, constructs: bool = False) -> list[Routine]:
        return [r for r in self.declared.routines if r.owner is type and r.constructs == constructs]

    def _choose(self, routines: list[Routine], codes: list[Code]) -> Routine | None:
        """The first that takes these types as they are, or else the first that converts them."""
        types = {routine: [type for _, type in routine.parameters] for routine in routines}
        exact = [routine for routine in routines if types[routine] == [c.type for c in codes]]
        loose = [
            routine
            for routine in routines
            if len(types[routine]) == len(codes)
            and all(map(operators.converted, codes, types[routine]))
        ]
        return next(iter(exact + loose), None)

    def _invoke(
        self, routine: Routine, receiver: Code | None, codes: list[Code], at: Node | Token
    ) -> Code:
        """A method that changes its receiver returns that too, and it is stored back here."""
        function = self.module.translate(routine, at)
        changes = receiver is not None and self.is_written(routine.name)
        given = [
            self.convert(c, t, at) for c, (_, t) in zip(codes, routine.parameters, strict=True)
        ]
        arguments = [self.owned(code) if changes else code.text for code in given]
        if is_random := routine in self.facts.random:
            self.facts.random.add(self.owner)
            arguments.append("seed")
        call = f"{function}({', '.join([receiver.text, *arguments] if receiver else arguments)})"
        if receiver is None or not changes:
            code = Code(call, routine.result)
            return self.held(code, "result") if is_random or code.type == VOID else code
        changed = self.names.fresh("changed")
        result = (
            NOTHING if routine.result == VOID else Code(self.names.fresh("result"), routine.result)
        )
        self.line(f"{changed}{'' if result is NOTHING else f', {result}'} = {call}")
        if receiver.variable:
            self.store(receiver, changed, at)
        return result


def _listed(codes: list[Code]) -> str:
    return f"({', '.join(str(code.type) for code in codes)})"
