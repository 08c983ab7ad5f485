"""What the command does for a `.mr` program: its `--set`, and its result."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path

from redlib.cli import output
from redlib.cli.json_text import as_text, in_order
from redlib.cli.messages import CommandError, printable
from redlib.cli.tables import Shape, Table
from redlib.compiler.mr.source import decoded
from redlib.compiler.mr.types import Struct
from redlib.program import load
from redlib.program.job import ProgramJob, ProgramResult


def load_program(path: str, assignments: list[str]) -> ProgramJob:
    values = {}
    for assignment in assignments:
        name, sign, value = assignment.partition("=")
        if not sign:
            raise CommandError(f"--set takes NAME=VALUE or NAME=@FILE, not {assignment!r}")
        if value.startswith("@"):
            value = decoded(Path(value[1:]).read_bytes(), value[1:]).rstrip("\r\n")
        values[name] = value
    return load(path, **values)


def write_result(result: ProgramResult, job: ProgramJob, arguments: Namespace) -> None:
    if output.form_of(arguments) == "json":
        output.write_result(result, Shape(1, {}), arguments)
    else:
        table = _table(result, job)
        output.write_rows(table.largest(arguments.top) if arguments.top else table, arguments)
    for name, value in result.flags.items():
        print(f"{printable(name)} = {as_text(value)}", file=sys.stderr)


def _table(result: ProgramResult, job: ProgramJob) -> Table:
    """A row for each pair that was emitted, with a column for each field of its value."""
    keys = in_order(result)
    values = [result[key] for key in keys]
    if result.has_lists:
        keys = [key for key, each in zip(keys, values, strict=True) for _ in each]
        values = [value for each in values for value in each]
    type = job.translation.declared.value_out
    fields = type.fields if isinstance(type, Struct) else {}
    return Table([keys], values, {name: at for at, name in enumerate(fields)})
