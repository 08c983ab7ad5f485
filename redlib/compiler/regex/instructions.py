"""The instructions of `redlib.runtime.Backtracker`, and their form as ints."""

import re
import struct
from enum import IntEnum
from typing import NamedTuple

from redlib.compiler.unicode import LIMIT

Characters = int
"""A set of code points, a bit for each."""

EVERY_CHARACTER: Characters = (1 << LIMIT) - 1


class Op(IntEnum):
    """Numbered as in `redlib.runtime.RegexStep`. A FORK goes on, and jumps if that fails."""

    MATCH = 0
    TEXT = 1
    GREEDY = 2
    LAZY = 3
    POSSESSIVE = 4
    FORK = 5
    JUMP = 6
    SAVE = 7
    TEXT_START = 8
    TEXT_END = 9
    LAST_LINE_END = 10
    LINE_START = 11
    LINE_END = 12
    BOUNDARY = 13
    LOOK = 14
    LOOK_END = 15


REPEATS = (Op.GREEDY, Op.LAZY, Op.POSSESSIVE)


class Instruction(NamedTuple):
    op: Op
    text: str = ""
    """For TEXT: up to eight bytes."""
    members: Characters = 0
    """What a repeat takes, or what a BOUNDARY counts as part of a word."""
    least: int = 0
    """The fewest that a repeat takes, or how far back a LOOK starts."""
    more: int = 0
    """How many more a repeat may take, or -1 for any number."""
    passed: Characters = 0
    """The members in front of which it is no use for a repeat to stop."""
    distance: int = 0
    """To the instruction that a FORK or a JUMP goes to, or that follows a LOOK's body."""
    slot: int = 0
    """Where a SAVE keeps the position."""
    wanted: bool = True
    """Whether a BOUNDARY or a LOOK asks for its condition, or for the opposite."""


class Program(NamedTuple):
    groups: int
    run: tuple[Characters, Characters] | None
    """The first and the other characters, if the pattern is no more than a run of them."""
    passed: Characters
    """What no match starts with."""
    code: list[Instruction]

    def encode(self) -> tuple[int, ...]:
        classes: dict[Characters, int] = {}

        def number(characters: Characters) -> int:
            return classes.setdefault(characters, len(classes))

        ints = [1, *map(number, self.run)] if self.run else [0]
        ints += number(self.passed), len(self.code)
        for step in self.code:
            text = step.text.encode()
            ints += int(step.op), len(text), *struct.unpack("<2i", text.ljust(8, b"\0"))
            ints += number(step.members), step.least, step.more, number(step.passed)
            ints += step.distance, step.slot, int(step.wanted)
        tables = [each for ranges in map(_ranges, classes) for each in (len(ranges), *ranges)]
        return self.groups, len(classes), *tables, *ints


def _ranges(characters: Characters) -> list[int]:
    """The first and last code point of each range."""
    runs = re.finditer("1+", f"{characters:b}"[::-1])
    return [bound for run in runs for bound in (run.start(), run.end() - 1)]
