"""Reads a file of any number of JSON values, each on its own line or laid out in any other way."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from redlib.cli.messages import CommandError
from redlib.sources.base import BadRecord, Batch
from redlib.sources.decoding import Encoding
from redlib.sources.files import File
from redlib.sources.json_lines import JsonFormat
from redlib.sources.pieces import Block, WholeFile
from redlib.sources.places import LinePlace

_NOT_SPACE = re.compile(r"[^ \t\n]")


def read_values(file: File, encoding: Encoding, exact: bool) -> Iterator[Batch[Any]]:
    """The values in order. With `exact`, a fraction is a `Decimal`."""
    scanner = _Scanner(file, json.JSONDecoder(parse_float=Decimal if exact else None))
    for block in WholeFile(JsonFormat(encoding), file).blocks():
        # A value on each line is usual, and is decoded several times as fast.
        batches = None if exact or scanner.is_within_a_value else _as_json_lines(block)
        yield from [scanner.feed(block)] if batches is None else batches
    yield scanner.scan(is_end=True)


def _as_json_lines(block: Block[Any]) -> list[Batch[Any]] | None:
    batches = []
    for item in block.format.parse(block.data, block.place):
        if isinstance(item, BadRecord):
            return None
        batches.append(item)
    return batches


class _Scanner:
    """Decodes one value after another, and keeps the start of one that goes on in a later block."""

    def __init__(self, file: File, decoder: json.JSONDecoder) -> None:
        self._decoder = decoder
        self._texts: list[str] = []
        self._start = LinePlace(file, 0)
        self._length = self._enough = 0

    @property
    def is_within_a_value(self) -> bool:
        return bool(self._texts)

    def feed(self, block: Block[Any]) -> Batch[Any]:
        if not self._texts:
            self._start = block.place
        for run in block.format.lines(block.data, block.place):
            if isinstance(run, BadRecord):
                raise CommandError(f"{run.place}: {run.error}")
            self._texts.append("\n".join(run[0]) + "\n")
            self._length += len(self._texts[-1])
        return (
            self.scan(is_end=False) if self._length >= self._enough else Batch([], self._start.down)
        )

    def scan(self, is_end: bool) -> Batch[Any]:
        text, first = "".join(self._texts), self._start

        def place(position: int) -> LinePlace:
            return first.down(text.count("\n", 0, position))

        def not_json(position: int, reason: str) -> CommandError:
            shown = text[position : position + 40].partition("\n")[0]
            return CommandError(f"{place(position)}: not JSON at {shown!r}: {reason}")

        values, starts, end = [], [], 0
        while found := _NOT_SPACE.search(text, end):
            try:
                value, end = self._decoder.raw_decode(text, found.start())
            except json.JSONDecodeError as error:
                if error.pos == len(text) and not is_end:
                    break
                raise not_json(min(error.pos, len(text) - 1), error.msg) from error
            except (ValueError, RecursionError) as error:
                raise CommandError(f"{place(found.start())}: {error}") from error
            if text[end] not in " \t\n" and text[end - 1] not in "]}":
                raise not_json(end, "text after a value")
            values.append(value)
            starts.append(found.start())
        self._texts, self._start = [text[end:]] if found else [], place(end)
        self._length = sum(map(len, self._texts))
        self._enough = 2 * self._length  # Doubling keeps the attempts at a long value linear.
        return Batch(values, lambda index: place(starts[index]))
