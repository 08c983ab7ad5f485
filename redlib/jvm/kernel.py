"""A compiled job on threads of this process's JVM."""

from __future__ import annotations

import gc
import pickle
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from redlib.jvm.javac import cached_jar, compile_jar
from redlib.jvm.runtime import direct_buffer, java_class
from redlib.reductions import codec

if TYPE_CHECKING:
    from collections.abc import Sequence

_POLL_MILLISECONDS = 50  # Python takes a signal only between calls to Java.


class Program(Protocol):
    """What the compiler makes of a mapper."""

    @property
    def name(self) -> str: ...

    @property
    def source(self) -> str: ...

    @property
    def constants(self) -> bytes: ...


class KernelError(RuntimeError):
    """Java failed, and no record was at fault."""

    def __init__(self, cause: Any) -> None:
        self.out_of_memory = isinstance(cause, java_class("java.lang.OutOfMemoryError"))
        self.in_reading = isinstance(cause, java_class("java.io.IOException"))
        super().__init__(str(cause.toString()))


class Mapped(NamedTuple):
    """What became of a chunk."""

    records: int
    """How many Java counted."""
    handed_back: list[tuple[int, bytes]]
    """The position and the bytes of each of the others."""


def plan_bytes(program: Program, reduction: object) -> bytes:
    """The job as `redlib.kernel.Plan.open` takes it, in this JVM or on a cluster."""
    jar = compile_jar(_sources(program))
    return codec.dumps([repr(reduction), program.name, jar, program.constants])


def is_cached(program: Program) -> bool:
    """Whether `plan_bytes` can do without the Java compiler."""
    return cached_jar(_sources(program)) is not None


def _sources(program: Program) -> Mapping[str, str]:
    return {f"{program.name}.java": program.source}


class LocalRun:
    """Python's side of `redlib.kernel.LocalRun`. Close it, whatever happens."""

    def __init__(self, plan: bytes, workers: int) -> None:
        self._class = java_class("redlib.kernel.LocalRun")
        self._run = self._class(plan, workers)

    def submit(
        self, reader: Sequence[Any], data: str | bytes | memoryview, start: int, end: int
    ) -> object:
        """Start on part of a file or a buffer, and give the ticket for `wait`."""
        spec = codec.dumps(list(reader))
        if isinstance(data, str):
            return self._run.mapFile(spec, data, start, end)
        return self._run.mapBuffer(spec, direct_buffer(memoryview(data)), start, end)

    def wait(self, ticket: object) -> Mapped:
        return Mapped(*codec.loads(bytes(self._await(ticket))))

    def finish(self, saved: bytes | None) -> Any:
        """The result for every chunk, and for the CBOR of one more saved form."""
        data = b"".join(map(memoryview, self._await(self._run.finish(saved))))
        # The collector would walk the growing result again and again, and find nothing.
        collecting = gc.isenabled()
        gc.disable()
        try:
            return pickle.loads(data)
        finally:
            if collecting:
                gc.enable()

    def save(self) -> Any:
        """The saved form for every chunk, and for what `finish` was given."""
        return codec.loads(bytes(self._await(self._run.save())))

    def close(self) -> None:
        self._run.close()

    def _await(self, future: object) -> Any:
        try:
            while (value := self._class.poll(future, _POLL_MILLISECONDS)) is None:
                pass
        except java_class("java.util.concurrent.ExecutionException") as error:
            raise KernelError(error.getCause()) from None
        return value
