"""The pages of PDF files."""

from __future__ import annotations

import copy
import errno
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from itertools import groupby
from typing import Any, Literal, NamedTuple, Self, overload

from redlib.sources.base import BadRecord, Batch, Layout, Record, Source, check_split_size
from redlib.sources.decoding import format_suffix
from redlib.sources.files import File, Paths, expand, patterns
from redlib.sources.pdfium_client import Document, PdfError, count_pages, read_pages

__all__ = ["Page", "PageInContext", "PdfError", "PdfPages"]

_DEFAULT_SPLIT = 32
_BATCH = 64
_FILES_WORTH_A_PROCESS = 100


class Page(NamedTuple):
    path: str
    number: int
    """From 1, counting every page, whatever is printed on it."""
    text: str


class PageInContext(NamedTuple):
    """A page with the text of its neighbours, for what runs from one page to the next."""

    path: str
    number: int
    text: str
    previous: str
    next: str


class PagePlace(NamedTuple):
    path: str
    number: int
    """0 stands for the whole file."""
    pages: int = 1

    def numbers(self) -> range:
        return range(self.number, self.number + self.pages) if self.number else range(0)

    def __str__(self) -> str:
        if self.pages > 1:
            return f"{self.path}, pages {self.number}-{self.number + self.pages - 1}"
        return f"{self.path}, page {self.number}" if self.number else self.path


class PdfPages(Source[Record]):
    """Each page of each file. A folder means the `.pdf` files under it.

    A file or a page that cannot be read fails as one record, with a `PdfError`. That includes
    one that crashes pdfium or keeps it busy for `timeout` seconds. With `neighbours`, a record
    is a `PageInContext`.
    """

    unit = "pages"

    @overload
    def __init__(
        self: PdfPages[Page],
        paths: Paths,
        *,
        password: str | None = ...,
        neighbours: Literal[False] = ...,
        timeout: float = ...,
        split_size: int | None = ...,
    ) -> None: ...
    @overload
    def __init__(
        self: PdfPages[PageInContext],
        paths: Paths,
        *,
        password: str | None = ...,
        neighbours: Literal[True],
        timeout: float = ...,
        split_size: int | None = ...,
    ) -> None: ...
    def __init__(
        self,
        paths: Paths,
        *,
        password: str | None = None,
        neighbours: bool = False,
        timeout: float = 20,
        split_size: int | None = None,
    ) -> None:
        if find_spec("pypdfium2") is None:
            raise ImportError("reading PDF files needs: pip install 'redlib-reductions[pdf]'")
        if not timeout > 0:
            raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
        self.paths = patterns(paths)
        self.split_size = check_split_size(split_size)
        self._password = password
        self._neighbours = neighbours
        self._timeout = float(timeout)
        self._listed: list[_Range | BadRecord] | None = None

    def __repr__(self) -> str:
        return f"PdfPages({self.paths[0] if len(self.paths) == 1 else list(self.paths)!r})"

    def for_run(self) -> Self:
        source = copy.copy(self)
        source._listed = self._whole_files()
        return source

    def size(self) -> int:
        return sum(map(_size, self._whole_files()))

    def examples(self) -> Sequence[Any]:
        return [Page("example.pdf", 1, "")]

    def splits(self, size: int | None = None) -> Iterator[PdfSplit]:
        size = self.split_size or size or _DEFAULT_SPLIT
        parts: list[_Range | BadRecord] = []
        total = 0
        for whole in self._whole_files():
            for part in [whole] if isinstance(whole, BadRecord) else whole.cut(size):
                parts.append(part)
                total += _size(part)
                if total >= size:
                    yield PdfSplit(parts, total, self._neighbours)
                    parts, total = [], 0
        if parts:
            yield PdfSplit(parts, total, self._neighbours)

    def _whole_files(self) -> list[_Range | BadRecord]:
        if self._listed is not None:
            return self._listed
        run_id = os.urandom(8)
        files = [file for path in self.paths for file in pdf_files(path)] or expand([])
        documents = [Document(file, self._password, self._timeout, run_id) for file in files]
        threads = min(len(files) // _FILES_WORTH_A_PROCESS + 1, os.cpu_count() or 1)
        if threads == 1:
            return list(map(_whole_file, documents))
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(_whole_file, documents))


def pdf_files(path: str) -> list[File]:
    """The files that one path means. A file that is named by itself may have any suffix."""
    files = expand(path)
    if len(files) == 1 and not os.path.isdir(path):
        return files
    files = [file for file in files if format_suffix(file.path) == ".pdf"]
    if not files:
        raise FileNotFoundError(errno.ENOENT, "No .pdf file matches", path)
    return files


class _Range(NamedTuple):
    document: Document
    page_count: int
    indexes: range

    def cut(self, size: int) -> Iterator[_Range]:
        for start in range(0, len(self.indexes), size):
            yield self._replace(indexes=self.indexes[start : start + size])


class PdfSplit(NamedTuple):
    parts: list[_Range | BadRecord]
    size: int
    neighbours: bool

    def read(self) -> Iterator[Batch[Any] | BadRecord]:
        for part in self.parts:
            if isinstance(part, BadRecord):
                yield part
            else:
                for pages in part.cut(_BATCH):
                    yield from self._read_range(pages)

    def chunks(self, layout: Layout) -> Iterator[Batch[Any] | BadRecord]:
        return self.read()

    def _read_range(self, part: _Range) -> Iterator[Batch[Any] | BadRecord]:
        path, margin = part.document.file.path, int(self.neighbours)
        start, stop = part.indexes.start - margin, part.indexes.stop + margin
        found = read_pages(part.document, range(max(start, 0), min(stop, part.page_count)))
        texts = {index: text for index, text in found.items() if isinstance(text, str)}
        for error, run in groupby(part.indexes, lambda at: None if at in texts else found[at]):
            indexes = list(run)
            if isinstance(error, PdfError):
                yield BadRecord(error, PagePlace(path, indexes[0] + 1, len(indexes)))
            else:
                yield _batch([self._record(path, index, texts) for index in indexes])

    def _record(self, path: str, index: int, texts: dict[int, str]) -> Any:
        if not self.neighbours:
            return Page(path, index + 1, texts[index])
        around = texts.get(index - 1, ""), texts.get(index + 1, "")
        return PageInContext(path, index + 1, texts[index], *around)


def _batch(pages: list[Page]) -> Batch[Any]:
    path, first = pages[0].path, pages[0].number
    return Batch(pages, lambda index: PagePlace(path, first + index))


def _whole_file(document: Document) -> _Range | BadRecord:
    try:
        count = count_pages(document)
        if count <= 0:
            raise PdfError("damaged: it has no pages")
    except PdfError as error:
        return BadRecord(PdfError(*error.args), PagePlace(document.file.path, 0))
    return _Range(document, count, range(count))


def _size(part: _Range | BadRecord) -> int:
    return 1 if isinstance(part, BadRecord) else len(part.indexes)
