"""Mappers in an imported module, which is where pickling by name would go wrong."""

import functools
import random
import threading
from collections import namedtuple

from tests.engines import settings

SCALE = 1
SEEN = []
CALLS = 0

Point = namedtuple("Point", "x y")


def readings(line):
    station, temperature = line.split(";")
    yield station, float(temperature)


def readings_in_python(line):
    """The same, but outside the compiler's subset. It also prints, which must do no harm."""
    with threading.Lock():
        station, temperature = line.split(";")
    if temperature.endswith("7.7"):
        print("a\ttab")
    yield station, float(temperature)


def numbers(line):
    for word in line.split():
        yield "total", int(word)


def numbers_in_python(line):
    with threading.Lock():
        yield from numbers(line)


def scale(number):
    return number * SCALE


def scaled(number):
    yield scale(number)


@functools.cache
def cached_scale():
    return SCALE


class Scaler:
    offset = 0

    def apply(self, number):
        return scale(number) + self.offset


def scaled_every_way(number):
    from tests.engines.settings import LATE

    yield "helper", scale(number)
    yield "cached", number * cached_scale()
    yield "method", Scaler().apply(number)
    yield "module", number * settings.FACTOR
    yield "import", number * LATE
    yield Point(1, 2), number


def remembering(record):
    SEEN.append(record)
    yield 1


def counting(record):
    global CALLS
    CALLS += 1
    yield 1


def draws(_, draw=random.random):
    yield {draw()}
