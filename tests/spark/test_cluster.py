"""Executors in processes of their own, whose Python has neither RedLib nor anything it needs."""

import os
import shutil
import signal
import threading
import venv
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pyspark
import pytest

import redlib
from redlib import Count, FloatAverage, Job, Lines, MapUnion, Spark
from redlib.engines.spark.stages import Stages
from redlib.jvm import JavaReduction
from redlib.jvm.javac import compile_jar
from tests.cluster.suite import ClusterSuite
from tests.engines import mappers
from tests.engines.suite import means, save, weather_lines
from tests.jvm.test_bridge import user_classes  # noqa: F401
from tests.spark import test_engine, test_functions, test_sources
from tests.spark.sessions import LOOPBACK, listening_addresses, users_session

pytestmark = pytest.mark.slow

MEANS = MapUnion(FloatAverage())
FOR_SOURCES_AND_JAVA = ("jpype", "_jpype", "org.jpype.jar", "packaging", "pypdfium2")


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    venv.create(folder / "python", symlinks=True)
    # Workers keep their files under Spark's home.
    (home := folder / "home").mkdir()
    for entry in Path(pyspark.__file__).parent.iterdir():
        (home / entry.name).symlink_to(entry)
    (extras := folder / "extras").mkdir()
    for entry in Path(find_spec("jpype").origin).parents[1].iterdir():
        if entry.name.startswith(FOR_SOURCES_AND_JAVA):
            (extras / entry.name).symlink_to(entry)
    environment = {"PYSPARK_PYTHON": str(folder / "python/bin/python"), "PYTHONPATH": str(extras)}
    master, settings = "local-cluster[2,1,1024]", {"spark.task.maxFailures": 2}
    with users_session(master, settings, SPARK_HOME=str(home), **environment) as session:
        yield session


def test_the_cluster_is_bare_and_on_loopback(spark):
    def found(_):
        import importlib.util

        return [name for name in ("redlib", "cbor2", "tests") if importlib.util.find_spec(name)]

    assert spark.sparkContext.parallelize([0, 1], 2).flatMap(found).collect() == []
    assert listening_addresses() == {LOOPBACK}


class TestSuite(ClusterSuite):
    @pytest.fixture
    def engine(self, spark):
        return Spark(spark)


class TestFiles(test_sources.TestFiles):
    pass


class TestRddsAndDataFrames(test_sources.TestRddsAndDataFrames):
    pass


class TestFunctions(test_functions.TestFunctions):
    pass


class TestShipping(test_engine.TestShipping):
    pass


def first_time(marker):
    try:
        marker.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


@pytest.mark.parametrize("failure", ["raises", "loses its worker", "loses its executor"])
def test_a_python_task_that_fails_once(spark, failure, tmp_path):
    def counted(number):
        if number == 1_500_000 and first_time(tmp_path / "failed"):  # After a flush.
            if failure == "raises":
                raise OSError("only once")
            if failure == "loses its executor":
                daemon = Path(f"/proc/{os.getppid()}/stat").read_text()
                os.kill(int(daemon.rpartition(")")[2].split()[1]), signal.SIGKILL)
            os._exit(1)
        yield number % 3, 1

    numbers = spark.sparkContext.parallelize(range(3_300_000), 2)
    assert Job(counted, MapUnion(Count())).run(numbers) == dict.fromkeys(range(3), 1_100_000)
    assert (tmp_path / "failed").exists()


FLAKY = """
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;

public class Flaky implements redlib.Reduction<Long> {
    public Long reduce(Long a, Long b) {
        try {
            if (b == 7 && new File("MARKER").createNewFile()) {
                Runtime.getRuntime().halt(1);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return a + b;
    }
    public boolean commutative() { return true; }
}
"""


def test_a_compiled_task_that_fails_once(spark, tmp_path):
    def amounts(line):
        yield "total", int(line)

    source = FLAKY.replace("MARKER", str(tmp_path / "failed"))
    (jar := tmp_path / "flaky.jar").write_bytes(compile_jar({"Flaky.java": source}))
    with zipfile.ZipFile(jar, "a") as packed:
        packed.writestr("META-INF/services/redlib.Reduction", "Flaky\n")
    lines = Lines(save(tmp_path / "numbers.txt", ["1", "٣"] * 5000 + ["7"]), split_size=8000)
    job, engine = Job(amounts, MapUnion(JavaReduction("Flaky()", jar))), Spark(spark)
    assert job.run(lines, engine=engine) == {"total": 20_007}
    assert (tmp_path / "failed").exists()
    assert engine.last_job.in_python == 0


@pytest.mark.parametrize("mapper", [mappers.readings, mappers.readings_in_python])
@pytest.mark.parametrize("shared", [False, True])
def test_files_reach_executors_that_cannot_see_them(spark, mapper, shared, tmp_path, monkeypatch):
    """The file is replaced once it has been sent, so only executors that open it can tell."""
    lines = weather_lines(1000) * 300
    path = save(tmp_path / "weather.txt", lines)
    assert path.stat().st_size > 1 << 22
    build = Stages.build

    def build_and_swap(stages, tasks):
        last = build(stages, tasks)
        listed = path.stat()
        with path.open("r+b") as file:
            file.write(text.replace(b"Oslo", b"Lima"))
        os.utime(path, ns=(listed.st_atime_ns, listed.st_mtime_ns))
        return last

    text = path.read_bytes()
    monkeypatch.setattr(Stages, "build", build_and_swap)
    result = Job(mapper, MEANS).run(Lines(path), engine=Spark(spark, shared_files=shared))
    assert result == means(
        line.replace("Oslo", "Lima") if shared else line for line in lines[:1000]
    )


def test_a_java_reduction_in_python_workers(spark, user_classes, tmp_path):  # noqa: F811
    def pairs(number):
        with threading.Lock():
            yield number % 2, number * 6

    classes = shutil.copytree(user_classes, tmp_path / "classes")
    gcd, numbers = JavaReduction("Gcd()", classes), spark.sparkContext.parallelize(range(1, 20), 2)
    assert Job(pairs, MapUnion(gcd)).run(numbers) == {0: 12, 1: 6}
    by_key = redlib.spark.reduce_by_key(numbers.map(lambda n: (n % 2, n * 6)), gcd)
    classes.rename(tmp_path / "gone")
    assert by_key.collectAsMap() == {0: 12, 1: 6}
