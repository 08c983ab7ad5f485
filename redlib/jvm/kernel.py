"""A compiled job on threads of this process's JVM."""

from __future__ import annotations

import gc
import pickle
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from redlib.jvm.javac import cached_jar, compile_jar
from redlib.jvm.runtime import java_class
from redlib.jvm.values import returns_unchanged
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

    @property
    def calls_libm(self) -> bool: ...


class KernelError(RuntimeError):
    """Java failed, and no record was at fault."""

    def __init__(self, cause: Any) -> None:
        self.out_of_memory = isinstance(cause, java_class("java.lang.OutOfMemoryError"))
        super().__init__(str(cause.toString()))


class Mapped(NamedTuple):
    """What became of a chunk."""

    records: int
    """How many Java counted."""
    handed_back: list[tuple[int, bytes]]
    """The position and the bytes of each of the others."""
    given_up: list[Any]
    """The saved form of a table that had grown past its limit."""


def plan_bytes(program: Program, reduction: object) -> bytes:
    """The job as `redlib.kernel.Plan.open` takes it, in this JVM or on a cluster."""
    if program.calls_libm:
        from redlib.jvm import libm

        libm.bind()
    jar = compile_jar(_sources(program))
    return codec.dumps([repr(reduction), program.name, jar, program.constants])


def is_cached(program: Program) -> bool:
    """Whether `plan_bytes` can do without the Java compiler."""
    return cached_jar(_sources(program)) is not None


def _sources(program: Program) -> Mapping[str, str]:
    return {f"{program.name}.java": program.source}


class LocalRun:
    """Python's side of `redlib.kernel.LocalRun`. Close it, whatever happens."""

    def __init__(self, plan: bytes, workers: int, table_bytes: int | None) -> None:
        self._class = java_class("redlib.kernel.LocalRun")
        self._run = self._class(plan, workers, table_bytes or 2**63 - 1)

    def submit(
        self, reader: Sequence[Any], data: str | bytes | memoryview, start: int, end: int
    ) -> object:
        """Start on part of a file or a buffer, and give the ticket for `wait`.

        A memoryview is not copied: keep it until `wait` or `close` has returned.
        """
        spec = codec.dumps(list(reader))
        if isinstance(data, str):
            return self._run.mapFile(spec, data, start, end)
        if isinstance(data, bytes):
            try:
                return self._run.mapBytes(spec, data, start, end)
            except java_class("java.lang.OutOfMemoryError") as error:
                raise KernelError(error) from None
        return self._run.mapLent(spec, _lend(data), start, end)

    def wait(self, ticket: object) -> Mapped:
        return Mapped(*codec.loads(bytes(self._await(ticket))))

    def load(self, saved: object) -> bool:
        """Take in a saved form after the last chunk, if Java can hold all its values."""
        try:
            data = codec.dumps(saved)
        except (TypeError, ValueError):
            return False
        if not returns_unchanged(saved):
            return False
        return bool(self._await(self._run.load(data)))

    def finish(self) -> Any:
        data = b"".join(map(memoryview, self._await(self._run.finish())))
        # The collector would walk the growing result again and again, and find nothing.
        collecting = gc.isenabled()
        gc.disable()
        try:
            return pickle.loads(data)
        finally:
            if collecting:
                gc.enable()

    def save(self) -> Any:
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


def large_dict() -> dict[Any, Any]:
    """An empty dict for Java's pickle to fill.

    Once CPython's dict has held a key that is no `str`, it keeps hashes in its own table. That
    spares a cache miss for each collision, and for each key whenever it grows.
    """
    result = {None: None}
    del result[None]
    return result


def _lend(view: memoryview) -> object:
    """A Java buffer over the memory of a bytearray or a NumPy array.

    It goes by address, or the array would stay alive until Java next happened to collect garbage.
    """
    import ctypes

    import jpype.nio

    if view.readonly:  # Only arrays are, and ctypes tells no such address.
        import numpy

        address = numpy.frombuffer(view, numpy.uint8).ctypes.data
    else:
        address = ctypes.addressof(ctypes.c_byte.from_buffer(view))
    return jpype.nio.convertToDirectBuffer((ctypes.c_byte * view.nbytes).from_address(address))
