"""From the blocks that reduce tasks wrote to the result, in the caller."""

from __future__ import annotations

import pickle
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from redlib.engines.cluster.workers import merge_parts
from redlib.engines.fold import merge_into
from redlib.engines.output.write import KEYS_IN_MEMORY, write_results
from redlib.engines.shipping import pickling
from redlib.reductions import codec
from redlib.reductions.values import loaded_key

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.engines.cluster.plan import Plan
    from redlib.engines.cluster.tasks import MapInput, Replay
    from redlib.reductions import Accumulator

Block = tuple[str, bytes]
"""One of a `Merger`'s, or "merged" and the pickle of what `merge_parts` gave."""


def results(run: Run, plan: Plan, tasks: MapInput, blocks: Iterable[Block]) -> Iterator[Any]:
    """The result of a keyed plan as one or more dicts, of bounded size and with no key in common.

    Any other plan gives its one result. The blocks must start with those of partition 0.
    """
    notes = _Notes(run, plan, tasks)
    piece: dict[Any, Any] = {}
    for kind, data in blocks:
        if kind == "note":
            notes.take(*codec.loads(data))
        elif not plan.keyed:
            run.merge(_opened(run, kind, data))
        else:
            if len(piece) >= KEYS_IN_MEMORY:
                yield piece
                piece = {}
            piece |= _finished(run, kind, data)
    result = run.accumulator.result()
    if plan.keyed:
        piece |= result
    yield piece if plan.keyed else result


def whole(pieces: Iterator[Any]) -> Any:
    """The one result that the pieces from `results` make."""
    result = next(pieces)
    for piece in pieces:
        result |= piece
    return result


def write(pieces: Iterator[Any], folder: str) -> None:
    """Write the pieces from `results` as the parts of a new folder, here or on HDFS."""
    if folder.startswith("hdfs://"):
        from redlib.engines.hadoop import hdfs

        hdfs.write_results(pieces, folder.rstrip("/"))
    else:
        write_results(lambda: pieces, folder)


class _Notes:
    """Puts what map tasks left to the caller into the run's accumulator."""

    def __init__(self, run: Run, plan: Plan, tasks: MapInput) -> None:
        self._run, self._program, self._tasks = run, plan.program, tasks
        self._latest: tuple[int, Replay] | None = None

    def take(self, kind: str, index: int, content: Any) -> None:
        if kind == "outcome":
            outcome = pickling.loads(content)
            for failure in outcome.failures:
                self._run.report(failure)
            self._run.merge(outcome.accumulator)
            return
        assert self._program is not None
        if self._latest is None or self._latest[0] != index:
            self._latest = index, self._tasks.replayer(index, self._program.layout)
        self._run.fold(self._latest[1](content))


def _opened(run: Run, kind: str, data: bytes) -> Accumulator[Any, Any]:
    return merge_parts(run.reduction, data) if kind == "parts" else pickling.loads(data)


def _finished(run: Run, kind: str, data: bytes) -> dict[Any, Any]:
    """A block's keys and results. Keys that the run also holds are merged there instead."""
    held = run.accumulator.state
    if kind != "results":
        block = _opened(run, kind, data)
        shared = {key: block.state.pop(key) for key in held.keys() & block.state.keys()}
        finished: dict[Any, Any] = block.result()
    else:
        pickled, saved = codec.loads(data)
        finished = pickle.loads(pickled)
        shared = {}
        if keys := held.keys() & finished.keys():
            forms = {loaded_key(key): form for key, form in codec.loads(saved).items()}
            shared = run.reduction.load({key: forms[key] for key in keys})
            for key in keys:
                del finished[key]
    if shared:
        more = run.reduction.accumulator()
        more.state = shared
        merge_into(run.accumulator, more)
    return finished
