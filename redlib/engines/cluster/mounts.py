"""Files that a JVM reads for Python."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable
from typing import Any, BinaryIO

from redlib.sources.files import File

Read = Callable[[int, int], bytes]
"""Gives exactly the bytes at a position and a length."""

_BUFFER = 1 << 18
_MOST_READ = 1 << 23


class Mounted:
    """A task's file, for `files.MOUNTS`. The caller checks afterwards that it is unchanged."""

    def __init__(self, read: Read, end: int | None = None) -> None:
        self._read, self._end = read, end

    def list(self, pattern: str) -> Iterable[File]:
        raise NotImplementedError("a task reads only the files that it was given")

    def open(self, file: File) -> BinaryIO:
        return open_remote(self._end or file.size or 0, self._read)

    def stat(self, file: File) -> File:
        return file


def open_remote(size: int, read: Read) -> BinaryIO:
    """A seekable stream."""
    return io.BufferedReader(_Raw(size, read), _BUFFER)


class _Raw(io.RawIOBase):
    def __init__(self, size: int, read: Read) -> None:
        self._size, self._read = size, read
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        count = max(0, min(len(buffer), self._size - self._position, _MOST_READ))
        if count:
            buffer[:count] = self._read(self._position, count)
        self._position += count
        return count
