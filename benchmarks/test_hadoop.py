"""Word count over 200 MB of English on Hadoop's local runner, with the same settings for all.

Each entrant has a JVM of its own, which stays up between rounds.
"""

import os
import subprocess
import unicodedata
from itertools import count
from pathlib import Path

import pytest

from benchmarks import data
from redlib import FloatAverage, Hadoop, IntegerSum, Job, Lines, MapUnion
from redlib.engines.hadoop import driver, jars
from redlib.jvm.javac import compile_jar
from redlib.jvm.runtime import CORE_JAR, java_home

WORK = "Hadoop word count"
COPIES = 5
ROOT = Path(__file__).parents[1]
SPLIT_SIZES = {"two splits": 100_000_000, "six splits": 32 << 20}
SETTINGS = {
    "fs.defaultFS": "file:///",
    "mapreduce.framework.name": "local",
    "mapreduce.local.map.tasks.maximum": 2,
    "mapreduce.job.reduces": 1,
    "mapreduce.task.io.sort.mb": 100,
    "mapreduce.client.completion.pollinterval": 100,
}

pytestmark = pytest.mark.skipif(not data.GCIDE.exists(), reason="needs Debian's dict-gcide")


def words(line):
    for word in line.split():
        yield word, 1


@pytest.fixture(scope="module", params=SPLIT_SIZES)
def splits(request):
    return request.param


@pytest.fixture
def java_job(tmp_path, splits):
    """Runs the job of examples/hadoop/WordCount.java, stock or converted, and reads its output."""
    hadoop = jars.fetch(jars.client())
    files = [
        *ROOT.glob("java/hadoop/src/main/java/redlib/hadoop/*.java"),
        ROOT / "examples/hadoop/WordCount.java",
        ROOT / "benchmarks/HadoopWordCount.java",
    ]
    jar = tmp_path / "job.jar"
    jar.write_bytes(compile_jar({f.name: f.read_text(encoding="utf-8") for f in files}, hadoop))
    scratch = dict.fromkeys(["hadoop.tmp.dir", "mapreduce.jobtracker.staging.root.dir"], tmp_path)
    sizes = [f"mapreduce.input.fileinputformat.split.{end}size" for end in ("min", "max")]
    settings = SETTINGS | scratch | dict.fromkeys(sizes, SPLIT_SIZES[splits])
    command = [
        *(java_home() / "bin/java", "-XX:+UseParallelGC"),
        *("-cp", os.pathsep.join(map(str, [jar, CORE_JAR, *hadoop]))),
        *("HadoopWordCount", data.english(COPIES)),
        *(f"{name}={value}" for name, value in settings.items()),
    ]
    outputs = (tmp_path / f"out-{n}" for n in count())
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as java:

        def run(kind):
            output = next(outputs)
            print(kind, output, sep="\t", file=java.stdin, flush=True)
            assert java.stdout.readline() == "true\n"
            if kind == "mapper":
                return None
            pairs = (output / "part-r-00000").read_text(encoding="utf-8").split()
            return dict(zip(pairs[::2], map(int, pairs[1::2]), strict=True))

        yield run


def test_redlib(race, splits):
    job, engine = Job(words, MapUnion(IntegerSum())), Hadoop(properties=SETTINGS)
    source = Lines(data.english(COPIES), split_size=SPLIT_SIZES[splits])
    race(f"{WORK}, {splits}", "redlib", lambda: job.run(source, engine=engine), rounds=3)
    driver.close_idle()


def test_installed(race, splits, java_job):
    race(f"{WORK}, {splits}", "stock mapper with install", lambda: java_job("converted"), rounds=2)


def test_stock(race, splits, java_job):
    race(f"{WORK}, {splits}", "stock", lambda: java_job("stock"), rounds=1)


@pytest.mark.parametrize("splits", ["two splits"], indirect=True)
def test_the_stock_mapper_alone(race, java_job):
    """Its output is thrown away, so this is the least that `install` could take."""
    race("Hadoop, the stock mapper alone", "mapper", lambda: java_job("mapper"), rounds=2)


def test_write(race, tmp_path):
    job, engine = Job(words, MapUnion(IntegerSum())), Hadoop(properties=SETTINGS)
    source, folders = Lines(data.english(COPIES)), (tmp_path / str(n) for n in count())
    work = f"{WORK}, job.write"
    race(work, "redlib", lambda: job.write(source, next(folders), engine=engine), rounds=3)


@pytest.mark.parametrize("engine", ["hadoop", "processes"])
def test_a_python_mapper(race, engine):
    def reading(line):
        station, temperature = line.split(";")
        return unicodedata.normalize("NFC", station), float(temperature)

    job, source = Job(reading, MapUnion(FloatAverage())), Lines(data.weather(4_000_000))
    entrant = "redlib" if engine == "hadoop" else engine
    race("mean by key under Streaming", entrant, lambda: job.run(source, engine=engine), rounds=3)
