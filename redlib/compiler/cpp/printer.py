"""Prints a module as a function that gives what it yields to `out`."""

from __future__ import annotations

from redlib.compiler.cpp.expressions import Expressions, cpp_type
from redlib.compiler.errors import CompileError
from redlib.compiler.ir.nodes import (
    Assign,
    Block,
    Break,
    Call,
    Const,
    Continue,
    Do,
    Emit,
    Expr,
    For,
    HandBack,
    If,
    Label,
    Loop,
    Module,
    Stmt,
    Throw,
    Var,
)
from redlib.compiler.ir.scopes import declarations
from redlib.compiler.java.statements import indented

_MOST_UNROLLED = 6


def print_function(module: Module, name: str, expressions: Expressions) -> list[str]:
    body, leave = module.body, None
    if body and type(last := body[-1]) is Block:
        body, leave = [*body[:-1], *last.body], last.label
    record = f"{cpp_type(module.record.type)} {expressions.code(module.record)}"
    statements = _Statements(expressions, declarations(body, module.record), leave)
    return [
        "template <class Out>",
        f"MR_INLINE static void {name}({record}, Out& out, [[maybe_unused]] mr::Memory& memory) {{",
        *indented(statements.block(body)),
        "}",
    ]


class _Statements:
    """C++ has no labelled break, so a jump out of more than one loop is a `goto`."""

    def __init__(
        self, expressions: Expressions, declared: dict[Stmt, list[Var]], leave: Label | None
    ) -> None:
        self._code = expressions.code
        self._names = expressions.names
        self._declared = declared
        self._leave = leave
        self._loops: list[Label] = []
        self._targets: dict[tuple[str, Label], str] = {}

    def block(self, block: list[Stmt]) -> list[str]:
        lines = []
        for statement in block:
            type = ""
            for variable in self._declared.get(statement, ()):
                if isinstance(statement, Assign) and statement.target is variable:
                    type = f"{cpp_type(variable.type)} "
                else:
                    lines.append(f"{cpp_type(variable.type)} {self._code(variable)}{{}};")
            first, *rest = self._statement(statement)
            lines += [type + first, *rest]
        return lines

    def _statement(self, statement: Stmt) -> list[str]:
        match statement:
            case Assign(target, value):
                return [f"{self._code(target)} = {self._code(value)};"]
            case Do(value):
                return [f"{self._code(value)};"]
            case Emit(value):
                return [self._emit(value)]
            case If():
                return self._if(statement)
            case For() if _is_short_and_straight(statement.body):
                count, index = self._code(statement.value), self._code(statement.index)
                head = f"mr::repeat({count}, [&](int64_t {index}) MR_INLINE_LAMBDA {{"
                return [head, *indented(self.block(statement.body)), "});"]
            case Block():
                return self._labelled(statement)
            case Break(label):
                return ["return;" if label is self._leave else self._jump("break", label)]
            case Continue(label):
                return [self._jump("continue", label)]
            case HandBack() | Throw():
                return ["mr::refuse();"]
        raise CompileError(f"{type(statement).__name__} cannot be translated to C++")

    def _emit(self, value: Expr) -> str:
        parts: list[Expr] = []
        while isinstance(value, Call) and value.op == "pair":
            key, value = value.args
            parts.append(key)
        match parts:
            case [Call("row", (Const(value=None), flag)), *_]:
                return f"out.flag({self._code(flag)});"
            case [] if isinstance(value, Call) and value.op == "row":
                return f"out.emit({', '.join(map(self._code, value.args))});"
        return f"out.emit({', '.join(map(self._code, [*parts, value]))});"

    def _if(self, choice: If) -> list[str]:
        lines = [f"if ({self._code(choice.value)}) {{", *indented(self.block(choice.then))]
        match rest := choice.otherwise:
            case [If() as inner] if not self._declared.get(inner):
                first, *others = self._if(inner)
                return [*lines, f"}} else {first}", *others]
        return [*lines, *(["} else {", *indented(self.block(rest))] if rest else []), "}"]

    def _labelled(self, block: Block) -> list[str]:
        head = "while (true) " if isinstance(block, Loop) else ""
        if isinstance(block, For):
            index, end = self._code(block.index), self._names.fresh("end")
            start = f"int64_t {index} = 0, {end} = {self._code(block.value)}"
            head = f"for ({start}; {index} < {end}; {index}++) "
        self._loops += [block.label] * bool(head)
        body = self.block(block.body)
        if head:
            self._loops.pop()
        if again := self._targets.get(("continue", block.label)):
            body = ["{", *indented(body), "}", f"{again}:;"]
        after = self._targets.get(("break", block.label))
        return [f"{head}{{", *indented(body), "}", *([f"{after}:;"] if after else [])]

    def _jump(self, word: str, label: Label) -> str:
        if self._loops[-1:] == [label]:
            return f"{word};"
        wish = f"{'after' if word == 'break' else 'next'} {label.name}"
        self._targets[word, label] = name = self._names.of((word, label), wish)
        return f"goto {name};"


def _is_short_and_straight(body: list[Stmt]) -> bool:
    return len(body) <= _MOST_UNROLLED and all(isinstance(each, Assign) for each in body)
