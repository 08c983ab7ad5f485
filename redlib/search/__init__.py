"""Finds words and phrases in PDF files: an ordinary `Job` over nested reductions."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from redlib.job import Job, JobError
from redlib.reductions import IntegerSum, ListJoin, MapUnion
from redlib.search.finder import Excerpt, Finder
from redlib.sources.pdf import PageInContext, PagePlace, PdfError, PdfPages

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from redlib.engines.base import Engine
    from redlib.sources.files import Paths

__all__ = ["Hit", "Notice", "Results", "search", "search_job"]

_NO_TEXT = None
"""In place of a pattern: the key under which a job lists the pages that have no text."""


class Hit(NamedTuple):
    path: str
    page: int
    """Where the match starts, from 1."""
    pattern: str
    before: str
    match: str
    after: str


class Notice(NamedTuple):
    """Something that was not searched."""

    path: str
    message: str
    is_error: bool
    """False for pages that were read but have no text, such as scans."""

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


@dataclass(frozen=True)
class Results:
    counts: dict[str, int]
    """The total for every pattern, found or not."""
    index: dict[str, dict[str, list[int]]]
    """Pattern -> file -> pages."""
    hits: list[Hit]
    """By file, page and position. Empty with `context=None`."""
    notices: list[Notice]


def search_job(finder: Finder) -> Job[PageInContext, Any]:
    """Pattern -> file -> page -> the excerpts there, or only their number."""
    counting = finder.context is None

    def hits(page: PageInContext) -> Iterator[tuple[str | None, str, int, list[Excerpt] | int]]:
        if not page.text.strip():
            yield _NO_TEXT, page.path, page.number, 0 if counting else []
        for pattern, excerpts in finder.find(page.text, page.previous, page.next).items():
            yield pattern, page.path, page.number, len(excerpts) if counting else excerpts

    return Job(hits, MapUnion(MapUnion(MapUnion(IntegerSum() if counting else ListJoin()))))


def search(
    patterns: str | Iterable[str],
    paths: Paths,
    *,
    ignore_case: bool = False,
    whole_words: bool = False,
    regex: bool = False,
    context: int | None = 40,
    password: str | None = None,
    timeout: float = 20,
    engine: str | Engine | Executor = "threads",
    workers: int | None = None,
    progress: bool | None = None,
) -> Results:
    """Search files, folders or globs. What cannot be searched becomes a notice.

    `context` is the number of characters kept on each side of a hit; `None` keeps no hits, only
    the counts and the index. Threads use every core here, since pdfium runs in other processes.
    """
    finder = Finder(patterns, ignore_case, whole_words, regex, context)
    pages = PdfPages(paths, password=password, neighbours=True, timeout=timeout)
    unread: dict[tuple[str, str], list[int]] = defaultdict(list)

    def skip(error: JobError) -> None:
        if not (isinstance(error.__cause__, PdfError) and isinstance(error.place, PagePlace)):
            raise error
        unread[error.place.path, str(error.__cause__)] += error.place.numbers()

    found = search_job(finder).run(
        pages, engine=engine, workers=workers, progress=progress, on_error=skip
    )
    notices = [
        Notice(path, f"{_page_list(numbers)}: {reason}" if numbers else reason, True)
        for (path, reason), numbers in unread.items()
    ]
    for path, blank in found.pop(_NO_TEXT, {}).items():
        notices.append(Notice(path, f"no text on {_page_list(blank)}", False))
    return _results({pattern: found.get(pattern, {}) for pattern in finder.patterns}, notices)


def _results(found: dict[str, dict[str, dict[int, Any]]], notices: list[Notice]) -> Results:
    counts = Counter(dict.fromkeys(found, 0))
    placed = []
    for pattern, files in found.items():
        for path, pages in files.items():
            for page, value in pages.items():
                counts[pattern] += value if isinstance(value, int) else len(value)
                for position, *texts in () if isinstance(value, int) else value:
                    placed.append(((path, page, position), Hit(path, page, pattern, *texts)))
    index = {
        pattern: {path: sorted(files[path]) for path in sorted(files)}
        for pattern, files in found.items()
    }
    hits = [hit for _, hit in sorted(placed)]
    return Results(dict(counts), index, hits, sorted(notices, key=lambda notice: notice.path))


def _page_list(pages: Iterable[int]) -> str:
    """
    >>> _page_list([1, 2, 3, 7])
    'pages 1-3, 7'
    """
    present = set(pages)
    numbers = sorted(present)
    firsts = [number for number in numbers if number - 1 not in present]
    lasts = [number for number in numbers if number + 1 not in present]
    runs = (f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))
    return ("page " if len(numbers) == 1 else "pages ") + ", ".join(runs)
