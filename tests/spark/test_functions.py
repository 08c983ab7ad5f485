"""`redlib.spark`. The tests are in a class so that `test_cluster` can run them again."""

import math
from dataclasses import dataclass
from decimal import Decimal
from operator import add

import pytest
from py4j.protocol import Py4JJavaError
from pyspark.errors import PythonException
from pyspark.sql import Row

import redlib
from redlib import Average, Combine, Count, EmptyError, JobError, ListJoin, MapUnion, Minimum, Sum
from redlib.testing import same

WORKER_ERRORS = (Py4JJavaError, PythonException)


class TestFunctions:
    def test_reduce(self, spark):
        numbers = spark.sparkContext.parallelize([1e16, 1.0, -1e16, 11], 3)
        assert redlib.spark.reduce(numbers, Average()) == 3.0
        assert redlib.spark.reduce(numbers.map(lambda n: [n]), ListJoin()) == numbers.collect()

    def test_reduce_of_nothing(self, spark):
        nothing = spark.sparkContext.parallelize([], 2)
        assert redlib.spark.reduce(nothing, Average(), default=None) is None
        with pytest.raises(EmptyError):
            redlib.spark.reduce(nothing, Average())

    def test_reduce_names_a_value_of_the_wrong_kind(self, spark):
        with pytest.raises(JobError, match=r"partition 1, index 0: .*Sum.*'two'"):
            redlib.spark.reduce(spark.sparkContext.parallelize([1, "two"], 2), Sum())

    def test_keys_group_by_equality(self, spark):
        @dataclass(frozen=True)
        class Place:
            name: str
            region: str | None = None

        def keys(_):
            nan = float("nan")
            yield from [1, 1.0, True, Decimal(1), 0.0, -0.0, nan, "red", None, (nan, None)]
            yield from [frozenset({None, "a"}), Row(a=1, b=2), (1, 2), Place("Oslo")]

        pairs = spark.sparkContext.parallelize(range(4), 4).flatMap(keys).map(lambda key: (key, 1))
        counts = redlib.spark.reduce_by_key(pairs, Count(), 5)
        assert counts.getNumPartitions() == 5
        found = counts.collect()
        expected = {1: 16, 0: 8, (1, 2): 8, math.nan: 4, "red": 4, None: 4, (math.nan, None): 4}
        expected |= {frozenset({None, "a"}): 4, Place("Oslo"): 4}
        assert len(found) == len(expected)
        assert same(dict(found), expected)

    def test_by_key_keeps_order_and_stays_an_rdd(self, spark):
        pairs = spark.sparkContext.parallelize([(n % 2, str(n)) for n in range(12)], 4)
        joined = redlib.spark.reduce_by_key(pairs, Combine(add)).mapValues(int)
        assert joined.collectAsMap() == {0: 246810, 1: 1357911}

    def test_by_key_nests_and_takes_a_dataframe(self, spark):
        frame = spark.sql("SELECT id % 2, map('low', id) FROM range(10)")
        lows = redlib.spark.reduce_by_key(frame, MapUnion(Minimum()))
        assert lows.collectAsMap() == {0: {"low": 0}, 1: {"low": 1}}

    def test_by_key_is_lazy_and_wants_pairs(self, spark):
        counts = redlib.spark.reduce_by_key(spark.sparkContext.parallelize(["ab"], 1), Count())
        with pytest.raises(WORKER_ERRORS, match=r"takes \(key, value\) pairs, not 'ab'"):
            counts.collect()


def test_only_an_rdd_will_do():
    for function in (redlib.spark.reduce, redlib.spark.reduce_by_key):
        with pytest.raises(TypeError, match="RDD or a DataFrame is needed, not list"):
            function([("a", 1)], Count())
