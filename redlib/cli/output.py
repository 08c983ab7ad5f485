"""Writes a result as a table, as CSV or as JSON."""

from __future__ import annotations

import csv
import os
import re
import unicodedata
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from numbers import Number
from typing import Any, TextIO

from redlib.cli.destination import destination
from redlib.cli.json_text import as_texts, plain_numbers, to_json, types_of
from redlib.cli.messages import positive, printable
from redlib.cli.tables import Column, Shape, Table

_FORMULA = re.compile(r"[\t\r]|\s*[-+=@＝＋－＠]")
_ANY_FORMULA = re.compile(f"\0(?:{_FORMULA.pattern})")
_PLAIN_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_MOST_PADDING = 48
_ROWS_AT_ONCE = 4096


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("--top", type=positive, metavar="N", help="only the N largest values")
    add = group.add_mutually_exclusive_group().add_argument
    add("--json", dest="form", action="store_const", const="json", help="as one JSON value")
    add("--csv", dest="form", action="store_const", const="csv", help="as CSV, with a header")
    group.add_argument(
        "-o", "--output", metavar="FILE", help="write here; .json and .csv choose the form"
    )


def form_of(arguments: Namespace) -> str:
    return str(arguments.form or os.path.splitext(arguments.output or "")[1].lower()[1:])


def write_result(result: Any, shape: Shape, arguments: Namespace) -> None:
    if form_of(arguments) != "json":
        write_rows(Table.of(result, shape, arguments.top), arguments)
        return
    if arguments.top and (shape.depth or isinstance(result, list | set | frozenset)):
        result = Table.of(result, shape, arguments.top).nested()
    with destination(arguments.output) as file:
        print(to_json(result), file=file)


def write_rows(table: Table, arguments: Namespace) -> None:
    write = _write_csv if form_of(arguments) == "csv" else write_table
    with destination(arguments.output) as file:
        write(table.header(), table.columns(), file)


def _write_csv(header: Sequence[str], columns: Sequence[Column], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(_csv_cells(list(header)))
    for block in _blocks(columns):
        writer.writerows(zip(*map(_csv_cells, block), strict=True))


def _csv_cells(values: Column) -> list[str]:
    if numbers := plain_numbers(values):
        return numbers
    texts = as_texts(["" if value is None else value for value in values])
    if _ANY_FORMULA.search("\0".join(["", *texts])):
        texts = list(map(_as_no_formula, texts, values))
    return _printable(texts, keep="\n\t")


def _as_no_formula(text: str, value: Any) -> str:
    """A spreadsheet takes what follows an apostrophe as text."""
    runs = _FORMULA.match(text) and not (isinstance(value, Number) or _PLAIN_NUMBER.fullmatch(text))
    return f"'{text}" if runs else text


def write_table(header: Sequence[str], columns: Sequence[Column], file: TextIO) -> None:
    """Aligned under a header on a terminal. Elsewhere, bare rows with tabs between the cells."""
    if file.isatty() and (len(columns) > 1 or len(columns[0]) != 1):
        rows = zip(*map(_aligned, header, columns), strict=True)
        file.write("".join(f"{'  '.join(row).rstrip()}\n" for row in rows))
        return
    for block in _blocks(columns):
        rows = zip(*(_printable(as_texts(column)) for column in block), strict=True)
        file.write("\n".join(map("\t".join, rows)) + "\n")


def _blocks(columns: Sequence[Column]) -> Iterator[list[Column]]:
    """A few rows at a time stay in the cache, and an odd value slows only its own block."""
    for start in range(0, len(columns[0]), _ROWS_AT_ONCE):
        yield [column[start : start + _ROWS_AT_ONCE] for column in columns]


def _printable(texts: list[str], keep: str = "") -> list[str]:
    return texts if "".join(texts).isprintable() else [printable(text, keep) for text in texts]


def _aligned(name: str, values: Column) -> list[str]:
    texts = _printable([name, *as_texts(values)])
    widths = list(map(_width, texts))
    widest = min(_MOST_PADDING, max(widths))
    pad = str.rjust if all(issubclass(each, Number) for each in types_of(values)) else str.ljust
    return [
        pad(text, widest + len(text) - width) for text, width in zip(texts, widths, strict=True)
    ]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    visible = (mark for mark in text if unicodedata.category(mark) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(mark) in "WF" else 1 for mark in visible)
