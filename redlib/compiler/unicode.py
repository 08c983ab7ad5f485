"""Tables of case and of character classes, taken from the running Python.

Java's own would be those of another version of Unicode. Each is made when it is first needed.
"""

from __future__ import annotations

import sys
from array import array
from functools import cache

LIMIT = 0x20000
"""No character from here on has case, and text with one is left to Python to classify."""

_BLOCK = 128
_FAILS, _PASSES, _NEUTRAL = range(3)


@cache
def every_character() -> str:
    """Those below the limit, each at the index of its code point."""
    data = array("I", range(LIMIT)).tobytes()
    return data.decode(f"utf-32-{sys.byteorder[0]}e", "surrogatepass")


@cache
def case_changes(method: str) -> list[tuple[int, str]]:
    """Each code point that `upper`, `lower`, `casefold` or `title` changes, and its new text."""
    change = getattr(str, method)
    changes = []
    for start in range(0, LIMIT, _BLOCK):
        block = every_character()[start : start + _BLOCK]
        # The spaces make each character a word of its own.
        spaced = " ".join(block) if method == "title" else block
        if change(spaced) != spaced:
            changes += [(ord(c), new) for c in block if (new := change(c)) != c]
    return changes


@cache
def class_table(test: str) -> bytes:
    """For `redlib.runtime.Classes`: a verdict on each code point, for a test such as `isalpha`."""
    if test == "cased":
        return class_table("islower").translate(bytes([_PASSES, _PASSES]).ljust(256, b"\0"))
    passes = bytes(map(getattr(str, test), every_character()))
    if test not in ("islower", "isupper"):
        return passes
    # These pass over a character that has no case.
    letter = "a" if test == "islower" else "A"
    verdicts = bytearray()
    for start in range(0, LIMIT, _BLOCK):
        block = every_character()[start : start + _BLOCK]
        if getattr(letter + block, test)() and _PASSES not in passes[start : start + _BLOCK]:
            verdicts += bytes([_NEUTRAL]) * _BLOCK
        else:
            verdicts.extend(
                passes[ord(c)] or (_NEUTRAL if getattr(letter + c, test)() else _FAILS)
                for c in block
            )
    return bytes(verdicts)
