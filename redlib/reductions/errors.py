"""What reductions raise."""

from __future__ import annotations

from typing import Any

_LONGEST_VALUE = 200


class EmptyError(ValueError):
    """There were no values, and the reduction has no neutral value."""


class WrongKindError(TypeError):
    """A reduction was given a value that it does not take."""

    def __init__(self, problem: str, path: str = "", outermost: str = "") -> None:
        super().__init__(problem)
        self._problem, self._path, self._outermost = problem, path, outermost

    def locate(self, outer: object, *keys: object) -> None:
        """Record that the value was found under `keys` by the enclosing reduction `outer`."""
        self._path = "".join(f"[{brief(key)}]" for key in keys) + self._path
        self._outermost = repr(outer)
        self.args = (f"{self._problem}, at {self._path} in {self._outermost}",)


def wrong_kind(reduction: object, expected: str, value: object) -> WrongKindError:
    """The error for a value that is not what `reduction` expects."""
    kind = "" if value is None else f" ({type(value).__name__})"
    return WrongKindError(f"{reduction!r} takes {expected}, not {brief(value)}{kind}")


def no_values(reduction: object) -> EmptyError:
    """The error for finishing a state that holds nothing."""
    return EmptyError(f"{reduction!r} has no result for no values; pass default= to get one")


def brief(value: object) -> str:
    """A repr that fits in a message."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # Thousands of digits, or of levels.
        return "a value too large to print"
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "..."


def expect(form: Any, *types: type) -> Any:
    """Return part of a saved form, after checking that it has one of the exact `types`."""
    if type(form) not in types:
        raise ValueError(f"expected {types[0].__name__}, found {brief(form)}")
    return form


def expect_count(form: Any, least: int = 0) -> int:
    """Return a count from a saved form."""
    if type(form) is not int or form < least:
        raise ValueError(f"expected a count, found {brief(form)}")
    return form
