"""Turns any file into a stream of UTF-8, the one form that the parsers read."""

import codecs
import os
from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple, Self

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
    return COMPRESSIONS.get(_suffix(path))


def format_suffix(path: str) -> str:
    """The suffix that tells a file's format: `.csv` for `Sales.CSV.gz`."""
    suffix = _suffix(path)
    return _suffix(path[: -len(suffix)]) if suffix in COMPRESSIONS else suffix


def _suffix(path: str) -> str:
    """As `os.path.splitext` gives it, in a fifth of the time: there may be a million files."""
    _, dot, suffix = path.rpartition(".")
    return "" if not dot or os.sep in suffix else dot + suffix.lower()


class Encoding(NamedTuple):
    name: str = "utf-8"
    errors: str = "strict"

    @classmethod
    def checked(cls, name: str, errors: str) -> Self:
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
    from importlib.util import find_spec

    if module == "gzip" and find_spec("isal"):  # Quicker than zlib; not built for every machine.
        module = "isal.igzip"
    try:
        with import_module(module).open(opened, "rb") as stream:
            while piece := stream.read(BLOCK):
                yield piece
    except SourceError:
        raise
    except Exception as error:  # Each library has its own classes for damaged data.
        raise SourceError(f"{opened.file.path} cannot be decompressed: {error}") from error
