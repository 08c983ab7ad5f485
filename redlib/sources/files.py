"""All access to files: listing, opening, and noticing that one has changed.

Another kind of storage is a `FileSystem`, registered in `SCHEMES`.
"""

import errno
import os
import stat
import zlib
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import BinaryIO, NamedTuple, Protocol, Self

from redlib.sources.base import SourceError

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]

SCHEMES = {"hdfs": "redlib.engines.hadoop.hdfs"}
"""From a URL scheme to the module whose `FILE_SYSTEM` serves it."""

MOUNTS: dict[str, "FileSystem"] = {}
"""In a cluster's task: what serves each file that the task cannot open by its location."""

_CLUTTER = frozenset({"_SUCCESS", "_temporary", "__MACOSX", "Thumbs.db", "desktop.ini"})
_SEALED_BYTES = 2048
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)


class File(NamedTuple):
    """A file as it was when it was listed."""

    path: str
    """As the user spelled it: for messages and records."""
    location: str
    """The absolute path or URL, which means the same in every process."""
    size: int | None
    """None for a pipe or a device, which can be read only once, and only in this process."""
    identity: int = 0
    modified: int = 0
    seal: int | None = None
    """A checksum of its two ends, which tells a file that has grown from one written anew."""


class FileSystem(Protocol):
    def list(self, pattern: str) -> Iterable[File]:
        """The files that a path, folder or glob means, in a fixed order, less `is_clutter`."""

    def open(self, file: File) -> BinaryIO:
        """A seekable stream of the file's bytes, whose `read(n)` is short only at the end."""

    def stat(self, file: File) -> File:
        """The file as it is now."""


def is_clutter(name: str) -> bool:
    """Whether a name found in a folder is hidden, or some tool's marker, and so is not input."""
    return name.startswith((".", "~$")) or name in _CLUTTER


class LocalFiles:
    def list(self, pattern: str) -> Iterable[File]:
        pattern = os.path.expanduser(pattern) if not os.path.lexists(pattern) else pattern
        if os.path.lexists(pattern):
            return self._named(pattern)
        import glob

        matches = sorted(glob.glob(pattern, recursive=True))
        named = (path for path in matches if os.path.basename(path) not in _CLUTTER)
        # `**` matches both a folder and the files in it.
        return dict.fromkeys(file for path in named for file in self._named(path))

    def open(self, file: File) -> BinaryIO:
        return open(file.location, "rb", buffering=4096)

    def stat(self, file: File) -> File:
        status = os.stat(file.location)
        listed = file.size, file.identity, file.modified
        if listed == (status.st_size, status.st_ino, status.st_mtime_ns):
            return file
        return self._describe(file.path, file.location, status)

    def _named(self, path: str) -> Iterator[File]:
        status = os.stat(path)
        # Not abspath, which would drop the `link/..` of a path without following the link.
        location = os.path.join(os.getcwd(), path) if not os.path.isabs(path) else path
        if stat.S_ISDIR(status.st_mode):
            yield from self._walk(path, location, {(status.st_dev, status.st_ino)})
        else:
            yield self._describe(path, location, status)

    def _walk(self, path: str, location: str, seen: set[tuple[int, int]]) -> Iterator[File]:
        path, location = os.path.join(path, ""), os.path.join(location, "")
        for name in sorted(os.listdir(location)):
            if is_clutter(name):
                continue
            status = os.stat(location + name)
            if stat.S_ISREG(status.st_mode):
                yield self._describe(path + name, location + name, status)
            elif stat.S_ISDIR(status.st_mode) and (status.st_dev, status.st_ino) not in seen:
                seen.add((status.st_dev, status.st_ino))
                yield from self._walk(path + name, location + name, seen)

    @staticmethod
    def _describe(path: str, location: str, status: os.stat_result) -> File:
        # These name another file in each process, or report a size that is not their length.
        private = location.startswith(("/dev/stdin", "/dev/fd/", "/proc/", "/sys/"))
        if private or not stat.S_ISREG(status.st_mode):
            return File(path, location, None)
        size = status.st_size
        return File(path, location, size, status.st_ino, status.st_mtime_ns, _seal(location, size))


_LOCAL = LocalFiles()


def is_local(location: str) -> bool:
    """Whether this process can open the location as a path."""
    scheme, separator, _ = location.partition("://")
    return not (separator and scheme.isalnum()) and location not in MOUNTS


def file_system(location: str) -> FileSystem:
    if is_local(location):
        return _LOCAL
    if location in MOUNTS:
        return MOUNTS[location]
    scheme = location.partition("://")[0]
    if scheme not in SCHEMES:
        raise SourceError(f"{location}: {scheme}:// is not a kind of storage that RedLib reads")
    system: FileSystem = import_module(SCHEMES[scheme]).FILE_SYSTEM
    return system


def patterns(paths: Paths) -> tuple[str, ...]:
    """One path or many, as strings."""
    if isinstance(paths, str | bytes | os.PathLike):
        return (os.fsdecode(paths),)
    if hasattr(paths, "read") or not isinstance(paths, Iterable):
        raise TypeError(f"expected a path or a list of paths, not {type(paths).__name__}")
    return tuple(map(os.fsdecode, paths))


def expand(paths: Paths) -> list[File]:
    """The files that `paths` means now. A folder means every file under it, in name order."""
    files: list[File] = []
    for pattern in patterns(paths):
        before = len(files)
        path = pattern.removeprefix("file://")
        files += file_system(path).list(path)
        if len(files) == before:
            raise FileNotFoundError(errno.ENOENT, "No file matches", pattern)
    if not files:
        raise FileNotFoundError("No file matches an empty list of paths")
    return files


def _seal(location: str, size: int) -> int | None:
    """A checksum of the two ends of a file's first `size` bytes."""
    try:
        descriptor = os.open(location, _READ_BYTES)
        try:
            ends = os.read(descriptor, min(size, _SEALED_BYTES))
            if size > _SEALED_BYTES:
                os.lseek(descriptor, size - _SEALED_BYTES, os.SEEK_SET)
                ends += os.read(descriptor, _SEALED_BYTES)
        finally:
            os.close(descriptor)
    except OSError:  # Reading it will fail too, in a place that can say more.
        return None
    return zlib.crc32(ends)


def java_can_open(file: File, on_cluster: bool) -> bool:
    """Whether a JVM can open the file by name. It spells a local name in the locale's encoding."""
    if not is_local(file.location):
        return on_cluster
    if file.location.isascii():
        return True
    import locale

    return is_unicode(file.location) and (os.name == "nt" or locale.getencoding() == "UTF-8")


def is_unicode(path: str) -> bool:
    """False for a name with bytes that did not decode, which Python keeps as lone surrogates."""
    return path.encode(errors="replace").decode() == path


def changed(file: File) -> SourceError:
    return SourceError(f"{file.path} was shortened, replaced or removed while it was being read")


def check_unchanged(file: File) -> None:
    """Raise unless the bytes that were listed are still there. A log may have grown."""
    if file.size is None:
        return
    try:
        now = file_system(file.location).stat(file)
    except FileNotFoundError:
        raise changed(file) from None
    if now == file:
        return
    has_grown = now.identity == file.identity and (now.size or 0) > file.size
    if not has_grown or (file.seal is not None and _seal(file.location, file.size) != file.seal):
        raise changed(file)


class OpenFile:
    """The bytes that a file had when it was listed, by position or in order."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.position = 0
        try:
            self._stream = file_system(file.location).open(file)
        except FileNotFoundError:
            raise changed(file) from None

    def read(self, count: int) -> bytes:
        if self.file.size is None:
            data = self._stream.read(count)
        else:
            count = min(count, self.file.size - self.position)
            data = self._stream.read(count) if count else b""
            if len(data) < count:
                raise changed(self.file)
        self.position += len(data)
        return data

    def readinto(self, buffer: memoryview) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def seek(self, position: int) -> None:
        self.position = position
        self._stream.seek(position)

    def between(self, start: int, end: int) -> bytes:
        self.seek(start)
        return self.read(end - start)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        self._stream.close()
        # Checking last covers the whole time for which the file was open.
        if kind is None:
            check_unchanged(self.file)
