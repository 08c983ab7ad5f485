"""Counting values."""

from __future__ import annotations

from typing import Any

from redlib.reductions.base import BuiltIn
from redlib.reductions.errors import WrongKindError, brief, expect_count, wrong_kind


class Count(BuiltIn[Any, int, int]):
    """How many values there are. The state is the count.

    >>> count = Count()
    >>> count.reduce(count.reduce(7, 7), 7)
    3
    """

    pure = transparent = True
    closed = False
    sure_types = batch_types = frozenset({int, float, str, bytes, bool})
    shortcut = """
        if value is not None:
            STATE += 1
            continue
    """

    def start(self) -> int:
        return 0

    def add(self, state: int, value: Any) -> int:
        if value is None:
            raise wrong_kind(self, "any value", value)
        return state + 1

    def add_batch(self, state: int, values: list[Any]) -> int:
        return state + len(values)

    def merge(self, first: int, second: int) -> int:
        return first + second

    def finish(self, state: int) -> int:
        return state

    def load(self, form: Any) -> int:
        return expect_count(form)

    def lift_plain(self, value: Any, strict: bool) -> int:
        if strict:
            raise not_a_result(self, value)
        return self.add(0, value)


def not_a_result(reduction: object, value: Any) -> WrongKindError:
    """The error for setting a variable to a number that says nothing of the values behind it."""
    return WrongKindError(
        f"{reduction!r} cannot tell what values {brief(value)} stands for; "
        "use add(value), or set a result of the reduction's reduce"
    )
