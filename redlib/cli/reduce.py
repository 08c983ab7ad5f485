"""Merge JSON values, from files or standard input, with a reduction."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from redlib import (
    Accumulator,
    Each,
    EmptyError,
    MapDifference,
    MapIntersection,
    MapUnion,
    SkipNone,
    parse,
)
from redlib.cli import output
from redlib.cli.destination import check_destination
from redlib.cli.garbage import collecting_rarely
from redlib.cli.inputs import with_standard_input
from redlib.cli.json_text import types_of
from redlib.cli.json_values import read_values
from redlib.cli.messages import CommandError
from redlib.cli.tables import Shape
from redlib.reductions.members import OfCollections
from redlib.sources.base import Batch
from redlib.sources.decoding import Encoding, format_suffix
from redlib.sources.files import expand

_Values = tuple[list[Any], Callable[[int], object]]
"""Values, and a function that says where the one at an index is."""

_REJECTIONS = TypeError, ValueError, RecursionError
_TO_FIT = {list, dict, Decimal}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("spec", metavar="SPEC", help="a reduction, such as 'MapUnion(Sum())'")
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="JSON or JSON Lines (default: standard input)"
    )
    parser.add_argument("--encoding", default="utf-8", metavar="NAME", help="default: utf-8")
    output.add_arguments(parser)


@collecting_rarely()
def execute(arguments: Namespace) -> None:
    check_destination(arguments.output)
    reduction = parse(arguments.spec)
    accumulator = reduction.accumulator()
    encoding = Encoding.checked(arguments.encoding, "strict")
    for file in expand(with_standard_input(arguments.files or ["-"])):
        batches = read_values(file, encoding, _takes_decimals(reduction))
        is_json_lines = format_suffix(file.path) in (".jsonl", ".ndjson")
        for values, place in _spread(batches, reduction, is_json_lines):
            _add(accumulator, reduction, values, place)
    try:
        result = accumulator.result()
    except EmptyError:
        raise CommandError(f"there are no values, and {reduction!r} needs some") from None
    output.write_result(result, Shape.of(reduction, result), arguments)


def _add(
    accumulator: Accumulator[Any, Any],
    reduction: object,
    values: list[Any],
    place: Callable[[int], object],
) -> None:
    try:
        accumulator.add_all(_all_fitted(values, reduction))
    except _REJECTIONS:
        for at, value in enumerate(values):  # The result is lost, so adding twice does no harm.
            try:
                accumulator.add(_fitted(value, reduction))
            except _REJECTIONS as error:
                raise CommandError(f"{place(at)}: {error}") from error
        raise


def _spread(
    batches: Iterator[Batch[Any]], reduction: object, is_json_lines: bool
) -> Iterator[_Values]:
    """A file that is one array holds many values, unless the array is itself fit to be one."""
    batches = (batch for batch in batches if batch.records)
    match first := list(islice(batches, 2)):
        case [Batch([list(items)], place)] if _are_values(items, reduction, is_json_lines):
            yield items, lambda at: f"{place(0)}, index {at}"
        case _:
            yield from chain(first, batches)


def _are_values(items: list[Any], reduction: object, is_json_lines: bool) -> bool:
    reduction = _leaf(reduction)
    takes_maps = isinstance(reduction, MapUnion | MapIntersection | MapDifference)
    if is_json_lines:  # An object cannot be the key of a pair.
        return takes_maps and types_of(items) <= {dict}
    if takes_maps:
        return all(isinstance(item, list | dict | None) for item in items)
    if isinstance(reduction, Each):
        return all(isinstance(item, list | None) for item in items)
    return not isinstance(reduction, OfCollections)


def _leaf(reduction: object) -> object:
    return _leaf(reduction.inner) if isinstance(reduction, SkipNone) else reduction


def _takes_decimals(reduction: object) -> bool:
    return "BigDecimal" in repr(reduction)


def _all_fitted(values: list[Any], reduction: object) -> list[Any]:
    """`_fitted` of each, with no call for each if they are all alike and flat."""
    types = types_of(values)
    if types.isdisjoint(_TO_FIT):
        return values
    if types in ({dict}, {list}):
        items = chain.from_iterable(map(dict.values, values) if dict in types else values)
        if _TO_FIT.isdisjoint(map(type, items)):
            return values if dict in types else list(map(tuple, values))
    return [_fitted(value, reduction) for value in values]


def _fitted(value: Any, reduction: object) -> Any:
    """A JSON value as the reduction takes it: arrays are tuples, and fractions of its own type."""
    if type(value) not in _TO_FIT:
        return value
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
    if isinstance(value, Decimal) and not _takes_decimals(reduction):
        return float(value)
    return value
