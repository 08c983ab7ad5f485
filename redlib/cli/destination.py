"""Where output goes: to standard output, or to a file that is whole or not there at all."""

from __future__ import annotations

import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import (
    AbstractContextManager,
    contextmanager,
    nullcontext,
    redirect_stdout,
    suppress,
)
from typing import TextIO

from redlib.cli.messages import CommandError


def check_destination(path: str | None) -> None:
    """Fail before the work, not after it."""
    if path is None or path == "-" or _is_stream(path):
        return
    if os.path.isdir(path):
        raise CommandError(f"{path} is a folder; -o takes a file")
    if not os.access(os.path.dirname(os.path.realpath(path)), os.W_OK):
        raise CommandError(f"{path} cannot be written: its folder is missing or read-only")


@contextmanager
def destination(path: str | None = None) -> Iterator[TextIO]:
    try:
        with _opened(path) as file:
            yield file
            file.flush()
    except OSError as error:  # It names a draft, or no file at all.
        raise OSError(error.errno, error.strerror, path or "standard output") from error


@contextmanager
def printing_aside() -> Iterator[None]:
    """Sends what the user's code prints to standard error, also from processes that start now."""
    sys.stdout.flush()
    kept = os.dup(1)
    try:
        os.dup2(2, 1)
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def _opened(path: str | None) -> AbstractContextManager[TextIO]:
    if path is None or path in ("-", "/dev/stdout"):
        if isinstance(sys.stdout, io.TextIOWrapper):
            encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
            sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
        return nullcontext(sys.stdout)
    if _is_stream(path):
        return open(path, "w", encoding="utf-8", newline="")
    return _draft_of(os.path.realpath(path))


@contextmanager
def _draft_of(target: str) -> Iterator[TextIO]:
    draft = os.path.join(os.path.dirname(target), f".redlib-{os.urandom(8).hex()}")
    try:
        with open(draft, "x", encoding="utf-8", newline="") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)


def _is_stream(path: str) -> bool:
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
