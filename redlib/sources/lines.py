"""Lines of text files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple, overload

from redlib.sources.base import BadRecord, Batch, Layout, Record
from redlib.sources.decoding import Encoding
from redlib.sources.files import File, Paths, is_unicode
from redlib.sources.formats import Format
from redlib.sources.places import LinePlace
from redlib.sources.text import TextSource


class Line(NamedTuple):
    """A record of `Lines(..., located=True)`."""

    path: str
    text: str


class Lines(TextSource[Record]):
    """Each line of some text files, without its line end (LF, CRLF or CR).

    `paths` is a file, a folder, a glob or a list of them. Files ending in `.gz`, `.bz2` or `.xz`
    are decompressed. `encoding` and `errors` are as for `open`. With `located`, a record is a
    `Line` of `path` and `text`. `split_size` fixes the bytes in a split.
    """

    @overload
    def __init__(
        self: Lines[str],
        paths: Paths,
        encoding: str = ...,
        errors: str = ...,
        located: Literal[False] = ...,
        *,
        split_size: int | None = ...,
    ) -> None: ...

    @overload
    def __init__(
        self: Lines[Line],
        paths: Paths,
        encoding: str = ...,
        errors: str = ...,
        located: bool = ...,
        *,
        split_size: int | None = ...,
    ) -> None: ...

    def __init__(
        self,
        paths: Paths,
        encoding: str = "utf-8",
        errors: str = "strict",
        located: bool = False,
        *,
        split_size: int | None = None,
    ) -> None:
        super().__init__(paths, LineFormat(Encoding.checked(encoding, errors), located), split_size)


class LineFormat(Format[Any]):
    def __init__(self, encoding: Encoding, located: bool) -> None:
        super().__init__(encoding)
        self.located = located

    def parse(self, data: bytes, place: LinePlace) -> Iterator[Batch[Any] | BadRecord]:
        for run in self.lines(data, place):
            if isinstance(run, BadRecord):
                yield run
                continue
            lines, before = run
            path = place.path
            records: list[Any] = [Line(path, text) for text in lines] if self.located else lines
            yield Batch(records, place.down(before).down)

    def java_reader(self, layout: Layout, file: File) -> Sequence[Any] | None:
        if not self.located:
            return ["lines"]
        return ["lines", file.path] if is_unicode(file.path) else None
