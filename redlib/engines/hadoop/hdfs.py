"""`hdfs://` paths, for every source and every engine, through Hadoop's own client."""

from __future__ import annotations

import errno
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, BinaryIO, NamedTuple

from redlib.engines.cluster.mounts import open_remote
from redlib.engines.errors import EngineError
from redlib.engines.hadoop.driver import Client, DriverError, borrow_for_files
from redlib.engines.hadoop.jars import find_installation
from redlib.sources.base import SourceError
from redlib.sources.files import File, is_clutter

_chosen: ContextVar[Client | None] = ContextVar("client", default=None)
_clients: dict[str, Client] = {}
"""For each name node, the client that last listed it: lines may be counted long after a job."""
_one_at_a_time = threading.Lock()
"""Otherwise each reading thread would start a JVM of its own."""


class _Entry(NamedTuple):
    url: str
    is_folder: bool
    size: int
    modified: int

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


@contextmanager
def using(client: Client) -> Iterator[None]:
    """Take paths to be on this client's cluster, whatever the environment names."""
    token = _chosen.set(client)
    try:
        yield
    finally:
        _chosen.reset(token)


class HdfsFiles:
    def list(self, pattern: str) -> Iterable[File]:
        root = root_of(pattern)
        named = _status(pattern)
        if named is not None:
            matches: Iterable[_Entry] = [named]
        else:
            top = _Entry(root, True, 0, 0)
            matches = _glob(top, tuple(filter(None, pattern.removeprefix(root).split("/"))))
        files = dict.fromkeys(file for match in matches for file in _walk(match))
        for file in files:
            _clients[root_of(file.url)] = _client(pattern)
        return [
            File(root + url.removeprefix(root_of(url)), url, size, 0, modified)
            for url, _, size, modified in files
        ]

    def open(self, file: File) -> BinaryIO:
        return open_remote(self.stat(file).size or 0, partial(_call, "read", file.location))

    def stat(self, file: File) -> File:
        entry = _Entry(*_call("status", file.location))
        return file._replace(size=entry.size, modified=entry.modified)


FILE_SYSTEM = HdfsFiles()


def root_of(url: str) -> str:
    """`hdfs://host:8020/` for `hdfs://host:8020/a/b`."""
    return "/".join(url.split("/", 3)[:3]) + "/"


@contextmanager
def new_folder(folder: str) -> Iterator[None]:
    """Make the folder, and remove it if the block fails."""
    if _status(folder) is not None:
        raise FileExistsError(errno.EEXIST, "job.write makes a new folder", folder)
    make_folder(folder)
    try:
        yield
    except BaseException:
        with suppress(EngineError, SourceError):
            delete(folder)
        raise


def make_folder(url: str) -> str:
    """Gives the URL in full, which means the same under any configuration."""
    _call("make folder", url)
    return _Entry(*_call("status", url)).url


def read(url: str) -> bytes:
    content: bytes = _call("read", url, 0, _Entry(*_call("status", url)).size)
    return content


def write(url: str, content: bytes) -> None:
    _call("write", url, content)


def rename(url: str, target: str) -> None:
    if not _call("rename", url, target):
        raise SourceError(f"{url} could not be renamed to {target}")


def delete(url: str) -> None:
    _call("delete", url)


def _client(url: str) -> Client:
    return _chosen.get() or _clients.get(root_of(url)) or Client(find_installation())


def _call(name: str, url: str, *arguments: Any) -> Any:
    with _one_at_a_time, borrow_for_files(_client(url)) as driver:
        try:
            return driver.call(name, url, *arguments)
        except DriverError as error:
            unnamed = url.startswith("hdfs:///") and "no host" in str(error)
            hint = "; name the host, or set HADOOP_CONF_DIR" if unnamed else ""
            raise SourceError(f"{url}: {error}{hint}") from error


def _status(url: str) -> _Entry | None:
    try:
        return _Entry(*_call("status", url))
    except FileNotFoundError:
        return None


def _children(folder: _Entry) -> list[_Entry]:
    children = sorted(_Entry(*entry) for entry in _call("children", folder.url))
    # `hdfs dfs -put` gives a file that suffix until it is whole.
    return [c for c in children if not is_clutter(c.name) and not c.name.endswith("._COPYING_")]


def _walk(entry: _Entry) -> Iterator[_Entry]:
    if entry.is_folder:
        for child in _children(entry):
            yield from _walk(child)
    else:
        yield entry


def _glob(entry: _Entry, steps: tuple[str, ...]) -> Iterator[_Entry]:
    """Python's patterns and not Hadoop's, so that one means the same files on any storage."""
    if not steps:
        yield entry
    elif entry.is_folder:
        step, rest = steps[0], steps[1:]
        if step == "**":
            yield from _glob(entry, rest)
            matches, rest = _children(entry), steps
        elif any(character in step for character in "*?["):
            matches = [child for child in _children(entry) if fnmatchcase(child.name, step)]
        else:
            matches = list(filter(None, [_status(f"{entry.url.removesuffix('/')}/{step}")]))
        for match in matches:
            yield from _glob(match, rest)
