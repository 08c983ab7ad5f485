"""Makes the folder of `job.write` on this machine, whole or not at all."""

from __future__ import annotations

import errno
import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from redlib.engines.output.parts import entries, part_name, success_text, write_part
from redlib.engines.output.spill import Spill
from redlib.reductions import MapUnion

if TYPE_CHECKING:
    from redlib.engines.base import Run


def write_result(compute: Callable[[], Any], folder: str) -> None:
    """Write a result that fits in memory. It is computed once the folder is known to be free."""
    write_results(lambda: [compute()], folder)


def write_spilling(run: Run, compute: Callable[[Run], Any], folder: str) -> None:
    """Write the result of a local engine's `run`, in bounded memory for a `MapUnion`."""

    def results() -> Iterator[Any]:
        spill = Spill(run, os.path.join(folder, "_temporary"))
        if type(run.reduction) is MapUnion:
            run.spill = spill
        result = compute(run)
        yield from spill.results() if spill.has_begun else [result]

    write_results(results, folder)


def write_results(results: Callable[[], Iterable[Any]], folder: str) -> None:
    """Write each result as a part of a new folder. They are drawn once it is known to be free."""
    with new_folder(folder):
        count = 0
        for result in results():
            with open(os.path.join(folder, part_name(count)), "xb") as part:
                write_part(part, entries(result))
            count += 1
        with open(os.path.join(folder, "_SUCCESS"), "x", encoding="utf-8") as marker:
            marker.write(success_text(count))


@contextmanager
def new_folder(folder: str) -> Iterator[None]:
    """Make the folder, and remove it if the block fails or the process is told to end."""
    if "://" in folder:
        raise ValueError(f"{folder} is not on this machine; write to it with a cluster's engine")
    if os.path.lexists(folder):
        raise FileExistsError(errno.EEXIST, "job.write makes a new folder", folder)
    os.makedirs(folder)
    remove = partial(shutil.rmtree, os.path.abspath(folder), ignore_errors=True)
    try:
        with _before_termination(remove):
            yield
    except BaseException:
        remove()
        raise


@contextmanager
def _before_termination(clean_up: Callable[[], None]) -> Iterator[None]:
    """SIGTERM still ends the process, but after `clean_up`. A handler of the user's is left be."""
    owner = os.getpid()

    def terminate(number: int, _: object) -> None:
        if os.getpid() == owner:  # A child that the mapper forks has this handler too.
            clean_up()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        os._exit(128 + number)  # A container's first process outlives that signal.

    if threading.current_thread() is threading.main_thread() and (
        signal.getsignal(signal.SIGTERM) is signal.SIG_DFL
    ):
        signal.signal(signal.SIGTERM, terminate)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGTERM) is terminate:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
