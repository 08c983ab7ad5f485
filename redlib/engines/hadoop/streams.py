"""A file that a JVM reads for Python."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import Any, BinaryIO

_BUFFER = 1 << 18
_MOST_READ = 1 << 23


def open_remote(size: int, read: Callable[[int, int], bytes]) -> BinaryIO:
    """A seekable stream over `read(position, length)`, which gives exactly that many bytes."""
    return io.BufferedReader(_Raw(size, read), _BUFFER)


class _Raw(io.RawIOBase):
    def __init__(self, size: int, read: Callable[[int, int], bytes]) -> None:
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
