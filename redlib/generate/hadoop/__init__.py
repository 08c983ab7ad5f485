"""A job as a Java program for Hadoop. `CompiledJob.java` and the core jar are copied next to it."""

from __future__ import annotations

import base64
import textwrap
import zlib
from pathlib import Path
from typing import Any

from redlib.compiler import compile_mapper
from redlib.compiler.ir.nodes import Module
from redlib.compiler.ir.types import layout
from redlib.compiler.java.names import literal
from redlib.compiler.java.printer import print_java
from redlib.compiler.java.statements import indented
from redlib.compiler.mr.types import Struct, shape
from redlib.compiler.python.data import encode
from redlib.generate.stages import IN_ORDER, MARK, Stages
from redlib.job import Job
from redlib.jvm.runtime import CORE_JAR, JavaUnavailableError
from redlib.reductions import codec

_PROGRAM = """\
// {mark}, for Hadoop. To build and run:
//
//   export HADOOP_CLASSPATH=redlib-core.jar
//   javac -cp "$(hadoop classpath)" -d classes CompiledJob.java {name}.java {others}
//   jar cf {name}.jar -C classes .
//   hadoop jar {name}.jar {name} -libjars redlib-core.jar [--set NAME=VALUE]... INPUT... OUTPUT
{imports}import org.apache.hadoop.util.ToolRunner;
import redlib.standalone.Program;
import redlib.standalone.Rows;
import redlib.standalone.Stage;

public final class {name} extends CompiledJob {{
    public static void main(String[] arguments) throws Exception {{
        System.exit(ToolRunner.run(new {name}(), arguments));
    }}

    @Override
    protected Program program() {{
{body}
    }}
}}
"""
_TUPLE_HEAD = 5
"""The bytes with which `marshal` starts a tuple."""
_LINE = 100
_MOST_LINES = 6000
"""Past this, a class cannot set up its strings in one method."""


def program_files(stages: Stages, name: str) -> dict[str, bytes]:
    program, writer = stages.program, _Writer(name)
    writer.stage("map", *writer.printed(stages.map, stages), stages.reduction)
    calls = []
    if stages.reduce:
        writer.stage("reduce", *writer.printed(stages.reduce, stages), IN_ORDER)
        calls.append(".reduce(reduce)")
    for each in stages.globals:
        if not each.is_fixed:
            calls.append(f".global({literal(each.name)}, {literal(shape(each.type))})")
    if defaults := {each.name: each.value for each in stages.globals if each.value is not None}:
        calls.append(f".defaults({writer.data('DEFAULTS', codec.dumps(defaults))})")
    calls += [f".flag({literal(flag)})" for flag in program.flags]
    return writer.files(stages.positions, 1, isinstance(stages.declared.value_out, Struct), calls)


def job_files(job: Job[Any, Any], name: str, depth: int, has_parts: bool) -> dict[str, bytes]:
    """For a Python job over lines. Its rows have `depth` keys, and perhaps a cell for each part."""
    program, writer = compile_mapper(job.mapper, job.reduction, [""], "standalone"), _Writer(name)
    writer.sources[program.name] = program.source
    constants = [f".data({writer.data('CAPTURED', program.constants)})"]
    writer.stage("map", program.name, program.layout, constants, job.reduction)
    return writer.files("none", depth, has_parts, [])


class _Writer:
    def __init__(self, name: str) -> None:
        self.sources: dict[str, str] = {}
        self._name = name
        self._tables: dict[str, list[str]] = {}
        self._body: list[str] = []

    def printed(self, module: Module, stages: Stages) -> tuple[str, Any, list[str]]:
        """A stage's class, its records' layout, and the calls that give it its constants."""
        name, self.sources[name] = print_java(module)
        captured = module.captured()
        head = b"(" + len(captured).to_bytes(_TUPLE_HEAD - 1, "little")
        calls = [f".data({self.data(f'TUPLE_OF_{len(captured)}', head)})"] if captured else []
        for each in captured:
            if owner := stages.global_in(each):
                calls.append(f".global({literal(owner)})")
            else:
                label = f"{each.name.upper()}_{len(self._tables)}"
                calls.append(f".data({self.data(label, encode([each])[_TUPLE_HEAD:])})")
        return name, layout(module.record.type), calls

    def data(self, name: str, data: bytes) -> str:
        text = base64.b64encode(zlib.compress(data, 9)).decode()
        self._tables[name] = textwrap.wrap(text, max(_LINE, -(-len(text) // _MOST_LINES)))
        return f"{self._name}Data.{name}"

    def stage(self, role: str, code: str, layout: Any, calls: list[str], reduction: object) -> None:
        arguments = f"{code}.class, {literal(layout)}, {literal(repr(reduction))}"
        self._chain(f"Stage {role} = new Stage({arguments})", calls)

    def files(self, positions: str, depth: int, parts: bool, calls: list[str]) -> dict[str, bytes]:
        rows = f"new Rows({depth}, {literal(parts)})"
        self._chain(
            f"return new Program(map, Program.Positions.{positions.upper()}, {rows})", calls
        )
        if self._tables:
            self.sources[f"{self._name}Data"] = self._data_class()
        body = "\n".join(indented(indented(self._body)))
        main = _PROGRAM.format(
            mark=MARK,
            name=self._name,
            others=" ".join(f"{name}.java" for name in self.sources),
            imports="import java.util.List;\n" * ("List.of(" in body),
            body=body,
        )
        if not CORE_JAR.exists():
            raise JavaUnavailableError("this RedLib was built without its jar, which Hadoop needs")
        sources = {self._name: main, **self.sources}
        copied = Path(__file__).with_name("CompiledJob.java"), CORE_JAR
        return {f"{name}.java": text.encode() for name, text in sources.items()} | {
            path.name: path.read_bytes() for path in copied
        }

    def _chain(self, head: str, calls: list[str]) -> None:
        self._body += [head, *indented(calls)]
        self._body[-1] += ";"

    def _data_class(self) -> str:
        members = []
        for name, lines in self._tables.items():
            rows = (f'"{line}",' for line in lines)
            members += [f"static final String[] {name} = {{", *indented(rows), "};"]
        head = f"/** {MARK}: constants and Unicode tables, deflated and in Base64. */"
        return "\n".join([head, f"final class {self._name}Data {{", *indented(members), "}\n"])
