import math
import os
import subprocess
import sys
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from numbers import Number

import pytest

from redlib import Items, ListJoin, MapUnion
from redlib.engines.cluster import workers
from redlib.engines.cluster.buckets import spread, stable_hash
from redlib.engines.shipping.shipment import ship
from redlib.reductions import codec

HASHES = """
import datetime, enum, math, uuid
from redlib.engines.cluster.buckets import stable_hash
keys = ("red", b"red", None, math.nan, datetime.date.min, datetime.datetime.max, uuid.UUID(int=1))
keys += (enum.Enum("Colour", "RED").RED, frozenset({"a", None}), datetime.timedelta(1))
print(stable_hash(keys) + 0)
"""


def test_a_hash_is_the_same_under_every_seed():
    command = [sys.executable, "-c", HASHES]
    seeds = ({"PYTHONHASHSEED": seed} for seed in "12")
    assert len({subprocess.check_output(command, env=os.environ | seed) for seed in seeds}) == 1


def test_equal_numbers_share_a_hash():
    for equal in ([1, True, 1.0, Decimal(1), Fraction(1), 1 + 0j], [0.0, -0.0], [2**70, 2.0**70]):
        assert len({stable_hash((number, math.nan)) for number in equal}) == 1


def test_a_number_with_a_hash_of_its_own_has_no_bucket():
    class Salted(Number):
        def __hash__(self):
            return hash(("Salted", 1))

    assert stable_hash(Salted()) is None


@pytest.mark.parametrize(
    "key",
    [
        lambda n: n << 20,
        lambda n: f"user{n}",
        lambda n: (n // 64, n % 64),
        lambda n: date.fromordinal(1 + 64 * n),
        lambda n: timedelta(minutes=n),
        lambda n: datetime(2024, 1, 1) + timedelta(hours=n),
    ],
)
def test_regular_keys_are_spread_evenly(key):
    buckets = spread(dict.fromkeys(map(key, range(4096))), 16)
    assert max(map(len, buckets.values())) < 350


def test_a_python_task_flushes_in_order(monkeypatch):
    monkeypatch.setattr(workers, "MOST_RECORDS", 4)
    order = workers.Order(ship(lambda n: ("k", [n]), MapUnion(ListJoin())), False, buckets=1)
    messages = workers.map_splits(order, Items(range(10)).splits(2), lambda records, size: None)
    forms = [codec.loads(part[5:]) for _, part in messages]
    assert forms == [{"k": [0, 1, 2, 3]}, {"k": [4, 5, 6, 7]}, {"k": [8, 9]}]
