"""What every source of text files shares: listing the files and planning their splits."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from redlib.sources.base import Batch, Record, Source, SourceError, check_split_size
from redlib.sources.decoding import BLOCK, format_suffix
from redlib.sources.files import File, Paths, expand, patterns
from redlib.sources.formats import Format
from redlib.sources.pieces import Block, Piece, WholeFile, ranges
from redlib.sources.splits import TextSplit

_DEFAULT_SPLIT = 4 << 20
_MOST_CARRIED = 2 << 20
"""A split that holds its data ends at about this many bytes, whatever size was asked for."""
_MOST_PIECES = 2048
_EXAMPLES = 32
_NOT_TEXT = {
    **dict.fromkeys([".zip", ".tar", ".tgz", ".7z"], "is an archive; unpack it first"),
    **dict.fromkeys([".zst", ".lz4"], "is not gzip, bzip2 or xz; decompress it first"),
    **dict.fromkeys([".xlsx", ".parquet"], "is not text; save it as CSV"),
}
"""By suffix. Some of these would decode without an error, and give records that are not there."""


class TextSource(Source[Record]):
    unit = "B"
    java_reads = True

    def __init__(self, paths: Paths, format: Format[Record], split_size: int | None) -> None:
        self.paths = patterns(paths)
        self.split_size = check_split_size(split_size)
        self._format = format
        self._listed: list[File] | None = None
        self._examples: Sequence[Record] | None = None
        """Kept before a pipe is read: to take them later would steal from the splits."""
        self._started: dict[str, tuple[list[Block[Record]], Iterator[Block[Record]]]] = {}
        """Pipes that `examples` has begun to read. The copies made for runs share it."""

    def __repr__(self) -> str:
        paths = self.paths[0] if len(self.paths) == 1 else list(self.paths)
        return f"{type(self).__name__}({paths!r})"

    def for_run(self) -> TextSource[Record]:
        if self._listed is not None:
            return self
        source = copy.copy(self)
        source._listed = expand(self.paths)
        for file in source._listed:
            if problem := _NOT_TEXT.get(format_suffix(file.path)):
                raise SourceError(f"{file.path} {problem}")
        source.one_shot = source.size() is None
        return source

    def files(self) -> list[File]:
        return expand(self.paths) if self._listed is None else self._listed

    def size(self) -> int | None:
        sizes = [file.size for file in self.files()]
        return None if None in sizes else sum(filter(None, sizes))

    def examples(self) -> Sequence[Record]:
        if self._examples is not None:
            return self._examples
        for file in self.files():
            for block in self._first_block(file):
                end = block.format.last_boundary(block.data[:4096]) or len(block.data)
                for data in (block.data[:end], block.data):
                    items = block.format.parse(data, block.place)
                    batches = (item.records for item in items if isinstance(item, Batch))
                    if records := list(islice(chain.from_iterable(batches), _EXAMPLES)):
                        return records
        return []

    def splits(self, size: int | None = None) -> Iterator[TextSplit[Record]]:
        size = self.split_size or size or _DEFAULT_SPLIT
        return _grouped(self._local_pieces(size), size)

    def cluster_splits(self, size: int | None = None) -> Iterator[TextSplit[Record]]:
        size = self.split_size or size or _DEFAULT_SPLIT
        splits = _grouped(self._cluster_pieces(size), size)
        return (split._replace(for_cluster=True) for split in splits)

    def _local_pieces(self, size: int) -> Iterator[Piece[Record]]:
        files = self.files()
        if self.one_shot:
            self._examples = self.examples()
        fair_share = sum(file.size or 0 for file in files) // max(2, os.cpu_count() or 1)
        for file in files:
            if file.size is not None and file.size <= min(size, BLOCK):
                yield WholeFile(self._format, file)
            elif self._format.encoding.is_plain(file):
                yield from ranges(self._format, file, size)
            elif file.size is None or file.size > fair_share:
                # Left to one worker, this file would keep the others waiting.
                yield from self._stream(file)
            else:
                yield WholeFile(self._format, file)

    def _cluster_pieces(self, size: int) -> Iterator[Piece[Record]]:
        for file in self.files():
            if self._format.encoding.is_plain(file):
                yield from ranges(self._format, file, size)
            elif file.size is None:
                yield from self._stream(file)
            else:
                yield WholeFile(self._format, file)

    def _stream(self, file: File) -> Iterator[Block[Record]]:
        if file.location in self._started:
            return chain(*self._started.pop(file.location))
        return WholeFile(self._format, file).blocks()

    def _first_block(self, file: File) -> list[Block[Record]]:
        blocks = self._stream(file)
        first = list(islice(blocks, 1))
        if file.size is None:
            self._started[file.location] = (first, blocks)
        return first


def _grouped(pieces: Iterator[Piece[Record]], size: int) -> Iterator[TextSplit[Record]]:
    group: list[Piece[Record]] = []
    total = carried = 0
    for piece in pieces:
        group.append(piece)
        total += piece.size
        carried += len(piece.data) if isinstance(piece, Block) else 0
        if total >= size or carried >= min(size, _MOST_CARRIED) or len(group) >= _MOST_PIECES:
            yield TextSplit(group, total)
            group, total, carried = [], 0, 0
    if group:
        yield TextSplit(group, total)
