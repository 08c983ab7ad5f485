"""Turns any file into a stream of UTF-8, the one form that the parsers read."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from redlib.sources.base import SourceError
from redlib.sources.files import File, OpenFile

BLOCK = 1 << 16
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
"""From a suffix to the standard module that reads it."""

_MARK = "redlib.mark"
# Marks what another encoding cannot decode with a lone surrogate. That is invalid as UTF-8 too,
# so the parser reports it with its line, and reading goes on.
codecs.register_error(_MARK, lambda error: ("\udcff", getattr(error, "end", 0)))


def compression(path: str) -> str | None:
    return COMPRESSIONS.get(path[path.rfind(".") :].lower())


def format_suffix(path: str) -> str:
    """The suffix that tells a file's format: `.csv` for `Sales.CSV.gz`."""
    stem = os.path.splitext(path)[0] if compression(path) else path
    return os.path.splitext(stem)[1].lower()


class Encoding(NamedTuple):
    name: str = "utf-8"
    errors: str = "strict"

    @classmethod
    def checked(cls, name: str, errors: str) -> Encoding:
        "".encode(name)  # Refuses unknown names, and codecs that are not for text.
        codecs.lookup_error(errors)
        name = codecs.lookup(name).name
        return cls("utf-8" if name == "utf-8-sig" else name, errors)

    def is_plain(self, file: File) -> bool:
        """Whether the file can be cut at a byte and read where it lies."""
        return self.name == "utf-8" and file.size is not None and not compression(file.path)

    def stream(self, opened: OpenFile) -> Iterator[bytes]:
        """The file's text as UTF-8, in pieces that may end anywhere."""
        module = compression(opened.file.path)
        pieces = _decompress(opened, module) if module else iter(lambda: opened.read(BLOCK), b"")
        return pieces if self.name == "utf-8" else self._transcode(pieces, opened.file)

    def decode(self, data: bytes) -> str:
        """The text of whole lines from `stream`."""
        if self.name == "utf-8" or self.errors == "strict":
            return data.decode("utf-8", self.errors)
        return data.decode("utf-8", "surrogatepass")

    def explain(self, error: UnicodeDecodeError) -> UnicodeError:
        """The error from `decode`, saying what to do about it."""
        advice = 'pass the file\'s encoding, such as encoding="latin-1" or encoding="utf-16"'
        if self.name != "utf-8":
            return UnicodeError(f"the line is not valid {self.name}; {advice}")
        reason = f"{error.reason}; {advice}"
        return UnicodeDecodeError(self.name, error.object, error.start, error.end, reason)

    def _transcode(self, pieces: Iterator[bytes], file: File) -> Iterator[bytes]:
        errors = _MARK if self.errors == "strict" else self.errors
        try:
            for text in codecs.iterdecode(pieces, self.name, errors):
                yield text.encode("utf-8", "surrogatepass")
        except UnicodeError as error:
            raise SourceError(f"{file.path}: {error}; check encoding={self.name!r}") from error


def _decompress(opened: OpenFile, module: str) -> Iterator[bytes]:
    library, failure = _library(module)
    try:
        with library.open(opened, "rb") as stream:
            while piece := stream.read(BLOCK):
                yield piece
    except (OSError, EOFError, failure) as error:
        raise SourceError(f"{opened.file.path} cannot be decompressed: {error}") from error


@cache
def _library(module: str) -> tuple[ModuleType, type[Exception]]:
    """A module with `open`, and what it raises for damaged data."""
    if module != "gzip":
        library = import_module(module)
        return library, getattr(library, "LZMAError", OSError)
    try:
        return import_module("isal.igzip"), import_module("isal.isal_zlib").error
    except ImportError:  # It inflates faster than zlib, but is not built for every machine.
        return import_module("gzip"), import_module("zlib").error
