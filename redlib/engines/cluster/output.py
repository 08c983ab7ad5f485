"""The folder that `job.write` makes of a cluster's results: on this machine, or on HDFS."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from redlib.engines.hadoop import hdfs
from redlib.engines.output.parts import entries, part_name, success_text, write_part
from redlib.engines.output.write import new_folder
from redlib.reductions import codec

PART_BYTES = 16 << 20


class Output:
    """Numbers the parts, whether they are written here or were drafted by reduce tasks."""

    def __init__(self, folder: str, put: Callable[[str, bytes], object], drafts: str | None):
        self.drafts = drafts
        """The folder in which tasks write parts themselves, if they can."""
        self._folder, self._put = folder, put
        self._lines = io.BytesIO()
        self._count = 0

    def add_result(self, result: Any) -> None:
        write_part(self._lines, entries(result))
        self._end_part_at(PART_BYTES)

    def add_lines(self, lines: bytes) -> None:
        self._lines.write(lines)
        self._end_part_at(PART_BYTES)

    def adopt(self, draft: str) -> None:
        hdfs.rename(draft, self._next_part())

    def read_draft(self, draft: str) -> bytes:
        return hdfs.read(draft)

    def read_saved(self, draft: str) -> Any:
        return codec.loads(hdfs.read(f"{draft}.saved"))

    def finish(self) -> None:
        self._end_part_at(1 if self._count else 0)
        if self.drafts is not None:
            hdfs.delete(self.drafts)
        self._put(f"{self._folder}/_SUCCESS", success_text(self._count).encode())

    def _end_part_at(self, size: int) -> None:
        if self._lines.tell() >= size:
            self._put(self._next_part(), self._lines.getvalue())
            self._lines = io.BytesIO()

    def _next_part(self) -> str:
        self._count += 1
        return f"{self._folder}/{part_name(self._count - 1)}"


@contextmanager
def new_output(folder: str) -> Iterator[Output]:
    """The folder gets its `_SUCCESS` at the end of the block, or is removed if that fails."""
    on_hdfs = folder.startswith("hdfs://")
    with hdfs.new_folder(folder) if on_hdfs else new_folder(folder):
        if on_hdfs:
            drafts = hdfs.make_folder(f"{folder.rstrip('/')}/_temporary")
            output = Output(drafts.removesuffix("/_temporary"), hdfs.write, drafts)
        else:
            output = Output(folder, lambda path, content: Path(path).write_bytes(content), None)
        yield output
        output.finish()
