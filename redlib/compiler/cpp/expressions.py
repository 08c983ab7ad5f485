"""Prints types, literals and expressions. A user's text reaches the source only through here."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from redlib.compiler.errors import CompileError
from redlib.compiler.ir.nodes import Call, Captured, Const, Expr, Var
from redlib.compiler.ir.tidy import negation
from redlib.compiler.ir.types import BOOL, CASES, REGEX, Sequence, Tuple, Type, kind
from redlib.compiler.java.names import Names

_RESERVED = """
    alignas alignof and asm auto bitand bitor bool compl concept constexpr consteval constinit
    decltype delete explicit export extern friend inline mutable namespace noexcept not nullptr
    operator or register requires signed sizeof struct template typedef typeid typename typeof
    union unsigned using virtual xor errno linux unix stdin stdout stderr dprintf major minor
    i386 mr std out map reduce main positions
"""
_SCALARS = {"int": "int64_t", "float": "double", "bool": "bool", "text": "mr::Text"}

_OPERATORS = {
    "eq": "{} == {}",
    "ne": "{} != {}",
    "lt": "{} < {}",
    "le": "{} <= {}",
    "gt": "{} > {}",
    "ge": "{} >= {}",
    "bool.and": "bool({} & {})",
    "bool.or": "bool({} | {})",
    "bool.xor": "{} != {}",
    "not": "!{}",
    "select": "{} ? {} : {}",
    "int.and": "{} & {}",
    "int.or": "{} | {}",
    "int.xor": "{} ^ {}",
    "int.invert": "~{}",
    "int.step": "{} + {} * {}",
    "float.add": "{} + {}",
    "float.subtract": "{} - {}",
    "float.multiply": "{} * {}",
    "float.negate": "-{}",
    "text.equal": "{} == {}",
    "value.equal": "{} == {}",
    "text.is_empty": "{}.size == 0",
}
_POSTFIXES = {
    "seq.length": "{}.size",
    "list.items": "{}->items()",
    "seq.at": "{}[{}]",
}
_CALLS = {
    "bool.to_int": "int64_t({})",
    "int.to_float": "double({})",
    "int.exact_float": "double({})",
    "float.abs": "std::fabs({})",
    "float.copysign": "std::copysign({}, {})",
    "math.sqrt": "std::sqrt({})",
    "math.fmod": "std::fmod({}, {})",
    "float.is_nan": "std::isnan({})",
    "regex.find_all": "mr::words(memory, {1})",
    "split.on_whitespace": "mr::fields(memory, {0})",
}
# The rest are functions: "family.name" is `mr::family_name`.
_FUNCTIONS = """
    require int.add int.subtract int.multiply int.negate int.abs int.floor_divide int.modulo
    int.shift_left int.shift_right int.range_length float.divide float.truncate float.floor
    float.power parse.to_int parse.to_float text.compare
    text.is_ascii chars.length chars.get seq.get seq.set seq.slice
""".split()  # noqa: SIM905
_ALLOCATING = """
    text.concat text.replace text.change_case format.integer format.real seq.copy seq.repeat
    seq.stride list.of list.append
""".split()  # noqa: SIM905


class CppNames(Names):
    def __init__(self) -> None:
        super().__init__()
        self._taken |= set(_RESERVED.split())


def cpp_type(type: Type) -> str:
    match type:
        case Tuple(items):
            return f"std::tuple<{', '.join(map(cpp_type, items))}>"
        case Sequence(item, mutable=mutable):
            return f"mr::List<{cpp_type(item)}>*" if mutable else f"mr::Seq<{cpp_type(item)}>"
    if kind(type) not in _SCALARS:
        raise CompileError(f"a value of type {type} cannot be translated to C++")
    return _SCALARS[kind(type)]


def literal(value: Any, type: Type) -> str:
    match type:
        case Tuple(items):
            return f"{cpp_type(type)}{{{', '.join(map(literal, value, items))}}}"
        case Sequence(item):
            return (
                f"mr::lasting<{cpp_type(item)}>({{{', '.join(literal(v, item) for v in value)}}})"
            )
    if isinstance(value, str):
        return f"mr::text({quoted(value)})"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        if not -(2**63) <= value < 2**63:
            raise CompileError(f"{value} does not fit the 64 bits of a generated program")
        return "INT64_MIN" if value == -(2**63) else f"{value}L"
    if math.isfinite(value):
        return repr(value)
    return "double(NAN)" if math.isnan(value) else "HUGE_VAL" if value > 0 else "-HUGE_VAL"


def quoted(text: str) -> str:
    """A string literal. Question marks are escaped since they could make a trigraph."""
    plain = (" " <= chr(byte) <= "~" and chr(byte) not in '"\\?' for byte in text.encode())
    pieces = (chr(b) if ok else f"\\{b:03o}" for b, ok in zip(text.encode(), plain, strict=True))
    return f'"{"".join(pieces)}"'


class Expressions:
    def __init__(self, names: Names, global_in: Callable[[Captured], str | None]) -> None:
        """`global_in` gives the variable for the one item of a captured list, if there is one."""
        self.names = names
        self.constants: dict[str, str] = {}
        """The declaration of each, by its name."""
        self._global_in = global_in

    def code(self, expr: Expr) -> str:
        match expr:
            case Var():
                return self.names.of(expr, expr.name)
            case Captured() if expr.type in (CASES, REGEX):
                return f"mr::{expr.name}"
            case Captured():
                return self._constant(expr.name, expr.value, expr.type)
            case Const(value=str(text)):
                return self._constant(f"text {text[:20]}", text, expr.type)
            case Call("seq.get", (Captured() as box, _)) if variable := self._global_in(box):
                return variable
            case Const():
                return literal(expr.value, expr.type)
        assert isinstance(expr, Call)
        return self._call(expr)

    def _constant(self, wish: str, value: Any, type: Type) -> str:
        code = literal(value, type)
        name = self.names.of(code, wish)
        self.constants[name] = f"static const {cpp_type(type)} {name} = {code};"
        return name

    def _call(self, call: Call) -> str:
        op, args = call.op, call.args
        if op == "select" and (logical := self._logical(*args)):
            return logical
        if op in ("seq.at", "seq.get") and isinstance(args[0].type, Tuple):
            assert isinstance(args[1], Const)
            return f"std::get<{args[1].value}>({self.code(args[0])})"
        if op == "seq.get" and isinstance(args[1], Const) and args[1].value < 0:
            return f"mr::seq_get_back({self.code(args[0])}, {-args[1].value})"
        if op == "seq.concat":  # A long display is made in halves, each a tuple.
            joined = f"std::tuple_cat({', '.join(map(self.code, args))})"
            return self._from_tuple(joined, call.type)
        if op in _OPERATORS:
            return _OPERATORS[op].format(*map(self._operand, args))
        if op in _POSTFIXES:
            return _POSTFIXES[op].format(self._operand(args[0]), *map(self.code, args[1:]))
        codes = list(map(self.code, args))
        if op in _CALLS:
            return _CALLS[op].format(*codes)
        if op in _FUNCTIONS or op in _ALLOCATING:
            codes = ["memory", *codes] if op in _ALLOCATING else codes
            return f"mr::{op.replace('.', '_')}({', '.join(codes)})"
        return self._making(call, codes)

    def _making(self, call: Call, codes: list[str]) -> str:
        match call.op, call.type:
            case "retype", type if cpp_type(type) == cpp_type(call.args[0].type):
                return self._operand(call.args[0])
            case "retype", type if isinstance(call.args[0].type, Tuple):
                return self._from_tuple(codes[0], type)
            case (("row" | "seq.make"), Tuple()):
                return f"{cpp_type(call.type)}{{{', '.join(codes)}}}"
            case "seq.make", Sequence(item):
                return f"mr::seq_make<{cpp_type(item)}>(memory, {{{', '.join(codes)}}})"
            case "list.empty", Sequence(item):
                return f"mr::list_empty<{cpp_type(item)}>(memory)"
        raise CompileError(f"the operation {call.op} cannot be translated to C++")

    def _from_tuple(self, code: str, type: Type) -> str:
        if isinstance(type, Sequence):
            return f"mr::seq_of_tuple<{cpp_type(type.item)}>(memory, {code})"
        return code

    def _logical(self, condition: Expr, yes: Expr, no: Expr) -> str | None:
        if no == Const(False, BOOL):
            return f"{self._operand(condition)} && {self._operand(yes)}"
        if no == Const(True, BOOL):
            return f"{self._operand(negation(condition))} || {self._operand(yes)}"
        return None

    def _operand(self, expr: Expr) -> str:
        code = self.code(expr)
        compound = isinstance(expr, Call) and expr.op in _OPERATORS
        return f"({code})" if compound or code.startswith("-") else code
