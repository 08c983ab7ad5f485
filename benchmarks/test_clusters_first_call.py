"""Mean by key on Hadoop's local runner and on local Spark, in a fresh process from start to exit.

The warm-up round fills the class cache.
"""

import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import data

REDLIB = """
import sys, unicodedata
from redlib import FloatAverage, Job, Lines, MapUnion

def reading(line):
    station, temperature = line.split(";")
    return {station}, float(temperature)

print(len(Job(reading, MapUnion(FloatAverage())).run(Lines(sys.argv[1]), engine="{engine}")))
"""
PYSPARK = """
import os, sys
os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
from pyspark import SparkConf, SparkContext

def reading(line):
    station, temperature = line.split(";")
    return station, (float(temperature), 1)

spark = SparkContext("local[*]", conf=SparkConf().set("spark.ui.enabled", "false"))
pairs = spark.textFile(sys.argv[1], spark.defaultParallelism).map(reading)
print(len(pairs.reduceByKey(lambda a, b: (a[0] + b[0], a[1] + b[1])).collect()))
"""
IN_PYTHON = 'unicodedata.normalize("NFC", station)'
SCRIPTS = {
    "Hadoop, compiled": REDLIB.format(engine="hadoop", station="station"),
    "Hadoop, Python mapper": REDLIB.format(engine="hadoop", station=IN_PYTHON),
    "Spark, compiled": REDLIB.format(engine="spark", station="station"),
    "Spark, Python mapper": REDLIB.format(engine="spark", station=IN_PYTHON),
    "PySpark reduceByKey": PYSPARK,
}


@pytest.mark.parametrize("entrant", SCRIPTS)
@pytest.mark.parametrize("rows", [1000, 4_000_000])
def test_first_call(race, rows, entrant, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    (script := tmp_path / "script.py").write_text(SCRIPTS[entrant])
    command = [sys.executable, script, data.weather(rows)]
    work = f"{rows:,} lines on a cluster's engine, fresh process"
    race(work, entrant, lambda: int(subprocess.check_output(command)), rounds=1)
