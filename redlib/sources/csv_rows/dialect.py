"""How a CSV file is punctuated, and so where its records end.

Whether a position is inside quotes depends on everything before it, but seldom on much. In the
`csv` module's rules, a run of quotes of even length changes nothing. An odd run at the start of a
field opens or closes a quoted field. Any other odd run leaves us outside, whether it closed a
field or was a stray inch mark. So it is enough to look back as far as the last of those.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from functools import lru_cache
from importlib.util import find_spec, module_from_spec
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from _csv import Reader


def _own_csv() -> Any:
    """Another instance of the module behind `csv`, whose limit on a field is not the process's."""
    spec: Any = find_spec("_csv")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(2**31 - 1)  # Records have a limit of their own.
    return module


_csv = _own_csv()
QuotingError: type[Exception] = _csv.Error


class Dialect(NamedTuple):
    delimiter: str
    quote: str | None
    padded: bool = False
    """Whether spaces at the start of a field are dropped."""

    def reader(self, text: str, strict: bool = True) -> Reader:
        reader: Reader = _csv.reader(
            io.StringIO(text, newline=""),
            delimiter=self.delimiter,
            quotechar=self.quote,
            quoting=_csv.QUOTE_MINIMAL if self.quote else _csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=strict,
        )
        return reader

    def look_back(self, lines: bytes) -> tuple[bool, bool]:
        """What some whole lines do to being inside quotes, as (flips, settled).

        If they settle it, `flips` says whether they end inside, however they began.
        """
        if self.quote is None or self.quote.encode() not in lines:
            return False, False
        backwards = self._odd_quotes_backwards(lines)
        settling = _patterns(self).settling.search(backwards)
        flips = backwards.count(self.quote.encode(), 0, settling.start() if settling else None)
        return flips % 2 == 1, settling is not None

    def record_ends(self, data: bytes) -> Iterator[int]:
        """The position after each line end outside quotes, in data that starts with a record."""
        tokens = _patterns(self).token.finditer(self._odd_quotes_backwards(data)[::-1])
        return (token.end() for token in tokens if token.lastindex)

    def _odd_quotes_backwards(self, data: bytes) -> bytes:
        """The data reversed, with only the first quote of each odd run left as a quote."""
        return data[::-1].replace(self.quote.encode() * 2, b"__") if self.quote else data[::-1]


class _Patterns(NamedTuple):
    settling: re.Pattern[bytes]
    """In reversed data: a quote that is not at the start of a field."""
    token: re.Pattern[bytes]
    """A line end (group 1), or a quoted field."""


@lru_cache(maxsize=32)
def _patterns(dialect: Dialect) -> _Patterns:
    quote = re.escape(dialect.quote or "")
    ends = re.escape(dialect.delimiter) + r"\r\n"
    spaces = " *" if dialect.padded else ""
    quoted = f"|(?<![^{ends}]){spaces}{quote}[^{quote}]*{quote}?" if quote else ""
    settling = rf"{quote}(?!{spaces}(?:[{ends}]|\Z))"
    return _Patterns(re.compile(settling.encode()), re.compile(rf"(\r\n?|\n){quoted}".encode()))
