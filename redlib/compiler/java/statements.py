"""Prints statements."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from redlib.compiler.ir.nodes import (
    Assign,
    Block,
    Break,
    Call,
    Const,
    Continue,
    Do,
    Emit,
    For,
    HandBack,
    If,
    Label,
    Loop,
    Stmt,
    Throw,
    Try,
    Var,
    walk,
)
from redlib.compiler.ir.operations import OPERATIONS
from redlib.compiler.java.expressions import Expressions, java_type
from redlib.compiler.java.outputs import Outputs
from redlib.compiler.java.parts import Part

_RAISED = {
    ValueError: "Raised.VALUE_ERROR",
    IndexError: "Raised.INDEX_ERROR",
    KeyError: "Raised.KEY_ERROR",
    ZeroDivisionError: "Raised.ZERO_DIVISION_ERROR",
    TypeError: "Raised.TYPE_ERROR",
    AttributeError: "Raised.ATTRIBUTE_ERROR",
}
_Exits = dict[tuple[type[Break | Continue], Label], int]
_CHECK = "memory.checkCancelled();"


def indented(lines: Iterable[str]) -> list[str]:
    return [line and f"    {line}" for line in lines]


class Statements:
    """Prints the body of the loop over records, in which `leave` goes on to the next."""

    def __init__(
        self,
        expressions: Expressions,
        outputs: Outputs,
        declared: dict[Stmt, list[Var]],
        shared: Collection[Var],
        leave: Label | None,
    ) -> None:
        self.methods: list[str] = []
        """The lines of the methods for the parts of a long body."""
        self.record_label = ""
        """The label that the loop over records needs."""
        self._expressions = expressions
        self._code = expressions.code
        self._names = expressions.names
        self._outputs = outputs
        self._declared = {at: [v for v in each if v not in shared] for at, each in declared.items()}
        self._shared = shared
        self._exits: _Exits | None = None
        """In a part, the jumps out of it. Its method returns the number of the one to make."""
        self._open: set[Label] = set()
        self._leave = leave
        self._loops: list[Label] = []
        self._named: set[Label] = set()

    def block(self, block: list[Stmt]) -> list[str]:
        lines = []
        for statement in block:
            for variable in self._declared.get(statement, ()):
                if not self._declares(statement, variable):
                    type = java_type(variable.type)
                    zero = "false" if type == "boolean" else "0"
                    lines.append(f"{type} {self._code(variable)} = {zero};")
            lines += self._statement(statement)
        return lines

    def _declares(self, statement: Stmt, variable: Var) -> bool:
        here = variable in self._declared.get(statement, ())
        return here and isinstance(statement, Assign) and statement.target is variable

    def _statement(self, statement: Stmt) -> list[str]:
        match statement:
            case Assign(target, value):
                type = f"{java_type(target.type)} " if self._declares(statement, target) else ""
                return [f"{type}{self._code(target)} = {self._code(value)};"]
            case Do(Call(op) as call) if OPERATIONS[op].effect:
                return [f"{self._expressions.bare_call(call)};"]
            case Emit(value):
                return self._outputs.lines(value)
            case If():
                return self._if(statement)
            case Block():
                return self._labelled(statement)
            case Part():
                return self._part(statement)
            case Break(label) | Continue(label) if (
                self._exits is not None and label not in self._open
            ):
                jump = statement.__class__, label
                return [f"return {self._exits.setdefault(jump, len(self._exits) + 1)};"]
            case Break(label) if label is self._leave:
                if not self._loops:
                    return ["continue;"]
                self.record_label = "eachRecord: "
                return ["continue eachRecord;"]
            case Break(label):
                return [self._jump("break", label)]
            case Continue(label):
                return [self._jump("continue", label)]
            case HandBack():
                return ["throw Unusual.RECORD;"]
            case Throw(exception):
                return [f"throw {_RAISED[exception]};"]
            case Try():
                return self._try(statement)
        raise AssertionError(f"cannot print {statement}")

    def _if(self, choice: If) -> list[str]:
        lines = [f"if ({self._code(choice.value)}) {{", *indented(self.block(choice.then))]
        match choice.otherwise:
            case []:
                return [*lines, "}"]
            case [If() as inner] if not self._declared.get(inner):
                first, *rest = self._if(inner)
                return [*lines, f"}} else {first}", *rest]
        return [*lines, "} else {", *indented(self.block(choice.otherwise)), "}"]

    def _labelled(self, block: Block) -> list[str]:
        head, checks = "", list[str]()
        self._open.add(block.label)
        if isinstance(block, Loop):
            head, checks = self._loop_head(block)
            self._loops.append(block.label)
        body = self.block(block.body)
        if isinstance(block, Loop):
            self._loops.pop()
        label = f"{self._label(block.label)}: " if block.label in self._named else ""
        return [f"{label}{head}{{", *indented(checks + body), "}"]

    def _loop_head(self, loop: Loop) -> tuple[str, list[str]]:
        """The head of a loop, and the lines that keep it from outlasting a cancelled job."""
        if not isinstance(loop, For):
            return "while (true) ", [_CHECK]
        index, count = self._code(loop.index), self._code(loop.value)
        checks = [_CHECK] if any(isinstance(inner, Loop) for inner in walk(loop.body)) else []
        start = f"{index} = 0" if loop.index in self._shared else f"int {index} = 0"
        if isinstance(loop.value, Const) and 0 <= loop.value.value < 2**16:
            return f"for ({start}; {index} < {loop.value.value}; {index}++) ", checks
        if not loop.bounded:
            checks = checks or [f"if (({index} & 0xFFFF) == 0xFFFF) {{", f"    {_CHECK}", "}"]
        if not (isinstance(loop.value, Call) and loop.value.op == "seq.length"):
            count = f"Ints.turns({count})"
        end = self._names.fresh("end")
        if loop.index in self._shared:
            return f"for (int {end} = {count} + ({start}); {index} < {end}; {index}++) ", checks
        return f"for ({start}, {end} = {count}; {index} < {end}; {index}++) ", checks

    def _part(self, part: Part) -> list[str]:
        outer = self._exits, self._open, self._loops
        exits: _Exits = {}
        self._exits, self._open, self._loops = exits, set(), []
        body = self.block(part.body)
        self._exits, self._open, self._loops = outer
        name, taken = self._names.fresh("part"), self._names.fresh("exit")
        # Java lets a statement follow an `if` whether or not its block can end.
        lines = ["if (true) {", *indented(body), "}", "return 0;"]
        self.methods += ["", f"private int {name}() {{", *indented(lines), "}"]
        call = [f"int {taken} = {name}();" if exits else f"{name}();"]
        for (jump, label), number in exits.items():
            call += [f"if ({taken} == {number}) {{", *indented(self._statement(jump(label))), "}"]
        return call

    def _jump(self, word: str, label: Label) -> str:
        if self._loops[-1:] == [label]:
            return f"{word};"
        self._named.add(label)
        return f"{word} {self._label(label)};"

    def _label(self, label: Label) -> str:
        return self._names.of(label, label.name)

    def _try(self, attempt: Try) -> list[str]:
        raised = self._names.fresh("raised")
        cases: list[str] = []
        for exceptions, block in attempt.handlers:
            test = " || ".join(f"{raised} == {_RAISED[exception]}" for exception in exceptions)
            cases += [f"{'} else ' if cases else ''}if ({test}) {{", *indented(self.block(block))]
        cases += ["} else {", f"    throw {raised};", "}"]
        body = indented(self.block(attempt.body))
        return ["try {", *body, f"}} catch (Raised {raised}) {{", *indented(cases), "}"]
