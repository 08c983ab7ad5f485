"""Prints expressions, and collects the fields that they need."""

from __future__ import annotations

from redlib.compiler.ir.nodes import Call, Captured, Const, Expr, Var
from redlib.compiler.ir.operations import LIBM, OPERATIONS, TRANSCENDENTAL
from redlib.compiler.ir.tidy import negation
from redlib.compiler.ir.types import BOOL, Type, kind, layout, parts
from redlib.compiler.java.names import Names, camel_case, literal

# An operation "family.some_name" is `Class.someName(memory, ...)`, unless a table below has it.
_CLASSES = {
    "int": "Ints",
    "float": "Floats",
    "math": "Maths",
    "libm": "Libm",
    "decimal": "Decimals",
    "time": "Times",
    "time_parser": "TimeParser",
    "time_formats": "TimeFormats",
    "number": "Cells",
    "optional": "Cells",
    "record": "Cells",
    "text": "Texts",
    "chars": "Characters",
    "strip": "Strips",
    "split": "Splits",
    "fields": "Fields",
    "parse": "Parsing",
    "format": "Formats",
    "seq": "Sequences",
    "list": "Lists",
    "table": "Tables",
    "value": "Comparing",
}
_TYPES = {
    "float": "double",
    "bool": "boolean",
    "truth": "boolean",
    "regex": "Regex",
    "cases": "Cases",
    "translation": "Translation",
}
_SEPARATING = {"split.on", "fields.cut", "text.cut"}
_WITHOUT_MEMORY = {"int", "float", "math", "libm", "decimal", "time", "number", "optional"}

_OPERATORS = {
    "eq": "{} == {}",
    "ne": "{} != {}",
    "lt": "{} < {}",
    "le": "{} <= {}",
    "gt": "{} > {}",
    "ge": "{} >= {}",
    "select": "{} ? {} : {}",
    "bool.and": "{} & {}",
    "bool.or": "{} | {}",
    "bool.xor": "{} ^ {}",
    "bool.to_int": "{} ? 1L : 0L",
    "int.and": "{} & {}",
    "int.or": "{} | {}",
    "int.xor": "{} ^ {}",
    "int.step": "{} + (long) {} * {}",
    "int.to_float": "(double) {}",
    "float.add": "{} + {}",
    "float.subtract": "{} - {}",
    "float.multiply": "{} * {}",
    "float.negate": "-{}",
    "optional.is_none": "{} == Cells.NONE",
    "text.is_empty": "View.length({}) == 0",
}
_PREFIXES = {"not": "!", "int.invert": "~"}

_CALLS = {
    "require": "Usual.require({})",
    "float.abs": "Math.abs({})",
    **{op: op.capitalize() + "({})" for op in TRANSCENDENTAL},
    **{LIBM[op]: LIBM[op].capitalize() + "(Libm.ifBound({}))" for op in TRANSCENDENTAL},
    "math.log2": "Maths.log2({})",
    "math.atan2": "Math.atan2({}, {})",
    "libm.atan2": "Libm.atan2(Libm.ifBound({}), {})",
    "float.copysign": "Math.copySign({}, Floats.ordinary({}))",
    "float.is_nan": "Double.isNaN({})",
    "float.is_infinite": "Double.isInfinite({})",
    "float.is_finite": "Double.isFinite({})",
    "math.norm": "Maths.norm(memory, {})",
    "number.pack": "Cells.number({}, {})",
    "decimal.parse": "Decimals.parse(memory, {})",
    "text.after": "Texts.after({}, {})",
    "text.before_cut": "Texts.beforeCut({}, {})",
    "text.after_cut": "Texts.afterCut({}, {})",
    "text.change_case": "{}.apply(memory, {})",
    "text.translate": "{}.apply(memory, {})",
    "text.title": "{}.title(memory, {}, {}, {})",
    "text.test": "Classes.test(memory, {}, {})",
    "record.empty": "Cells.EMPTY_RECORD",
    "seq.length": "View.length({})",
    "seq.slice": "Sequences.slice({}, {}, {})",
    "seq.expect": "Sequences.expect({}, {}, {})",
}


def java_type(type: Type) -> str:
    return _TYPES.get(kind(type), "long")


def from_cell(code: str, type: Type) -> str:
    forms = {"float": "Double.longBitsToDouble({})", "bool": "({} != 0)"}
    return forms.get(kind(type), "{}").format(code)


class Expressions:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.layouts: dict[str, str] = {}
        """The name of the static field for each layout's literal."""
        self.texts: dict[str, str] = {}
        """The name of the field for each constant text."""
        self.json_readers: dict[str, str] = {}
        """The layout that each of these fields reads."""
        self.separator = ""
        """The first constant that anything is split on, which a reader can look for in bulk."""

    def code(self, expr: Expr) -> str:
        match expr:
            case Var() | Captured():
                return self.names.of(expr, expr.name)
            case Const(value=None):
                return "Cells.NONE"
            case Const(value=str(text)):
                if text not in self.texts:
                    self.texts[text] = self.names.fresh(f"text {text[:20]}")
                return self.texts[text]
            case Const():
                return literal(expr.value)
        assert isinstance(expr, Call)
        return self._call(expr)

    def cell(self, expr: Expr) -> str:
        """An expression as a container holds it."""
        if kind(expr.type) == "bool":
            return f"{self._operand(expr)} ? 1L : 0L"
        code = self.code(expr)
        return f"Double.doubleToRawLongBits({code})" if kind(expr.type) == "float" else code

    def layout(self, type: Type) -> str:
        return self.layouts.setdefault(literal(layout(type)), f"LAYOUT_{len(self.layouts) + 1}")

    def bare_call(self, call: Call) -> str:
        """A call whose result stays a cell."""
        if call.op in _CALLS:
            return _CALLS[call.op].format(*map(self.code, call.args))
        if call.op == "json.load":
            self.json_readers[reader := self.names.fresh("json")] = self.layout(call.type)
            return f"{reader}.load(memory, {self.code(call.args[0])})"
        family, name = call.op.split(".")
        args = list(map(self._argument, OPERATIONS[call.op].parameters, call.args))
        if call.op in _SEPARATING and isinstance(call.args[1], Const | Captured):
            self.separator = self.separator or args[1]
        owner = args.pop(0) if family == "regex" else _CLASSES[family]
        memory = [] if family in _WITHOUT_MEMORY else ["memory"]
        return f"{owner}.{camel_case(name)}({', '.join(memory + args)})"

    def _call(self, call: Call) -> str:
        op, args = call.op, call.args
        if op == "retype":
            return self.code(args[0])
        if op == "select" and (logical := self._logical(*args)):
            return logical
        if op in _OPERATORS:
            return _OPERATORS[op].format(*map(self._operand, args))
        if op in _PREFIXES:
            return _PREFIXES[op] + self._operand(args[0])
        if op == "seq.make":
            code = f"Sequences.allocate(memory, {len(args)})"
            for position, item in enumerate(args):
                code = f"Sequences.with(memory, {code}, {position}, {self.cell(item)})"
            return code
        code = self.bare_call(call)
        return from_cell(code, call.type) if OPERATIONS[op].result == "item" else code

    def _logical(self, condition: Expr, yes: Expr, no: Expr) -> str | None:
        for test, rest, fixed in ((condition, yes, no), (negation(condition), no, yes)):
            if fixed == Const(False, BOOL):
                return f"{self._operand(test)} && {self._operand(rest)}"
            if fixed == Const(True, BOOL):
                return f"{self._operand(negation(test))} || {self._operand(rest)}"
        return None

    def _argument(self, parameter: str, arg: Expr) -> str:
        if parameter == "key":
            return f"{self.layout(arg.type)}, {self.cell(arg)}"
        if parameter == "keys":
            return f"{self.layout(parts(arg.type)[0])}, {self.code(arg)}"
        return self.cell(arg) if parameter == "item" else self.code(arg)

    def _operand(self, expr: Expr) -> str:
        while isinstance(expr, Call) and expr.op == "retype":
            expr = expr.args[0]
        code = self.code(expr)
        compound = isinstance(expr, Call) and expr.op in _OPERATORS
        return f"({code})" if compound or code.startswith("-") else code
