"""Starts pdfium processes and asks them for text. Each thread that reads gets one of its own."""

from __future__ import annotations

import atexit
import marshal
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any, NamedTuple

from redlib.sources import pdfium_process
from redlib.sources.base import SourceError
from redlib.sources.decoding import Encoding
from redlib.sources.files import File, OpenFile, is_local

_LARGEST_IN_MEMORY = 1 << 30
_CRASHED = "pdfium crashed"
_MOST_CRASHES = 3
"""After this many in one file, its other pages are not tried."""


class PdfError(SourceError):
    """A PDF file, or some of its pages, could not be read. The message says why."""


class Document(NamedTuple):
    """A file, and how to open it in one run."""

    file: File
    password: str | None
    timeout: float
    run_id: bytes


class _Crash(PdfError):
    pass


_idle: list[_Client] = []
_crashes: dict[Document, dict[int, PdfError]] = {}
"""The pages that ended a process, so that this run does not wait for them twice."""


def count_pages(document: Document) -> int:
    """Raises `PdfError` if the file cannot be opened."""
    with _borrowed() as client:
        return client.open(document)


def read_pages(document: Document, indexes: range) -> dict[int, str | PdfError]:
    """The text of each page, or why there is none."""
    pages: dict[int, str | PdfError] = {}
    tracing = False
    while True:
        crashes = _crashes.get(document, {}).copy()
        pages |= {index: error for index, error in crashes.items() if index in indexes}
        wanted = [index for index in indexes if index not in pages]
        if len(crashes) >= _MOST_CRASHES:
            error = PdfError(f"not tried, after {_MOST_CRASHES} pages had stopped pdfium")
            return pages | dict.fromkeys(wanted, error)
        if not wanted:
            return pages
        try:
            with _borrowed() as client:
                client.read(document, wanted, pages, tracing)
        except _Crash as crash:
            if crash.args == (_CRASHED,) and not tracing:
                tracing = True
                continue
            for old in [old for old in list(_crashes) if old.run_id != document.run_id]:
                _crashes.pop(old, None)
            culprit = next(index for index in wanted if index not in pages)
            _crashes.setdefault(document, {})[culprit] = PdfError(*crash.args)
        except PdfError as error:
            return dict.fromkeys(wanted, error) | pages


class _Client:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-IS", pdfium_process.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=pdfium_process.PIPE_BUFFER,
        )
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._document: Document | None = None
        self._page_count = 0
        self._last_pages: dict[int, str | PdfError] = {}
        """The end of the last request, with which the next often overlaps."""
        self._used = monotonic()
        try:
            self._send(list(map(str, sys.path)))
            self._receive(0)
        except _Crash:
            self.close()
            raise ImportError("pypdfium2 could not be loaded in a new process") from None

    def is_usable(self) -> bool:
        """Whether the process is alive, and not about to end for want of work."""
        fresh = monotonic() - self._used < pdfium_process.IDLE_SECONDS / 2
        return fresh and self._process.poll() is None

    def open(self, document: Document) -> int:
        if document != self._document:
            self._document, self._last_pages = None, {}
            password = None if document.password is None else os.fsencode(document.password)
            self._send(("open", document.timeout, _content(document.file), password))
            reply = self._receive(document.timeout)
            if reply == "locked":
                raise PdfError(f"locked: {'wrong' if password else 'it needs a'} password")
            if isinstance(reply, str):
                raise PdfError(reply)
            self._document, self._page_count = document, reply
        return self._page_count

    def read(
        self, document: Document, wanted: list[int], pages: dict[int, str | PdfError], tracing: bool
    ) -> None:
        """Fill `pages` in order. With `tracing`, the first one missing after a crash caused it."""
        self.open(document)
        pages |= {index: text for index, text in self._last_pages.items() if index in wanted}
        missing = [index for index in wanted if index not in pages]
        self._send(("trace" if tracing else "read", document.timeout, *missing))
        damaged = PdfError("damaged page")  # Pages in a row that share an error fail as one record.
        for index in missing:
            text = self._receive(document.timeout)
            pages[index] = damaged if text is None else text
        self._last_pages = {index: pages[index] for index in wanted[-2:]}

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._requests.close()
        self._replies.close()
        self._process.wait()

    def _send(self, request: Any) -> None:
        with suppress(BrokenPipeError):  # `_receive` tells why.
            self._requests.write(marshal.dumps(request))
            self._requests.flush()

    def _receive(self, timeout: float) -> Any:
        length = int.from_bytes(self._replies.read(8))
        data = self._replies.read(length)
        self._used = monotonic()
        if length and len(data) == length:
            return marshal.loads(data)
        reasons = {
            pdfium_process.OUT_OF_TIME: f"pdfium took more than {timeout:g} s",
            pdfium_process.OUT_OF_MEMORY: "pdfium took more than 4 GiB of memory",
        }
        raise _Crash(reasons.get(self._process.wait(), _CRASHED))


@contextmanager
def _borrowed() -> Iterator[_Client]:
    client = _take()
    try:
        yield client
    except BaseException as error:
        if type(error) is PdfError:
            _idle.append(client)
        else:  # It may be in the middle of a reply.
            client.close()
        raise
    _idle.append(client)


def _take() -> _Client:
    while True:
        try:
            client = _idle.pop()
        except IndexError:
            return _Client()
        if client.is_usable():
            return client
        client.close()


def _content(file: File) -> str | bytes:
    """The file's path if pdfium can read it where it lies, and otherwise its bytes."""
    if file.size is None:
        raise PdfError("a pipe cannot be read as a PDF file; save it first")
    content = bytearray()
    try:
        with OpenFile(file) as opened:
            if Encoding().is_plain(file) and is_local(file.location):
                return file.location
            for piece in Encoding().stream(opened):
                content += piece
                if len(content) > _LARGEST_IN_MEMORY:
                    raise SourceError("larger than 1 GiB; unpack it or copy it here first")
    except (OSError, SourceError) as error:
        raise PdfError(getattr(error, "strerror", None) or str(error)) from error
    return bytes(content)


@atexit.register
def _close_idle() -> None:
    while _idle:
        _idle.pop().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
