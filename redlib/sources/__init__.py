"""The inputs of jobs: a file to a source, over the contract in `base`."""

from __future__ import annotations

import os
from collections.abc import Iterable

from redlib.sources.base import Record, Source, SourceError
from redlib.sources.iterables import Items
from redlib.sources.lines import Line, Lines

__all__ = ["Items", "Line", "Lines", "Source", "SourceError", "as_source"]


def as_source(source: Source[Record] | Iterable[Record]) -> Source[Record]:
    """The source for one run: files are listed as they are now, and an iterable is wrapped."""
    if isinstance(source, Source):
        return source.for_run()
    if isinstance(source, str | os.PathLike):
        raise TypeError(
            f"a path or a string is not a source: to read a file, pass Lines({source!r:.80}), "
            "CsvRows(...) or JsonLines(...); for one record, pass a list"
        )
    return Items(source).for_run()
