"""Rows of CSV files, as people really save them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from redlib.sources.csv_rows.options import Options
from redlib.sources.csv_rows.row import MissingColumnError, Row
from redlib.sources.csv_rows.unread import UnreadCsv
from redlib.sources.decoding import Encoding
from redlib.sources.files import Paths
from redlib.sources.text import TextSource

__all__ = ["CsvRows", "MissingColumnError", "Row"]


class CsvRows(TextSource[Row]):
    """Each row of some CSV files, as a `Row`: a dict from column name to text.

    Each file's delimiter and header are found from its first lines. Where those are ambiguous,
    the error names the option that settles it:

    - `delimiter`: the character between fields.
    - `header`: True if the first row is the header; the column names if there is none; or False
      to name the columns "1", "2", ...
    - `skip`: the number of lines above the table.
    - `totals`: whether to "keep" or "drop" a last row that is labelled as a total.
    - `quote`: the character around a quoted field, or None if quotes are ordinary text.

    `paths`, `encoding`, `errors` and `split_size` are as for `Lines`.
    """

    def __init__(
        self,
        paths: Paths,
        *,
        delimiter: str | None = None,
        header: bool | Sequence[str] | None = None,
        skip: int | None = None,
        totals: Literal["keep", "drop"] | None = None,
        quote: str | None = '"',
        encoding: str = "utf-8",
        errors: str = "strict",
        split_size: int | None = None,
    ) -> None:
        options = Options.checked(delimiter, header, skip, totals, quote)
        super().__init__(paths, UnreadCsv(Encoding.checked(encoding, errors), options), split_size)
