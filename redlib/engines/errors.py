"""How a job fails, and how a failure gets from a worker to the caller."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from redlib.sources.base import Place


class JobError(Exception):
    """A job failed. If a record was at fault, `place` names it and `__cause__` says why."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.place = place

    @property
    def path(self) -> str | None:
        """The file that holds the record, if any."""
        return None if self.place is None else self.place.path

    @property
    def number(self) -> int | None:
        """The record's line or page, from 1, or its index, from 0."""
        return None if self.place is None else self.place.number


class EngineError(JobError):
    """The engine cannot run this job, or lost a worker. No record is known to be at fault."""


class NotPortableError(EngineError):
    """The mapper, a record or a value cannot leave its process and keep its meaning."""


class RemoteError(Exception):
    """Stands in for an exception that could not be brought back from another process."""


class Failure(NamedTuple):
    """A record and what it raised. It can always be pickled, whatever the exception holds."""

    place: Place
    error: BaseException

    def job_error(self) -> JobError:
        error = JobError(f"{self.place}: {describe(self.error)}", self.place)
        error.__cause__ = self.error
        return error

    def __reduce__(self) -> tuple[Any, ...]:
        import traceback

        trace = "".join(traceback.format_exception(self.error)).rstrip()
        return _arrive, (self.place, _pickled(self.error), describe(self.error), trace)


def describe(error: BaseException) -> str:
    """`ValueError: the message`, as the last line of a traceback has it."""
    message = str(error)
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def _pickled(error: BaseException) -> bytes | None:
    """The exception as a pickle that is known to load and to keep its message."""
    from redlib.engines.shipping import pickling

    for form in (error, _Unregistered(error), _WithoutInit(error)):
        with suppress(Exception):
            data = pickling.dumps(form)
            if describe(pickling.loads(data)) == describe(error):
                return data
    return None


class _Unregistered:
    """Pickles an exception in its own way, though `copyreg` has another, as Dask installs."""

    def __init__(self, error: BaseException) -> None:
        self.error = error

    def __reduce__(self) -> str | tuple[Any, ...]:
        return self.error.__reduce__()


class _WithoutInit:
    """Pickles an exception whose `__init__` does not take its own `args`, as many do not."""

    def __init__(self, error: BaseException) -> None:
        self.error = error

    def __reduce__(self) -> tuple[Any, ...]:
        return _new_error, (type(self.error), self.error.args), vars(self.error)


def _new_error(kind: type[BaseException], args: tuple[Any, ...]) -> BaseException:
    return kind.__new__(kind, *args)


def _arrive(place: Place, data: bytes | None, description: str, trace: str) -> Failure:
    from redlib.engines.shipping import pickling

    error: BaseException = RemoteError(description)
    if data is not None:
        with suppress(Exception):
            error = pickling.loads(data)
    error.add_note(f"In the worker:\n{trace}")
    return Failure(place, error)
