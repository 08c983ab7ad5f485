"""Merge JSON values, from files or standard input, with a reduction."""

from __future__ import annotations

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from redlib import Each, MapDifference, MapIntersection, MapUnion, SkipNone, parse
from redlib.cli import output
from redlib.cli.inputs import with_standard_input
from redlib.cli.messages import CommandError
from redlib.reductions.members import OfCollections
from redlib.sources.base import BadRecord
from redlib.sources.decoding import Encoding, format_suffix
from redlib.sources.files import File, expand
from redlib.sources.lines import LineFormat
from redlib.sources.pieces import WholeFile

_NOT_SPACE = re.compile(r"[^ \t\n]")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("spec", metavar="SPEC", help="a reduction, such as 'MapUnion(Sum())'")
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="JSON or JSON Lines (default: standard input)"
    )
    parser.add_argument("--encoding", default="utf-8", metavar="NAME", help="default: utf-8")
    output.add_arguments(parser)


def execute(arguments: Namespace) -> None:
    output.check_destination(arguments)
    reduction = parse(arguments.spec)
    accumulator = reduction.accumulator()
    encoding = Encoding.checked(arguments.encoding, "strict")
    decoder = json.JSONDecoder(parse_float=Decimal if "BigDecimal" in repr(reduction) else None)
    for file in expand(with_standard_input(arguments.files or ["-"])):
        values = _values(file, encoding, decoder)
        if format_suffix(file.path) not in (".jsonl", ".ndjson"):
            values = _spread(values, reduction)
        for where, value in values:
            try:
                accumulator.add(_fitted(value, reduction))
            except (TypeError, ValueError, RecursionError) as error:
                raise CommandError(f"{file.path}, line {where}: {error}") from error
    output.write_result(accumulator.result(), reduction, arguments)


def _values(file: File, encoding: Encoding, decoder: json.JSONDecoder) -> Iterator[tuple[Any, Any]]:
    """Each JSON value in a file, with the line on which it starts."""
    text, line, enough = "", 1, 0
    for more in chain(_texts(file, encoding), [None]):
        text += more or ""
        if more is not None and len(text) < enough:
            continue
        position = 0
        while found := _NOT_SPACE.search(text, position):
            start = found.start()
            line += text.count("\n", position, start)
            try:
                value, position = decoder.raw_decode(text, start)
            except json.JSONDecodeError as error:
                if more is not None and error.pos == len(text):  # The value goes on.
                    position = start
                    break
                line += text.count("\n", start, min(error.pos, len(text) - 1))
                raise CommandError(f"{file.path}, line {line}: not JSON: {error.msg}") from error
            except (ValueError, RecursionError) as error:
                raise CommandError(f"{file.path}, line {line}: {error}") from error
            if text[position] not in " \t\n" and text[position - 1] not in "]}":
                raise CommandError(f"{file.path}, line {line}: not JSON: text after a value")
            yield line, value
            line += text.count("\n", start, position)
        text = text[position:]
        enough = 2 * len(text)  # Doubling keeps the attempts at a long value linear.


def _texts(file: File, encoding: Encoding) -> Iterator[str]:
    for block in WholeFile(LineFormat(encoding, located=False), file).blocks():
        for item in block.format.parse(block.data, block.place):
            if isinstance(item, BadRecord):
                raise CommandError(f"{item.place}: {item.error}")
            yield "\n".join(item.records) + "\n"


def _spread(values: Iterator[tuple[Any, Any]], reduction: object) -> Iterator[tuple[Any, Any]]:
    """A file that is one array holds many values, unless the array is itself fit to be one."""
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(items := first[0][1], list) and _are_values(items, reduction):
        return ((f"{first[0][0]}, index {at}", item) for at, item in enumerate(items))
    return chain(first, values)


def _are_values(items: list[Any], reduction: object) -> bool:
    reduction = _leaf(reduction)
    if isinstance(reduction, MapUnion | MapIntersection | MapDifference):
        return all(isinstance(item, list | dict | None) for item in items)
    if isinstance(reduction, Each):
        return all(isinstance(item, list | None) for item in items)
    return not isinstance(reduction, OfCollections)


def _leaf(reduction: object) -> object:
    return _leaf(reduction.inner) if isinstance(reduction, SkipNone) else reduction


def _fitted(value: Any, reduction: object) -> Any:
    """A JSON value as the reduction takes it: arrays are tuples, and fractions of its own type."""
    reduction = _leaf(reduction)
    if isinstance(reduction, MapUnion | MapIntersection) and isinstance(value, dict):
        return {key: _fitted(item, reduction.inner) for key, item in value.items()}
    if isinstance(reduction, MapUnion) and isinstance(value, list) and len(value) > 1:
        rest = value[1] if len(value) == 2 else value[1:]
        if len(value) == 2 or isinstance(reduction.inner, MapUnion):
            return _fitted(value[0], None), _fitted(rest, reduction.inner)
    if isinstance(value, list):
        if isinstance(reduction, Each) and len(value) == len(reduction.parts):
            return tuple(map(_fitted, value, reduction.parts))
        return tuple(_fitted(item, None) for item in value)
    if isinstance(value, Decimal) and "BigDecimal" not in repr(reduction):
        return float(value)
    return value
