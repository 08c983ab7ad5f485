"""Mean by key on one local Spark: RedLib, an RDD's `reduceByKey`, and Spark SQL."""

import unicodedata

import pytest
from pyspark.sql import SparkSession

from benchmarks import data
from redlib import FloatAverage, Job, Lines, MapUnion, Spark
from redlib.engines.spark.session import default_context
from redlib.spark import reduce_by_key

ROWS = 4_000_000
WORK = "mean by key on Spark"
MEANS = MapUnion(FloatAverage())


def reading(line):
    station, temperature = line.split(";")
    return station, float(temperature)


def reading_in_python(line):
    """More work than the peers do, to keep it from compiling."""
    station, temperature = line.split(";")
    return unicodedata.normalize("NFC", station), float(temperature)


def row_reading(row):
    return row.station, row.temperature


@pytest.fixture(scope="module")
def spark():
    session = SparkSession(default_context())
    session.conf.set("spark.sql.shuffle.partitions", session.sparkContext.defaultParallelism)
    yield session
    session.stop()


@pytest.fixture(scope="module")
def path():
    return str(data.weather(ROWS))


@pytest.fixture
def lines(spark, path):
    return spark.sparkContext.textFile(path, spark.sparkContext.defaultParallelism)


@pytest.fixture
def frame(spark, path):
    return spark.read.csv(path, sep=";", schema="station STRING, temperature DOUBLE")


def race_job(race, entrant, spark, mapper, source, *, compiled, rounds=3):
    engine, job = Spark(spark), Job(mapper, MEANS)
    race(WORK, entrant, lambda: job.run(source, engine=engine), rounds=rounds)
    assert (engine.last_job.in_java if compiled else engine.last_job.in_python) == ROWS


def test_compiled(race, spark, path):
    race_job(race, "redlib", spark, reading, Lines(path), compiled=True, rounds=7)


def test_python_mapper(race, spark, path):
    race_job(race, "Python mapper", spark, reading_in_python, Lines(path), compiled=False)


def test_rdd(race, lines):
    def total_and_count(line):
        station, temperature = line.split(";")
        return station, (float(temperature), 1)

    def means():
        totals = lines.map(total_and_count).reduceByKey(lambda a, b: (a[0] + b[0], a[1] + b[1]))
        return {station: total / count for station, (total, count) in totals.collect()}

    race(WORK, "reduceByKey", means, rounds=3)


def test_sql(race, frame):
    race(WORK, "Spark SQL", lambda: dict(frame.groupBy("station").avg().collect()), rounds=3)


def test_from_a_text_file_rdd(race, spark, lines):
    race_job(race, "compiled, on textFile", spark, reading, lines, compiled=True)


def test_from_a_dataframe(race, spark, frame):
    race_job(race, "compiled, on a DataFrame", spark, row_reading, frame, compiled=True)


def test_reduce_by_key(race, lines):
    def means():
        return reduce_by_key(lines.map(reading), FloatAverage()).collectAsMap()

    race(WORK, "reduce_by_key", means, rounds=3)
