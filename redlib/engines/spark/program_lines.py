"""An RDD or a DataFrame as the lines that a `.mr` program reads. Only tasks see the records."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from redlib.engines.spark.sources import Distributed
from redlib.sources.program_lines import as_line

if TYPE_CHECKING:
    from redlib.engines.fold import Mapper
    from redlib.sources import Source


def mapping_lines(
    mapper: Mapper, source: Source[Any], is_numbered: bool, fields: Sequence[str]
) -> tuple[Mapper, Distributed]:
    """A mapper that turns each record into a line, unless it is one already, and its source."""
    assert isinstance(source, Distributed)
    if source.is_text and not is_numbered:
        return mapper, source
    map_record = _map_numbered if is_numbered else _map_line
    return partial(map_record, mapper, fields), _ForPython(source.rdd, is_numbered)


class _ForPython(Distributed):
    def __init__(self, rdd: Any, is_numbered: bool) -> None:
        super().__init__(rdd)
        self._is_numbered = is_numbered

    @cached_property
    def rdd(self) -> Any:
        """Numbering runs a Spark job, which `explain` must not."""
        return self._data.zipWithIndex() if self._is_numbered else self._data

    def obstacle(self) -> str:
        return "only Python can turn these records into a program's lines"


def _map_line(mapper: Mapper, fields: Sequence[str], record: Any) -> Any:
    return mapper(as_line(record, fields))


def _map_numbered(mapper: Mapper, fields: Sequence[str], numbered: tuple[Any, int]) -> Any:
    record, position = numbered
    return mapper((position, as_line(record, fields)))
