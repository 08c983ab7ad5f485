"""Holds Python's collector back while a command builds or writes a large result."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """A result is many containers and no cycles, which Python would search over and over.

    This is not for a user's Python, whose cycles may hold open files or much memory.
    """
    usual = gc.get_threshold()
    gc.set_threshold(100_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
