"""The arguments that name a job's input, and the source that they mean."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import Any

import redlib
from redlib.cli.jobs import is_program
from redlib.cli.messages import CommandError
from redlib.sources import Source
from redlib.sources.decoding import format_suffix
from redlib.sources.files import expand

KINDS = {"lines": "Lines", "csv": "CsvRows", "jsonl": "JsonLines", "pdf": "PdfPages"}
SUFFIXES = {
    ".csv": "csv",
    ".tsv": "csv",
    ".json": "jsonl",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".npy": "array",
    ".pdf": "pdf",
}

_OPTIONS = ("encoding", "errors", "located", "delimiter", "header", "skip", "totals", "quote")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="a file, folder or glob, or - for standard input"
    )
    add = parser.add_argument_group("reading").add_argument
    add("--as", dest="kind", choices=[*KINDS, "array"], help="the format (default: by suffix)")
    add("--encoding", metavar="NAME", help="default: utf-8")
    add("--errors", metavar="HANDLER", help="for bad bytes: strict (the default), replace, ...")
    add("--located", action="store_const", const=True, help="give each line with its path")
    add = parser.add_argument_group("reading CSV, where the file leaves doubt").add_argument
    add("--delimiter", metavar="CHAR", type=_delimiter, help="a character, or tab")
    add("--header", metavar="NAMES", type=_header, help="true, false, or names with commas between")
    add("--skip", metavar="N", type=int, help="the number of lines above the table")
    add("--totals", choices=["keep", "drop"], help="what to do with a last row labelled Total")
    add("--quote", metavar="CHAR", help="a character, or none")


def with_standard_input(paths: Sequence[str]) -> list[str]:
    return ["/dev/stdin" if path == "-" else path for path in paths]


def open_source(arguments: Namespace) -> Source[Any]:
    paths = with_standard_input(arguments.inputs)
    kind = arguments.kind or ("lines" if is_program(arguments) else _kind_by_suffix(paths))
    make: Callable[..., Source[Any]] = _array if kind == "array" else getattr(redlib, KINDS[kind])
    options = {name: value for name in _OPTIONS if (value := getattr(arguments, name)) is not None}
    for name in options:
        import inspect

        if name not in inspect.signature(make).parameters:
            raise CommandError(
                f"--{name} does not apply to {kind} input; choose a format with --as"
            )
    if options.get("quote", "").lower() == "none":
        options["quote"] = None
    return make(paths, **options)


def _kind_by_suffix(paths: list[str]) -> str:
    kinds = {SUFFIXES.get(format_suffix(file.path), "lines"): file.path for file in expand(paths)}
    if len(kinds) > 1:
        found = " and ".join(f"{kind} ({path})" for kind, path in kinds.items())
        raise CommandError(f"the input mixes {found}; narrow it, or choose a format with --as")
    return next(iter(kinds))


def _array(paths: list[str]) -> Source[Any]:
    import numpy

    first, *others = expand(paths)
    if others:
        raise CommandError("an array is read from one .npy file, not from several")
    return redlib.ArrayRows(numpy.load(first.location, mmap_mode="r", allow_pickle=False))


def _delimiter(text: str) -> str:
    return "\t" if text in ("tab", r"\t") else text


def _header(text: str) -> bool | list[str]:
    return {"true": True, "false": False}.get(text.lower(), text.split(","))
