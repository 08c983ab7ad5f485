"""Values of JSON Lines files."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Sequence
from typing import Any

from redlib.sources.base import BadRecord, Batch, Layout
from redlib.sources.decoding import Encoding
from redlib.sources.files import File, Paths
from redlib.sources.formats import Format
from redlib.sources.places import LinePlace
from redlib.sources.text import TextSource

_BETWEEN = object()
_CONSTANTS = {"NaN": _BETWEEN, "Infinity": math.inf, "-Infinity": -math.inf}
_decode_many = json.JSONDecoder(parse_constant=_CONSTANTS.__getitem__).decode


class JsonLines(TextSource[Any]):
    """The value on each line of some files, as `json.loads` gives it. Blank lines are skipped.

    `paths`, `encoding`, `errors` and `split_size` are as for `Lines`.
    """

    def __init__(
        self,
        paths: Paths,
        encoding: str = "utf-8",
        errors: str = "strict",
        *,
        split_size: int | None = None,
    ) -> None:
        super().__init__(paths, JsonFormat(Encoding.checked(encoding, errors)), split_size)


class JsonFormat(Format[Any]):
    too_long_hint = "JSON Lines has one value on each line, not one array for the file"

    def java_reader(self, layout: Layout, file: File) -> Sequence[Any] | None:
        return ["json", layout]

    def parse(self, data: bytes, place: LinePlace) -> Iterator[Batch[Any] | BadRecord]:
        for run in self.lines(data, place):
            if isinstance(run, BadRecord):
                yield run
                continue
            lines, before = run
            values = None if b"NaN" in data else _all_at_once(lines)
            if values is None:
                yield from _one_by_one(lines, place.down(before))
            else:
                yield Batch(values, place.down(before).down)


def _all_at_once(lines: list[str]) -> list[Any] | None:
    """Decode lines with no NaN in one call, which takes half the time; None if any is unusual.

    NaN goes between the lines. If each of those comes back in its place in the outer array, then
    every line held exactly one value.
    """
    try:
        items: list[Any] = _decode_many("[" + "\n,NaN,".join(lines) + "\n,NaN]")
    except (ValueError, RecursionError):
        return None
    if len(items) == 2 * len(lines) and items[1::2].count(_BETWEEN) == len(lines):
        return items[::2]
    return None


def _one_by_one(lines: list[str], place: LinePlace) -> Iterator[Batch[Any] | BadRecord]:
    values: list[Any] = []
    indexes: list[int] = []
    for index, line in enumerate(lines):
        if not line.strip(" \t"):
            continue
        try:
            values.append(json.loads(line))
            indexes.append(index)
        except (ValueError, RecursionError) as error:
            if values:
                yield _batch(values, indexes, place)
                values, indexes = [], []
            yield BadRecord(_explained(error, line), place.down(index))
    if values:
        yield _batch(values, indexes, place)


def _batch(values: list[Any], indexes: list[int], place: LinePlace) -> Batch[Any]:
    return Batch(values, lambda index: place.down(indexes[index]))


def _explained(error: Exception, line: str) -> Exception:
    if isinstance(error, RecursionError):
        return ValueError("the JSON value is nested too deeply")
    if isinstance(error, json.JSONDecodeError):
        # Its own message would say "line 1".
        rule = "JSON Lines has one whole value on each line"
        error.args = (f"{error.msg} at column {error.colno} of {line[:80]!r}; {rule}",)
    return error
