"""Writes a result as a table, CSV or JSON, to standard output or to a whole file."""

from __future__ import annotations

import csv
import io
import os
import re
import shutil
import sys
import unicodedata
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from numbers import Number
from typing import Any, TextIO

from redlib.cli.json_text import as_text, to_json
from redlib.cli.messages import CommandError, positive, printable
from redlib.cli.tables import Table

_FORMULA = re.compile(r"[\t\r]|\s*[-+=@＝＋－＠]")
_PLAIN_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_MOST_PADDING = 48


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("--top", type=positive, metavar="N", help="only the N largest values")
    add = group.add_mutually_exclusive_group().add_argument
    add("--json", dest="form", action="store_const", const="json", help="as one JSON value")
    add("--csv", dest="form", action="store_const", const="csv", help="as CSV, with a header")
    group.add_argument(
        "-o", "--output", metavar="FILE", help="write here; .json and .csv choose the form"
    )


def check_destination(arguments: Namespace) -> None:
    """Fail before the work, not after it."""
    path = arguments.output
    if path in (None, "-") or _is_stream(path):
        return
    if os.path.isdir(path):
        raise CommandError(f"{path} is a folder; -o takes a file")
    if not os.access(os.path.dirname(os.path.realpath(path)), os.W_OK):
        raise CommandError(f"{path} cannot be written: its folder is missing or read-only")


def write_result(result: Any, reduction: object, arguments: Namespace) -> None:
    write_as_asked(Table.of(result, reduction, arguments.top), arguments)


def write_as_asked(table: Table, arguments: Namespace) -> None:
    form = arguments.form or os.path.splitext(arguments.output or "")[1].lower()[1:]
    with destination(arguments.output) as file:
        if form == "json":
            print(to_json(table.result()), file=file)
        elif form == "csv":
            write_csv(table.header, table.rows(), file)
        else:
            write_table(table.header, table.rows(), file)


def write_csv(header: Sequence[str], rows: Sequence[Sequence[Any]], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_csv_cell, header))
    writer.writerows(map(_csv_cell, row) for row in rows)


def _csv_cell(value: Any) -> str:
    text = "" if value is None else as_text(value)
    if not isinstance(value, Number) and _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text):
        text = "'" + text  # A spreadsheet would run it.
    return printable(text, keep="\n\t")


def write_table(header: Sequence[str], rows: Sequence[Sequence[Any]], file: TextIO) -> None:
    """Aligned under a header on a terminal. Elsewhere, bare rows with tabs between the cells."""
    cells = [[printable(as_text(value)) for value in row] for row in rows]
    if not file.isatty() or (len(header) == 1 and len(rows) == 1):
        file.writelines("\t".join(row) + "\n" for row in cells)
        return
    cells.insert(0, list(map(printable, header)))
    widths = [min(_MOST_PADDING, max(map(_width, column))) for column in zip(*cells, strict=True)]
    numeric = [all(isinstance(row[at], Number) for row in rows) for at in range(len(header))]
    for row in cells:
        print("  ".join(map(_padded, row, widths, numeric)).rstrip(), file=file)


def _padded(text: str, width: int, right: bool) -> str:
    padding = " " * (width - _width(text))
    return padding + text if right else text + padding


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    visible = (mark for mark in text if unicodedata.category(mark) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(mark) in "WF" else 1 for mark in visible)


@contextmanager
def destination(path: str | None) -> Iterator[TextIO]:
    """Standard output, or a file that appears under `path` only once it is complete."""
    if path is None or path in ("-", "/dev/stdout"):
        if isinstance(sys.stdout, io.TextIOWrapper):
            encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
            sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
        yield sys.stdout
        return
    if _is_stream(path):
        with open(path, "w", encoding="utf-8", newline="") as file:
            yield file
        return
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".redlib-{os.urandom(8).hex()}")
    try:
        with open(draft, "x", encoding="utf-8", newline="") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)


def _is_stream(path: str) -> bool:
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
