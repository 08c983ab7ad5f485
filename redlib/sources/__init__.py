"""The inputs of jobs: a file to a source, over the contract in `base`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

from redlib.sources.base import Record, Source, SourceError
from redlib.sources.iterables import Items

if TYPE_CHECKING:
    from redlib.sources.arrays import ArrayRows
    from redlib.sources.csv_rows import CsvRows, MissingColumnError, Row
    from redlib.sources.json_lines import JsonLines
    from redlib.sources.lines import Line, Lines

__all__ = [
    "ArrayRows",
    "CsvRows",
    "Items",
    "JsonLines",
    "Line",
    "Lines",
    "MissingColumnError",
    "Row",
    "Source",
    "SourceError",
    "as_source",
    "is_sparks",
]

_MODULES = {
    "ArrayRows": "arrays",
    "CsvRows": "csv_rows",
    "JsonLines": "json_lines",
    "Line": "lines",
    "Lines": "lines",
    "MissingColumnError": "csv_rows",
    "Row": "csv_rows",
}


if not TYPE_CHECKING:

    def __getattr__(name):
        """Load a source when it is first used, so that a small job starts quickly."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def is_sparks(source: object) -> bool:
    """Whether this is an RDD or a DataFrame, which only the Spark engine can read."""
    return any(
        kind.__name__ in ("RDD", "DataFrame") and kind.__module__.startswith("pyspark.")
        for kind in type(source).__mro__
    )


def as_source(source: Source[Record] | Iterable[Record]) -> Source[Record]:
    """The source for one run: files are listed as they are now, and an iterable is wrapped."""
    if isinstance(source, Source):
        return source.for_run()
    if isinstance(source, str | os.PathLike):
        raise TypeError(
            f"a path or a string is not a source: to read a file, pass Lines({source!r:.80}), "
            "CsvRows(...) or JsonLines(...); for one record, pass a list"
        )
    if is_sparks(source):
        raise TypeError('an RDD or a DataFrame is a source only for engine="spark"')
    if type(source).__name__ == "DataFrame":
        raise TypeError(
            "a DataFrame iterates over its columns; for its rows, pass frame.itertuples() with "
            "pandas or frame.iter_rows() with Polars"
        )
    return Items(source)
