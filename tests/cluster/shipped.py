"""Keys and mappers that tasks import, on nodes that have no pytest."""

import enum
import threading
from collections import namedtuple
from dataclasses import dataclass

Pair = namedtuple("Pair", "left right")


@dataclass(frozen=True)
class Cell:
    row: int


class Level(enum.IntEnum):
    LOW = 1


class Alias:
    """Equal to a string, as only its own methods know."""

    def __init__(self, text):
        self.text = text

    def __eq__(self, other):
        return self.text == getattr(other, "text", other)

    def __hash__(self):
        return hash(self.text)


class Token:
    """Equal only to itself."""


def counted(line):
    word, count = line.split()
    yield word, int(count)


def as_it_is(record):
    with threading.Lock():  # This keeps it from compiling.
        return record
