"""What the command does for a `.mr` program: its `--set`, and its result."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from redlib.cli import output
from redlib.cli.json_text import as_text, sort_key
from redlib.cli.messages import CommandError, printable
from redlib.cli.tables import Table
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


@dataclass(frozen=True)
class _Pairs(Table):
    """A row for each pair that was emitted, with a column for each field of its value."""

    def _cells(self, value: Any) -> list[Any]:
        return list(value) if self.parts else [value]

    def _in_order(self) -> Iterator[tuple[tuple[Any, ...], Any]]:
        pairs = sorted(self.whole.pairs, key=lambda pair: sort_key(pair[0]))
        return (((key,), value) for key, value in pairs)

    def result(self) -> Any:
        return Table(self.whole, 1, [], self.top).result()


def write_result(result: ProgramResult, job: ProgramJob, arguments: Namespace) -> None:
    type = job.translation.declared.value_out
    fields = list(type.fields) if isinstance(type, Struct) else []
    output.write_as_asked(_Pairs(result, 1, fields, arguments.top), arguments)
    sys.stdout.flush()
    for name, value in result.flags.items():
        print(f"{printable(name)} = {as_text(value)}", file=sys.stderr)
