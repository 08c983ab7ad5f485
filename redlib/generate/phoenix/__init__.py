"""A `.mr` program as C++ for Phoenix++. The headers beside this file are copied next to it."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from pathlib import Path

from redlib.compiler import unicode
from redlib.compiler.cpp.expressions import CppNames, Expressions, cpp_type, literal, quoted
from redlib.compiler.cpp.printer import print_function
from redlib.compiler.ir import types as ir
from redlib.compiler.java.statements import indented
from redlib.compiler.mr import library
from redlib.compiler.mr.phases import Form
from redlib.compiler.mr.types import INTEGER, Basic, Type, Vector, parts, shape
from redlib.generate.stages import MARK, Stages

MOST_ARRAY_KEYS = 1 << 20

_PROGRAM = """\
// {mark}, for Phoenix++. To build and run:
//
//   g++ -std=c++17 -O3 -isystem "$PHOENIX_HOME/include" -c {name}.cpp
//   g++ {name}.o -L"$PHOENIX_HOME/lib" -lphoenix -pthread -o {name}
//   ./{name} [--set NAME=VALUE]... INPUT...
#include "mr_phoenix.h"

namespace job {{

{constants}struct Job {{
{members}
}};

}}  // namespace job

int main(int argc, char** argv) {{
{main}
}}
"""


def program_files(stages: Stages, name: str) -> dict[str, bytes]:
    files = {path.name: path.read_bytes() for path in Path(__file__).parent.glob("*.h")}
    texts = {f"{name}.cpp": _program(stages, name), "mr_unicode.h": _unicode_tables()}
    return {name: text.encode() for name, text in texts.items()} | files


def _program(stages: Stages, name: str) -> str:
    names = CppNames()
    variables = {each.name: names.fresh(each.name) for each in stages.globals}
    expressions = Expressions(names, lambda box: variables.get(stages.global_in(box) or ""))
    members = [*_traits(stages), "", *print_function(stages.map, "map", expressions)]
    if stages.reduce:
        members += ["", *print_function(stages.reduce, "reduce", expressions)]
    constants, main = [], ["mr::Options options;"]
    for each in stages.globals:
        type = _stored(each.type)
        value = "{}" if each.value is None else literal(each.value, type)
        constants.append(f"static {cpp_type(type)} {variables[each.name]} = {value};")
        rule = "fixed" if each.is_fixed else "required" if each.value is None else "optional"
        main.append(f"options.{rule}({quoted(each.name)}, job::{variables[each.name]});")
    constants += expressions.constants.values()
    main += [f"options.flag({quoted(f)}, job::{variables[f]});" for f in stages.program.flags]
    main.append("return mr::run<job::Job>(argc, argv, options);")
    return _PROGRAM.format(
        mark=MARK,
        name=name,
        constants="\n".join([*constants, "\n"]) if constants else "",
        members="\n".join(indented(members)),
        main="\n".join(indented(main)),
    )


def _traits(stages: Stages) -> list[str]:
    declared, program = stages.declared, stages.program
    value = cpp_type(_stored(declared.value_out))
    states = {
        Form.SUMS: f"Total<{value}>",
        Form.SLOTS: "SlotTotals",
        Form.PLACED: f"Gathered<{value}>",
    }
    return [
        f"using Key = {cpp_type(_stored(declared.key_out))};",
        f"using State = mr::{states[program.form]};",
        f"using Container = {_container(stages)};",
        f"static constexpr mr::Positions positions = mr::Positions::{stages.positions};",
    ]


def _container(stages: Stages) -> str:
    distribution = stages.declared.distribution
    if stages.declared.key_out == INTEGER and distribution == "1:1":
        array = f"common_array_container<int64_t, State, mr::Combiner, {MOST_ARRAY_KEYS}>"
    elif stages.declared.key_out == INTEGER and isinstance(distribution, int):
        array = (
            f"array_container<int64_t, State, mr::Combiner, {min(distribution, MOST_ARRAY_KEYS)}>"
        )
    else:
        return "hash_container<mr::Kept<Key>, State, mr::Combiner, mr::Hash>"
    return f"mr::WithOverflow<{array}>"


def _stored(type: Type) -> ir.Type:
    if isinstance(type, Basic):
        return ir.Scalar(shape(type))
    inner = tuple(map(_stored, parts(type)))
    return ir.Sequence(inner[0]) if isinstance(type, Vector) else ir.Tuple(inner)


def _unicode_tables() -> str:
    """This Python's own tables, so that the program agrees with it on every character."""
    starts, rest = library.word_ranges()
    spaces = [range(at, at + 1) for at in range(unicode.LIMIT) if chr(at).isspace()]
    lines = [f"// {MARK}.", "#pragma once", "", "namespace mr {", ""]
    for name, ranges in (("word_starts", starts), ("word_parts", rest), ("spaces", spaces)):
        lines += _array("char32_t", name, (f"{n}" for r in ranges for n in (r.start, r.stop)))
    for case in ("upper", "lower"):
        changes = (f"{{{at},{quoted(text)}}}" for at, text in unicode.case_changes(case))
        lines += _array("CaseChange", f"{case}_changes", changes)
    return "\n".join([*lines, "}  // namespace mr", ""])


def _array(type: str, name: str, items: Iterable[str]) -> list[str]:
    rows = textwrap.wrap(", ".join(items), 112, break_long_words=False)
    return [f"inline constexpr {type} {name}[] = {{", *indented(rows), "};", ""]
