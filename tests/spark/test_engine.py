import os
import signal
import sys
import threading
import time
from fractions import Fraction
from importlib import import_module
from operator import add

import numpy
import pytest

from redlib import (
    ArrayRows,
    Combine,
    Count,
    EngineError,
    FloatAverage,
    IntegerSum,
    Job,
    Lines,
    ListJoin,
    MapUnion,
    Spark,
    Sum,
    read_result,
)
from redlib.engines.spark import stages, submission
from redlib.engines.spark.code import shipped_code
from tests.engines import mappers
from tests.engines.scripts import run_script, wait_until_gone
from tests.engines.suite import means, save, weather_lines
from tests.spark.sessions import LOOPBACK, listening_addresses


class TestShipping:
    """`test_cluster` runs these again."""

    def test_broadcasts(self, spark):
        scale = spark.sparkContext.broadcast(3)

        def scaled(number):
            yield number * scale.value

        reduction = Combine(lambda first, second: max(first, second, key=lambda n: n % scale.value))
        assert Job(scaled, IntegerSum()).run(range(5), engine=Spark(spark)) == 30
        assert Job(abs, reduction).run([4, 5, 6], engine=Spark(spark), split_size=1) == 5

    def test_a_module_that_was_edited(self, spark, tmp_path, monkeypatch):
        monkeypatch.syspath_prepend(tmp_path)
        (tmp_path / "edited").mkdir()
        (tmp_path / "edited/__init__.py").touch()
        for factor in (2, 30):
            (tmp_path / "edited/rule.py").write_text(
                f"class Rule:\n    def __call__(self, n):\n        return n * {factor}\n"
            )
            for name in ("edited", "edited.rule"):
                monkeypatch.delitem(sys.modules, name, raising=False)
            job = Job(import_module("edited.rule").Rule(), IntegerSum())
            assert job.run(range(4), engine=Spark(spark), split_size=1) == 6 * factor


def test_a_new_session_listens_only_on_loopback(spark):
    assert listening_addresses() == {LOOPBACK}
    assert spark.sparkContext.uiWebUrl is None


def test_a_compiled_job_starts_no_python(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(spark.sparkContext, "pythonExec", str(tmp_path / "no-python"))
    lines = weather_lines(500)
    source = Lines(save(tmp_path / "weather.txt", lines))
    assert Job(mappers.readings, MapUnion(FloatAverage())).run(source, engine="spark") == means(
        lines
    )
    with pytest.raises(EngineError, match="no-python"):
        Job(mappers.readings_in_python, MapUnion(FloatAverage())).run(source, engine="spark")


def test_an_array():
    job = Job(lambda row: (int(row[0]) % 2, row[1]), MapUnion(Sum()))
    source = ArrayRows(numpy.arange(3000.0).reshape(-1, 3))
    assert job.run(source, engine="spark") == job.run(source, engine="serial")


@pytest.mark.parametrize(
    ("mapper", "reduction", "expected"),
    [
        (lambda n: 10 // n, IntegerSum(), 23),
        (lambda n: [10 // n], ListJoin(), [10, 5, 3, 2, 2, 1]),
        (lambda n: str(10 // n), Combine(add), "1053221"),
        (lambda n: Fraction(1, n) if n % 3 else 1 // n, Sum(), Fraction(39, 20)),
    ],
    ids=["compiled", "ordered", "python", "not for Java"],
)
def test_a_tree_of_merges(mapper, reduction, expected, monkeypatch):
    monkeypatch.setattr(stages, "FAN_IN", 2)
    job, errors = Job(mapper, reduction), []
    records = [1, 2, 3, 0, 4, 5, 6]
    assert job.run(records, engine="spark", split_size=1, on_error=errors.append) == expected
    assert [error.number for error in errors] == [3]


def test_a_large_result_comes_a_partition_at_a_time(spark, tmp_path):
    def padded(number):
        yield str(number) * 40, 1

    job, engine = Job(padded, MapUnion(Count())), Spark(partitions=2)
    job.write(range(100_000, 180_000), tmp_path / "out", engine=engine)
    expected = {str(number) * 40: 1 for number in range(100_000, 180_000)}
    assert dict(read_result(tmp_path / "out")) == expected
    assert spark.sparkContext._jsc.getPersistentRDDs().isEmpty()
    assert {path.suffix for path in shipped_code(spark.sparkContext).folder.iterdir()} == {".jar"}


def test_ctrl_c_stops_the_tasks(spark, tmp_path):
    def waiting(_):
        (tmp_path / str(os.getpid())).touch()
        time.sleep(600)

    def interrupt():
        while not any(tmp_path.iterdir()):
            time.sleep(0.02)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        Job(waiting, Count()).run([1], engine="spark")
    wait_until_gone(int(next(tmp_path.iterdir()).name))
    assert Job(abs, Sum()).run([-2], engine="spark") == 2


def test_ctrl_c_during_a_call_to_spark_stops_the_job(spark, monkeypatch):
    def interrupt_a_call(monitor):
        threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start()
        spark._jvm.Thread.sleep(10_000)

    monkeypatch.setattr(submission.Monitor, "wait", interrupt_a_call)
    for _ in range(5):
        with pytest.raises(KeyboardInterrupt):
            Job(time.sleep, Count()).run([600], engine="spark")
    monkeypatch.undo()
    assert Job(abs, Sum()).run([-2], engine="spark") == 2


def test_bad_arguments():
    with pytest.raises(TypeError, match="SparkSession or a SparkContext, not 'yarn'"):
        Spark("yarn")
    with pytest.raises(ValueError, match="partitions"):
        Spark(partitions=0)


def test_spark_remote_is_refused_and_explain_starts_nothing(tmp_path):
    script = """
        import os, pyspark, redlib
        job = redlib.Job(abs, redlib.Sum())
        print(job.explain([1], engine="spark").reason)
        os.environ["SPARK_REMOTE"] = "local"
        try:
            job.run([1], engine="spark")
        except redlib.EngineError as error:
            print(error)
        assert pyspark.SparkContext._gateway is None
    """
    explained, refused = run_script(script, tmp_path).splitlines()
    assert "a new local Spark" in explained
    assert refused.startswith("Spark Connect has no RDDs")


@pytest.mark.slow
def test_a_new_session_is_quiet_and_can_be_stopped_or_killed(tmp_path):
    script = """
        import glob, logging, os, signal, tempfile, threading, time, pyspark, redlib
        os.mkdir("temp")
        tempfile.tempdir = os.path.abspath("temp")
        job = redlib.Job(lambda n: 1 // n, redlib.Sum())
        job.explain([1], engine="spark")
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            job.run([1], engine="spark")
        except KeyboardInterrupt:
            print("interrupted")
        try:
            job.run([1, 0], engine="spark")
        except redlib.JobError as error:
            print(error.number)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
        context = pyspark.SparkContext.getOrCreate()
        context.stop()
        try:
            job.run([1], engine=redlib.Spark(context))
        except redlib.EngineError as error:
            print(error)
        print(job.run([1, 1], engine="spark"))
        counts = redlib.Job(lambda n: (n, 1), redlib.MapUnion(redlib.Count()))
        print(counts.run([3], engine="spark"))
        [blocks] = glob.glob("temp/blockmgr-*")
        while glob.glob(f"{blocks}/*/shuffle_*"):  # Executors remove these in their own time.
            time.sleep(0.02)
        logging.disable()
        jvm = pyspark.SparkContext._gateway.proc.pid
        try:
            redlib.Job(lambda _: os.kill(jvm, 9), redlib.Count()).run([1], engine="spark")
        except redlib.EngineError as error:
            print(str(error).partition(";")[0])
        print(job.run([1], engine="spark"))
    """
    assert run_script(script, tmp_path).splitlines() == [
        *("interrupted", "1", "this Spark session has been stopped", "2", "{3: 1}"),
        *("Spark's JVM has ended", "1"),
    ]
