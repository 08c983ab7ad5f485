"""Jobs on HDFS and YARN. Each costs some twenty seconds, so each checks much."""

import getpass
import gzip
import os
import signal
import subprocess
import sys
import tarfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from unittest import mock

import pytest

from redlib import (
    Combine,
    Count,
    Each,
    FloatAverage,
    Hadoop,
    Job,
    JobError,
    Lines,
    MapUnion,
    Spark,
    read_result,
)
from redlib.engines.cluster.output import Output
from redlib.engines.hadoop import driver, jars
from redlib.jvm import JavaReduction, javac
from redlib.jvm.runtime import CORE_JAR, java_home
from tests.cluster.sockets import LOOPBACK, listening_addresses
from tests.engines import mappers
from tests.engines.scripts import wait_until_gone
from tests.engines.suite import means, save, weather_lines
from tests.hadoop.minicluster import class_path, minicluster, whole_hadoop, without_tests
from tests.jvm.test_bridge import user_classes  # noqa: F401
from tests.spark.sessions import users_session

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
MEANS = Job(mappers.readings, MapUnion(FloatAverage()))
LINES = [*weather_lines(3000), "Oslo;1_0", "odd;٣"]


@pytest.fixture(scope="module")
def hadoop(pytestconfig):
    return whole_hadoop(pytestconfig.cache)


@pytest.fixture(scope="module")
def conf(tmp_path_factory, hadoop):
    with minicluster(tmp_path_factory.mktemp("cluster"), hadoop) as folder:
        yield folder
        driver.close_idle()


@pytest.fixture(scope="module")
def hdfs(conf):
    """Makes a call to Hadoop's client."""

    def call(*arguments):
        with driver.borrow(driver.Client(jars.find_installation(str(conf)))) as client:
            return client.call(*arguments)

    def text(lines):
        return "".join(line + "\n" for line in lines).encode()

    for folder in ("weather/2024", "readings", "pairs"):
        call("make folder", f"hdfs:///{folder}")
    call("write", "hdfs:///weather/a.txt", text(LINES[:2000]))
    call("write", "hdfs:///weather/2024/_b [1],é.txt", text(LINES[2000:2500]))
    call("write", "hdfs:///weather/c.txt.gz", gzip.compress(text(LINES[2500:])))
    call("write", "hdfs:///weather/_SUCCESS", b"not input")
    return call


@pytest.fixture(autouse=True)
def _nothing_stays_staged(hdfs):
    yield
    with suppress(FileNotFoundError):
        staged = hdfs("children", f"hdfs:///tmp/hadoop-yarn/staging/{getpass.getuser()}/.staging")
        assert [url for url, *_ in staged if "/redlib-" in url] == []


def test_every_engine_reads_and_writes_hdfs(conf, hdfs, monkeypatch):
    monkeypatch.setenv("HADOOP_CONF_DIR", str(conf))
    local_runner = Hadoop(properties={"mapreduce.framework.name": "local"})
    for engine in ("serial", "threads", "jvm", "processes", local_runner):
        assert MEANS.run(Lines("hdfs:///weather"), engine=engine, split_size=20_000) == means(LINES)
    assert MEANS.run(Lines("hdfs:///w*/**/*.txt"), engine="serial") == means(LINES[:2500])
    with pytest.raises(FileNotFoundError):
        MEANS.run(Lines("hdfs:///weather/*.csv"))
    with pytest.raises(FileExistsError):
        MEANS.write(["a;1"], "hdfs:///weather", engine="hadoop")
    assert len(hdfs("children", "hdfs:///weather")) == 4


def test_spark_reads_and_writes_hdfs(conf, hdfs, monkeypatch):
    monkeypatch.setenv("HADOOP_CONF_DIR", str(conf))
    source = Lines("hdfs:///weather", split_size=20_000)
    with users_session("local[2]", {}) as session:
        for number, mapper in enumerate([mappers.readings, mappers.readings_in_python]):
            folder, engine = f"hdfs:///spark/{number}", Spark(session)
            Job(mapper, MEANS.reduction).write(source, folder, engine=engine)
            assert sorted(read_result(folder)) == sorted(means(LINES).items())
            assert engine.last_job.in_python == number * len(LINES)


@pytest.mark.parametrize("last", ["a;1", "a;٣", "b;٣"], ids=["none", "a key of theirs", "its own"])
def test_reducers_write_parts_unless_the_caller_holds_their_keys(conf, hdfs, last, monkeypatch):
    monkeypatch.setenv("HADOOP_CONF_DIR", str(conf))
    lines, folder = ["a;2", "c;1", last], f"hdfs:///direct/{last}"
    with mock.patch.object(Output, "add_lines", autospec=True, side_effect=Output.add_lines) as spy:
        MEANS.write(lines, folder, engine=Hadoop(properties={"mapreduce.framework.name": "local"}))
    assert sorted(read_result(folder)) == sorted(means(lines).items())
    assert spy.called == (last == "a;٣")
    names = [url.rpartition("/")[2] for url, *_ in hdfs("children", folder)]
    assert [name for name in names if not name.startswith("part-")] == ["_SUCCESS"]


def test_a_compiled_job_needs_only_what_is_shipped(conf, hdfs, user_classes, tmp_path):  # noqa: F811
    def measures(line):
        station, temperature = line.split(";")
        yield station, (float(temperature), 6 * len(line))

    job = Job(measures, MapUnion(Each(FloatAverage(), JavaReduction("Gcd()", user_classes))))
    assert "redlib" not in (conf / "mapred-site.xml").read_text().replace(str(conf.parent), "")
    extra = ["local;1", "local;2"]
    small, large = save(tmp_path / "small.txt", extra), tmp_path / "large.txt"
    save(large, ["x" * (1 << 20) + ";3"])
    source = Lines(["hdfs:///weather/*", small, large, save(tmp_path / "last.txt", ["z;1"])])
    engine = Hadoop(conf, reducers=2, queue="reports", python="/no/such/python")
    job.write(source, "hdfs:///means", engine=engine, split_size=20_000)
    counters = engine.last_job.counters
    assert engine.last_job.job_id.startswith("job_1")
    assert counters["Launched map tasks"] >= 3
    assert counters["Launched reduce tasks"] >= 2
    assert counters["Records handed back"] >= 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HADOOP_CONF_DIR", str(conf))
        assert dict(read_result("hdfs:///means")) == job.run(source, engine="serial")


def test_an_unknown_queue_is_named(conf):
    with pytest.raises(JobError, match="no-such-queue"):
        MEANS.run(["a;1"], engine=Hadoop(conf, queue="no-such-queue"))


def test_python_tasks_keep_order_and_count_once_after_a_failure(conf, hdfs, tmp_path):
    def stations(line):
        if os.environ.get("mapreduce_task_attempt_id", "").endswith("m_000001_0"):  # noqa: SIM112
            raise OSError("this attempt fails")
        yield from ((station, f"{value} ") for station, value in mappers.readings(line))
        if line == "odd;٣" and "CONTAINER_ID" in os.environ:
            [jar] = [p for p in os.listdir() if p.startswith("redlib-core")]
            places = [os.path.realpath(jar), os.path.realpath(mappers.__file__), os.environ["VIA"]]
            yield "shipped", "\n".join(places)

    # The least that is an environment: a bin/python.
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nVIA=archive exec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    with tarfile.open(tmp_path / "env.tar.gz", "w:gz") as archive:
        archive.add(python, "bin/python")
    engine = Hadoop(conf, reducers=2, environment=tmp_path / "env.tar.gz")
    job = Job(stations, MapUnion(Combine(lambda first, second: first + second)))
    source = Lines(["hdfs:///weather", *(save(tmp_path / n, [f"Oslo;{n}"]) for n in "89")])
    result = job.run(source, engine=engine, split_size=20_000)
    jar, module, via = result.pop("shipped").split("\n")
    assert ("/filecache/" in jar, "/filecache/" in module, via) == (True, True, "archive")
    assert engine.last_job.counters["Failed map tasks"] == 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HADOOP_CONF_DIR", str(conf))
        assert result == job.run(source, engine="serial")


def test_a_failing_task_gives_its_real_error(conf, hdfs):
    hdfs("write", "hdfs:///bad.txt", b"a;1\n" * 5000 + b"a;warm\n")
    job = Job(mappers.readings_in_python, MapUnion(FloatAverage()))
    engine = Hadoop(conf, properties={"mapreduce.map.maxattempts": 1})
    with pytest.raises(JobError, match=r"hdfs:///bad\.txt, line 5001: ValueError.*warm") as raised:
        job.run(Lines("hdfs:///bad.txt"), engine=engine)
    assert type(raised.value.__cause__) is ValueError


def test_ctrl_c_kills_the_job_and_all_is_on_loopback(conf, tmp_path):
    mark, addresses = tmp_path / "pid", set()

    def stall(_):
        mark.with_suffix(".part").write_text(str(os.getpid()))
        mark.with_suffix(".part").rename(mark)
        time.sleep(600)

    def interrupt():
        while not mark.exists():
            time.sleep(0.05)
        addresses.update(listening_addresses(os.getpid()))
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        Job(stall, Count()).run([1], engine=Hadoop(conf))
    wait_until_gone(int(mark.read_text()))
    assert addresses == {LOOPBACK}


@pytest.fixture(scope="module")
def java(conf, hadoop, tmp_path_factory):
    """Runs a main class as `hadoop` would, with the adapter and the examples in two jars."""
    folder = tmp_path_factory.mktemp("java")
    adapter, examples = folder / "redlib-hadoop.jar", folder / "examples.jar"
    for jar, pattern, others in [
        (adapter, "java/hadoop/src/main/java/redlib/hadoop/*.java", []),
        (examples, "examples/hadoop/*.java", [adapter]),
    ]:
        sources = {file.name: file.read_text(encoding="utf-8") for file in ROOT.glob(pattern)}
        jar.write_bytes(javac.compile_jar(sources, [*jars.fetch(jars.client()), *others]))
    ours = [examples, adapter, CORE_JAR]
    path = class_path([conf, *ours, *jars.fetch([jars.STREAMING]), *without_tests(hadoop)])

    def run(*arguments):
        subprocess.run([java_home() / "bin/java", "-cp", path, *arguments], check=True, cwd=folder)

    return run


def test_install_ships_its_jars_with_a_java_job(java, hdfs):
    hdfs("write", "hdfs:///readings/0", b"a;1\na;2\na;3\n")
    hdfs("write", "hdfs:///readings/1", b"a;10\n")
    java("examples.hadoop.MeanTemperature", "/readings", "/java-means")
    assert hdfs("read", "hdfs:///java-means/part-r-00000", 0, 6) == b"a\t4.0\n"


def test_the_streaming_command_takes_the_reducer(java, hdfs, tmp_path):
    hdfs("write", "hdfs:///pairs/0", b"a\t1\na\t2\na\t3\n")
    hdfs("write", "hdfs:///pairs/1", b"a\t10\n")
    java(
        "org.apache.hadoop.streaming.HadoopStreaming",
        *("-D", "redlib.reduction=MapUnion(DoubleAverage())"),
        *("-D", "mapreduce.framework.name=local", "-D", f"hadoop.tmp.dir={tmp_path}"),
        *("-D", f"mapreduce.jobtracker.staging.root.dir={tmp_path}"),
        *("-input", "/pairs", "-output", "/streamed", "-mapper", "cat"),
        *("-combiner", "redlib.hadoop.StreamingCombiner"),
        *("-reducer", "redlib.hadoop.StreamingReducer"),
    )
    assert hdfs("read", "hdfs:///streamed/part-00000", 0, 6) == b"a\t4.0\n"
