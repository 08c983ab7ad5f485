"""From the blocks that reduce tasks wrote to the result, in the caller.

The caller has values of its own, in the run's accumulator: those of the records that Java handed
back, and those of keys that have no bucket. A key that is also in a block is finished here.
"""

from __future__ import annotations

import pickle
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from redlib.engines.cluster.buckets import holding, merge_parts
from redlib.engines.errors import EngineError
from redlib.engines.fold import merge_into
from redlib.engines.shipping import pickling
from redlib.reductions import codec
from redlib.reductions.values import loaded_key

if TYPE_CHECKING:
    from redlib.engines.base import Run
    from redlib.engines.cluster.messages import Message
    from redlib.engines.cluster.output import Output
    from redlib.engines.cluster.plan import Plan
    from redlib.engines.cluster.tasks import MapInput, Replay


def result(run: Run, plan: Plan, tasks: MapInput, blocks: Iterable[Message]) -> Any:
    """The blocks must start with those of partition 0."""
    whole: dict[Any, Any] = {}
    for kind, content in _finished(run, plan, tasks, blocks):
        if kind == "entries":
            whole |= content
            continue
        for pickled, saved in zip(*content, strict=True):
            entries = pickle.loads(pickled)
            if not run.accumulator.state.keys().isdisjoint(entries.keys()):
                _claim_saved(run, saved)
            whole |= entries
    if not plan.keyed:
        return run.accumulator.result()
    whole |= run.accumulator.result()
    return whole


def write(output: Output, run: Run, plan: Plan, tasks: MapInput, blocks: Iterable[Message]) -> None:
    """As `result`, into a folder."""
    for kind, content in _finished(run, plan, tasks, blocks):
        if kind == "entries":
            output.add_result(content)
        elif kind == "results":
            lines, saved = content
            output.add_lines(_without(_claimed(run, saved), b"".join(lines)))
        elif run.accumulator.state and any(claimed := _claimed(run, output.read_saved(content))):
            output.add_lines(_without(claimed, output.read_draft(content)))
        else:
            output.adopt(content)
    output.add_result(run.accumulator.result())


def _finished(
    run: Run, plan: Plan, tasks: MapInput, blocks: Iterable[Message]
) -> Iterator[tuple[str, Any]]:
    """Java's "results" and "draft", and the "entries" that Python finishes. The run gets the rest.

    Beside a `Merger`'s blocks there is "merged", the pickle of what `merge_parts` gave in a task.
    """
    notes = _Notes(run, plan, tasks)
    for block in merge_parts(run.reduction, blocks):
        if isinstance(block, tuple) and block[0] == "merged":
            block = pickling.loads(block[1])
        if isinstance(block, tuple):
            kind, content = block[0], codec.loads(block[1])
            if kind == "note":
                notes.take(*content)
            else:
                yield kind, content
        elif plan.keyed:
            shared = run.accumulator.state.keys() & block.state.keys()
            _claim(run, {key: block.state.pop(key) for key in shared})
            yield "entries", block.result()
        else:
            run.merge(block)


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


def _claim(run: Run, states: dict[Any, Any]) -> None:
    """Take in the cluster's states for keys that the run also holds."""
    if states and not run.reduction.commutative:
        raise EngineError(
            f"{run.reduction!r} depends on order, which a cluster cannot keep between the key "
            f"{next(iter(states))!r} and an equal one of another class; give them one class"
        )
    merge_into(run.accumulator, holding(run.reduction, states))


def _claim_saved(run: Run, saved: bytes) -> list[bool]:
    """Claim keys from a bucket's saved form, and tell for each in turn whether it was one."""
    held = run.accumulator.state
    forms = {loaded_key(key): form for key, form in codec.loads(saved).items()}
    _claim(run, run.reduction.load({key: forms[key] for key in held.keys() & forms.keys()}))
    return [key in held for key in forms]


def _claimed(run: Run, buckets: list[bytes]) -> list[bool]:
    if not run.accumulator.state:
        return []
    return [taken for saved in buckets for taken in _claim_saved(run, saved)]


def _without(claimed: list[bool], lines: bytes) -> bytes:
    if not any(claimed):
        return lines
    pairs = zip(lines.splitlines(keepends=True), claimed, strict=True)
    return b"".join(line for line, taken in pairs if not taken)
