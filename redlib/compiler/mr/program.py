"""A whole program, translated to Python."""

from __future__ import annotations

import hashlib
import linecache
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from lark import Token

from redlib.compiler.mr import library
from redlib.compiler.mr.declarations import Declarations, Routine
from redlib.compiler.mr.phases import Form, Map, Reduce, RoutineWriter, Setup
from redlib.compiler.mr.source import Node, ProgramError, ProgramText
from redlib.compiler.mr.statements import LINE_MARK
from redlib.compiler.mr.syntax import parse
from redlib.compiler.mr.types import BOOLEAN, REAL, Struct, Type, parts
from redlib.compiler.mr.writer import Facts, Module
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.library import patterns
from redlib.compiler.python.library.registry import METHODS, function
from redlib.compiler.python.values import Known, Value
from redlib.reductions import BuiltIn, DoubleSum, Each, ListJoin, LongSum, MapUnion, Maximum, Sum

MAX_CALLS = 24
"""How deeply routines may call each other."""

Reduction = BuiltIn[Any, Any, Any]
Stage = Callable[[Any], Iterator[Any]]


@function(library.words)
def _compiled_words(flow: Flow, text: Value) -> Value:
    """Compiled patterns are no slower for knowing all of Unicode, so one serves."""
    pattern = patterns.compiled(flow, Known(library.word_pattern(), "word"))
    found: Value = METHODS["pattern", "findall"](flow, pattern, text)
    return found


class _Pass:
    """One translation, of what the job reaches or else of every routine."""

    def __init__(self, declared: Declarations, facts: Facts, everything: bool = False) -> None:
        self.module = module = Module(declared, facts, self._routine)
        self.functions: list[list[str]] = []
        self._names = {r: module.names.fresh(f"{r.owner}_{r.name}") for r in declared.routines}
        self._written: set[Routine] = set()
        self._open: list[Routine] = []
        self.setup, self.map = Setup(module), Map(module, Form.of(declared))
        self.functions.append(self.setup.write())
        self.read_in_setup = set(facts.read)
        self.written_in_setup = set(self.setup.writes)
        for routine in declared.routines if everything else ():
            self._routine(routine, routine.name)
        self.functions.append(self.map.write("map_record"))
        # A reducer's `rand` is seeded by the position of its first value, which a list loses.
        if Form.of(declared) is Form.PLACED and declared.reducer.children[0] not in facts.random:
            self.functions.append(Map(module, Form.LISTED).write("map_in_order"))
        self.functions.append(Reduce(module, declared.reducer).write())

    def _routine(self, routine: Routine, at: Node | Token) -> str:
        error = self.module.declared.source.error
        if routine in self._open:
            raise error(f"{routine.name} cannot call itself; write a loop", at)
        if len(self._open) == MAX_CALLS:
            raise error(f"calls may be nested at most {MAX_CALLS} deep", at)
        if routine not in self._written:
            self._written.add(routine)
            self._open.append(routine)
            self.functions.append(RoutineWriter(self.module, routine).write(self._names[routine]))
            self._open.pop()
        return self._names[routine]


class Translation:
    """A checked program. Raises `ProgramError`."""

    def __init__(self, source: ProgramText) -> None:
        self.declared = declared = Declarations(parse(source), source)
        try:
            _Pass(declared, Facts(), everything=True)
            facts = Facts()
            first, final = _Pass(declared, facts), _Pass(declared, facts)
            self.python = (
                "\n\n\n".join("\n".join(lines) for lines in final.functions if lines) + "\n"
            )
            digest = hashlib.sha256(self.python.encode()).hexdigest()[:8]
            name = f"<{declared.name} as Python, {digest}>"
            self._code = compile(self.python, name, "exec", dont_inherit=True)
        except (RecursionError, MemoryError, SyntaxError):
            raise source.error(
                "this job is nested too deeply; split it up", declared.name
            ) from None
        self.globals = {str(name): variable for name, variable in final.module.globals.items()}
        self.flags = [str(flag.declared) for flag in final.module.flags]
        self.form = Form.of(declared)
        """That of `map_record`. There may also be a `map_in_order`, whose form is `LISTED`."""
        self.sees_position = final.map.sees_position
        self.required = [
            str(each.declared)
            for each in final.setup.bare
            if each.declared.start_pos in facts.read
            and each.type != BOOLEAN
            and each not in final.written_in_setup
        ]
        """The globals that the caller must set."""
        self.used_in_setup = {
            name
            for name, each in self.globals.items()
            if each.declared.start_pos in first.read_in_setup
        }

    def reduction(self, form: Form) -> Reduction:
        match form:
            case Form.SUMS:
                return MapUnion(_sum_of(self.declared.value_out))
            case Form.SLOTS:
                return MapUnion(MapUnion(Sum()))
            case Form.PLACED:
                return MapUnion(MapUnion(Maximum()))  # Each place has one value.
            case Form.LISTED:
                return MapUnion(ListJoin())

    def is_numbered(self, form: Form) -> bool:
        """Whether the mapper takes `(position, line)`, and not a bare line."""
        return self.sees_position or form is Form.PLACED

    def where(self, error: BaseException | None) -> str:
        """The end of a message, which names the program's line if the error came from one."""
        import traceback

        # An error from another process has its traceback only as text.
        trace = "".join(traceback.format_exception(error))
        numbers = re.findall(rf'File "{re.escape(self._code.co_filename)}", line (\d+)', trace)
        lines = self.python.split("\n")
        marks = [
            mark[1] for number in numbers if (mark := LINE_MARK.search(lines[int(number) - 1]))
        ]
        return f" (at {self.declared.source.path}, line {marks[-1]})" if marks else ""

    def check_given(self, given: Mapping[str, Any], names: list[str]) -> None:
        for name in names:
            if name not in given:
                raise self.declared.source.error(
                    f"'{name}' has no value; give it one here, with --set {name}=VALUE, "
                    f"or with redlib.load(..., {name}=VALUE)",
                    self.globals[name].declared,
                )

    def namespace(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The program's functions and globals, new for one run."""
        filename = self._code.co_filename
        # The compiler reads a function's source, and so do tracebacks.
        linecache.cache[filename] = len(self.python), None, self.python.splitlines(True), filename
        namespace = {"__name__": "__redlib_program__", **library.NAMES}
        exec(self._code, namespace)
        try:
            namespace["setup"](given)
        except (ArithmeticError, LookupError, ValueError) as error:
            reason = f"the globals cannot be worked out: {error}{self.where(error)}"
            raise ProgramError(reason) from error
        namespace["map_record"].__name__ = str(self.declared.name)
        return namespace


def _sum_of(type: Type) -> Reduction:
    if isinstance(type, Struct):
        return Each(*map(_sum_of, parts(type)))
    return DoubleSum() if type == REAL else LongSum()
