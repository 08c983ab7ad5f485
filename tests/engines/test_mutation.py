"""Seeing that a mapper writes to what it shares, and not seeing it where it does not."""

import collections
import functools
import io
import itertools
import logging
import operator
import random
import re
import types

import numpy as np
import pytest

from redlib import Count, EngineError, IntegerSum, Job, Reducible
from redlib.engines.shipping.mutation import Watch, find_write
from tests.engines import mappers, settings

TABLE = {"a": [1]}
NAMES = {"a": "text"}
OPTIONS = types.SimpleNamespace(count=0, seen=set())
TOTAL = Reducible(IntegerSum())
IDS = itertools.count()
LABELS = iter("abc")
TEXT = io.StringIO()
RNG = random.Random(0)
BINS = np.zeros(3)
GROUPS = collections.defaultdict(list)
WORD = re.compile(r"\w+")
LOG = logging.getLogger(__name__)


def sets_item(record):
    TABLE[record] = 1


def adds_to_item(record):
    BINS[0] += 1


def sets_attribute(record):
    OPTIONS.count += 1


def sets_module_attribute(record):
    settings.FACTOR = record


def keeps_default(record, seen=[]):  # noqa: B006
    seen.append(record)


def closure():
    total = 0

    def adds(record):
        nonlocal total
        total += record

    return adds


class Tally:
    count = 0

    def __call__(self, record):
        self.count += 1


@pytest.mark.parametrize(
    ("mapper", "name"),
    [
        (mappers.counting, "CALLS"),
        (mappers.remembering, "SEEN"),
        (lambda record: next(mappers.remembering(record)), "SEEN"),
        (functools.partial(sets_item), "TABLE"),
        (adds_to_item, "BINS"),
        (sets_attribute, "OPTIONS"),
        (sets_module_attribute, "settings"),
        (keeps_default, "seen"),
        (closure(), "total"),
        (Tally(), "self"),
        (lambda record: TABLE["a"].append(record), "TABLE"),
        (lambda record: [OPTIONS.seen.add(letter) for letter in record], "OPTIONS"),
        (lambda record: GROUPS[record].append(1), "GROUPS"),
        (lambda record: TOTAL.add(record), "TOTAL"),
    ],
)
def test_a_plain_write_is_found_before_any_record_runs(mapper, name):
    assert re.search(rf"writes to `{name}` \(.*\.py, line \d+\)", find_write(mapper))


def through_alias(record):
    alias = TABLE["a"]
    alias.append(record)
    return 1


@pytest.mark.parametrize(
    "mapper",
    [
        through_alias,
        OPTIONS.seen.add,
        lambda record: next(IDS),
        lambda record: next(LABELS),
        lambda record: print(record, file=TEXT),
        lambda record: RNG.random(),
        lambda record: np.add.at(BINS, 0, 1),
    ],
)
def test_a_hidden_write_is_seen_by_its_effect(mapper):
    watch = Watch(mapper)
    mapper(0)
    with pytest.raises(EngineError, match="changed a global"):
        watch.check()


@pytest.mark.parametrize("written", ["small", "large"])
def test_a_late_write_is_seen_beside_a_table_that_is_too_large_to_compare_often(written):
    small, large = [], [str(number) for number in range(300_000)]

    def mapper(name):
        list.append(small if name == "small" else large, 1)

    watch = Watch(mapper)
    watch.check()
    mapper(written)
    with pytest.raises(EngineError, match="changed a global"):
        watch.check()


def test_a_hidden_write_in_a_worker_is_an_error():
    with pytest.raises(EngineError, match="changed a global"):
        Job(through_alias, Count()).run(range(3), engine="processes")


def own_state(record):
    count, items = 0, dict(TABLE)

    def step():
        nonlocal count
        count += 1
        items[record] = NAMES["a"]

    step()
    items.update(NAMES)
    return count


def rebinds_default(record, seen=[]):  # noqa: B006
    seen = list(seen)
    seen.append(record)


class Lazy:
    @functools.cached_property
    def table(self):
        return {"a": 1}

    def __call__(self, record):
        return self.table[record]


@pytest.mark.parametrize(
    "mapper",
    [
        own_state,
        rebinds_default,
        Lazy(),
        lambda record: operator.add(1, np.add(1, 2)),
        lambda record: TABLE.copy().update(b=1),
        lambda record: (TABLE["a"] + [1]).pop(),
        lambda record: GROUPS[record],
        lambda record: WORD.findall(NAMES[record]).pop(),
        lambda record: LOG.debug(record),
        lambda record: random.random(),
        lambda record: mappers.cached_scale(),
    ],
)
def test_reading_is_not_writing(mapper):
    assert find_write(mapper) is None
    watch = Watch(mapper)
    mapper("a")
    watch.check()
