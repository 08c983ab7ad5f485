"""What the command says, with users' text made safe for a terminal."""

from __future__ import annotations

import re
import sys
from argparse import ArgumentTypeError, Namespace

UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
"""Controls, marks that reorder the text around them, and code points that have no UTF-8."""


class CommandError(Exception):
    """A failure whose message is all that the user needs."""


def printable(text: str, keep: str = "") -> str:
    r"""The text with anything that a terminal would obey spelled out, except what is in `keep`.

    >>> print(printable("\x1b[31mred"))
    \x1b[31mred
    """
    if text.isprintable():
        return text
    return UNPRINTABLE.sub(lambda at: at[0] if at[0] in keep else ascii(at[0])[1:-1], text)


def warn(message: str) -> None:
    print("redlib:", printable(message, keep="\n"), file=sys.stderr)


def describe(error: Exception, arguments: Namespace) -> str:
    """One message for an error, which tells the flags for any options that it names."""
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    message = str(error)
    if not message or not (
        type(error) is ValueError or type(error).__module__.startswith("redlib")
    ):
        message = f"{type(error).__name__}: {message}".removesuffix(": ")
    options = dict.fromkeys(re.findall(r"\b([a-z]+)=", message))
    flags = [f"--{option}" for option in options if option in arguments]
    return f"{message} (on the command line: {', '.join(flags)})" if flags else message


def positive(text: str) -> int:
    """An argument type."""
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)
