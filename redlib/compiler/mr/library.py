"""What translated programs call. These stay within what the compiler takes."""

from __future__ import annotations

import math
import re
import sys
import unicodedata
from functools import cache
from typing import Any

APOSTROPHES = "'’"

_ASCII_WORD = re.compile("[A-Za-z][A-Za-z']*")
_PAST_LETTERS = 0x40000


def quotient(left: int, right: int) -> int:
    """C's division, which truncates."""
    floor = left // right
    return floor + 1 if floor < 0 and floor * right != left else floor


def remainder(left: int, right: int) -> int:
    return left - quotient(left, right) * right


def ratio(left: float, right: float) -> float:
    """IEEE division, in which a zero divisor gives an infinity or NaN."""
    return left / right if right != 0.0 else left * math.copysign(math.inf, right)


def fmod(left: float, right: float) -> float:
    """This and the next three give C's answer where Python's `math` would raise."""
    return math.fmod(left, right) if abs(left) < math.inf and abs(right) > 0.0 else math.nan


def sqrt(value: float) -> float:
    return math.sqrt(value) if value >= 0.0 else math.nan


def floor(value: float) -> float:
    return math.copysign(float(math.floor(value)), value) if abs(value) < 2.0**52 else value


def ceil(value: float) -> float:
    return -floor(-value)


def index(position: int) -> int:
    """Keeps a negative index from counting back from the end."""
    return position if position >= 0 else 1 << 62


def lower(text: str) -> str:
    """A character at a time. Python's own rule for a final sigma is not every target's."""
    return (text if text.isascii() else text.replace("Σ", "σ")).lower()


def truth(field: str) -> bool:
    if field == "true" or field == "1":
        return True
    if field == "false" or field == "0":
        return False
    raise ValueError(f"{field!r} is not true or false")


def rand(seed: list[int]) -> int:
    """The next of a record's numbers, from 0 to 2**31 - 1. `seed` is [position, count so far]."""
    seed[1] += 1
    start = _mix((seed[0] & 0xFFFFFFFF) ^ _mix((seed[0] >> 32) + 0x2545F491))
    return _mix((start + seed[1] * 0x61C88647) & 0xFFFFFFFF) >> 1


def _mix(bits: int) -> int:
    bits = (bits ^ bits >> 16) * 0x21F0AAAD & 0xFFFFFFFF
    bits = (bits ^ bits >> 15) * 0x735A2D97 & 0xFFFFFFFF
    return bits ^ bits >> 15


def words(text: str) -> list[str]:
    return (_ASCII_WORD if text.isascii() else word_pattern()).findall(text)


@cache
def word_ranges() -> tuple[list[range], list[range]]:
    """The code points that start a word, and those that go on with one: accents do, too."""
    points = range(min(_PAST_LETTERS, sys.maxunicode))
    classes = "".join(map(unicodedata.category, map(chr, points)))[::2]
    for apostrophe in map(ord, APOSTROPHES):
        classes = f"{classes[:apostrophe]}M{classes[apostrophe + 1 :]}"
    starts, rest = ([range(*m.span()) for m in re.finditer(p, classes)] for p in ("L+", "[LM]+"))
    return starts, rest


@cache
def word_pattern() -> re.Pattern[str]:
    first, rest = ("".join(f"{chr(r[0])}-{chr(r[-1])}" for r in each) for each in word_ranges())
    return re.compile(f"[{first}][{rest}]*")


_ARITHMETIC = quotient, remainder, ratio, fmod, sqrt, floor, ceil
NAMES: dict[str, Any] = {"math": math} | {
    function.__name__: function for function in (*_ARITHMETIC, index, lower, truth, rand, words)
}
