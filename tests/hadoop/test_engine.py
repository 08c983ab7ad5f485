"""What the Hadoop engine does beyond the shared suite, on the local runner."""

import gzip
import os
import signal
import sys
import tempfile
import threading
import time

import numpy
import pytest

from redlib import (
    ArrayRows,
    Combine,
    Count,
    CsvRows,
    EngineError,
    FloatAverage,
    Hadoop,
    IntegerSum,
    Job,
    JobError,
    Lines,
    MapUnion,
    Maximum,
    SetUnion,
)
from redlib.engines.hadoop import driver, jars
from tests.engines import mappers
from tests.engines.scripts import run_script, start_script, wait_until_gone
from tests.engines.suite import means, save, weather_lines

MEANS = Job(mappers.readings, MapUnion(FloatAverage()))


def words(line):
    for word in line.split():
        yield word, 1


def test_a_compiled_job_needs_no_python_and_spreads_its_keys(tmp_path):
    lines = [*weather_lines(3000), "Oslo;1_0", "only in Python;٣"]
    save(tmp_path / "a.txt", lines[:1000])
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress("\n".join(lines[1000:]).encode()))
    engine = Hadoop(reducers=3, python="/no/such/python")
    assert MEANS.run(Lines(tmp_path), engine=engine, split_size=5000) == means(lines)
    counters = engine.last_job.counters
    assert counters["Records mapped in Java"] + counters["Records handed back"] == len(lines)
    assert 1 <= counters["Records handed back"] <= 2
    assert counters["Reduce input records"] < 100


def test_csv_and_arrays_are_read_by_java(tmp_path):
    def amounts(row):
        yield row["shop"], int(row["amount"])

    def parity(number):
        yield number % 2 == 0, number

    engine = Hadoop(python="/no/such/python")
    path = save(tmp_path / "sales.csv", ["shop,amount", *['"a\nb",1', "c,2"] * 50])
    sums = Job(amounts, MapUnion(IntegerSum())).run(CsvRows(path), engine=engine, split_size=300)
    assert sums == {"a\nb": 50, "c": 100}
    sums = Job(parity, MapUnion(IntegerSum())).run(ArrayRows(numpy.arange(100)), engine=engine)
    assert repr(sorted(sums.items())) == "[(False, 2500), (True, 2450)]"


def test_a_task_flushes_at_its_cap_and_the_combiner_merges_again(tmp_path):
    lines = [f"w{n % 60_000} all" for n in range(120_000)]
    engine = Hadoop(properties={"redlib.map.table.size": "256k"}, reducers=2)
    job = Job(words, MapUnion(IntegerSum()))
    result = job.run(Lines(save(tmp_path / "in.txt", lines)), engine=engine, workers=1)
    assert result == {"all": 120_000} | {f"w{n}": 2 for n in range(60_000)}
    counters = engine.last_job.counters
    assert counters["Map output records"] > 10 * counters["Combine output records"] > 0


def test_named_tuples_keep_their_class():
    def points(n):
        with threading.Lock():
            yield mappers.Point(0, 0), mappers.Point(n, n)
            yield "plain", mappers.Point(n, -n)

    result = Job(points, MapUnion(Maximum())).run(range(4), engine="hadoop")
    assert repr(result["plain"]) == "Point(x=3, y=-3)"
    assert [key.x for key in result if key != "plain"] == [0]


def test_a_reduction_in_python_with_no_keys_keeps_order():
    job = Job(str, Combine(lambda first, second: first + second))
    assert job.run(range(12), engine="hadoop", split_size=5) == "01234567891011"


def test_the_users_jvm_options_may_print_and_choose_a_collector(monkeypatch):
    monkeypatch.setenv("HADOOP_CLIENT_OPTS", "-Xlog:gc -XX:+UseSerialGC")
    assert MEANS.run(["a;1"], engine="hadoop") == {"a": 1}
    monkeypatch.setenv("HADOOP_CLIENT_OPTS", "-XX:+NoSuchOption")
    with pytest.raises(EngineError, match="NoSuchOption"):
        MEANS.run(["a;1"], engine="hadoop")


def test_a_temporary_folder_with_a_space_in_its_name(tmp_path, monkeypatch):
    (folder := tmp_path / "a b,c").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    driver.close_idle()
    assert MEANS.run(["a;1"], engine="hadoop") == {"a": 1}


def test_a_missing_python_is_named():
    job = Job(mappers.readings_in_python, MapUnion(FloatAverage()))
    with pytest.raises(EngineError, match=r"/no/such/python.*Hadoop\(python="):
        job.run(["a;1"], engine=Hadoop(python="/no/such/python"))


def test_a_failure_does_not_wait_for_other_tasks():
    def slow(n):
        time.sleep(600 * n)
        raise KeyError("early")

    with pytest.raises(JobError, match="index 0: KeyError"):
        Job(slow, Count()).run(range(4), engine="hadoop", split_size=1)


def test_progress_shows_the_job_and_its_records(capsys):
    MEANS.run(weather_lines(1234), engine="hadoop", progress=True)
    shown = capsys.readouterr().err
    assert "100%" in shown
    assert "job_local" in shown
    assert "1,234 records" in shown


def test_bad_settings_are_refused_at_once(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="reducers"):
        Hadoop(reducers=0)
    with pytest.raises(FileNotFoundError, match="no-conf"):
        Hadoop(tmp_path / "no-conf")
    with pytest.raises(FileNotFoundError, match=r"env\.tar\.gz"):
        Hadoop(environment=tmp_path / "env.tar.gz")
    with pytest.raises(ValueError, match="HADOOP_CONF_DIR"):
        MEANS.run(Lines("hdfs:///weather"), engine="hadoop")
    monkeypatch.setenv("HADOOP_HOME", str(tmp_path))
    with pytest.raises(EngineError, match="no bin/hadoop"):
        MEANS.run(["a;1"], engine="hadoop")


def test_an_installed_hadoop_of_another_version_is_used(tmp_path, monkeypatch):
    """The launcher is ours, since Maven has no distribution, but the jars are Hadoop 3.3's."""

    def version(_):
        with threading.Lock():
            yield {os.path.basename(jar) for jar in os.environ["CLASSPATH"].split(os.pathsep)}

    class_path = os.pathsep.join(map(str, jars.fetch(jars.client("3.3.6"))))
    launcher = tmp_path / "bin/hadoop"
    launcher.parent.mkdir()
    launcher.write_text(f"#!{sys.executable}\nprint({class_path!r})\n")
    launcher.chmod(0o755)
    monkeypatch.setenv("HADOOP_HOME", str(tmp_path))
    monkeypatch.delenv("CLASSPATH", raising=False)
    assert MEANS.run(["a;1", "a;2"], engine="hadoop") == {"a": 1.5}
    assert "hadoop-client-api-3.3.6.jar" in Job(version, SetUnion()).run([1], engine="hadoop")


def test_a_job_after_the_jvm_engine_is_silent_and_leaves_nothing(tmp_path):
    script = """
        import os, tempfile
        from redlib import IntegerSum, Job, MapUnion

        os.mkdir("temp")
        os.environ["TMPDIR"] = tempfile.tempdir = os.path.abspath("temp")

        def words(line):
            for word in line.split():
                yield word, 1

        def noisy(line):
            print("from a task")
            yield from words(line)

        for mapper, engine in zip([words, words, noisy, words], ["jvm", "hadoop", "hadoop", "jvm"]):
            print(Job(mapper, MapUnion(IntegerSum())).run(["a a"], engine=engine))
    """
    assert run_script(script, tmp_path) == "{'a': 2}\n" * 4
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["script.py", "temp"]


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_stopping_python_stops_the_job_and_its_tasks(tmp_path, sent):
    script = """
        import os, tempfile, time
        from redlib import Count, Job

        os.mkdir("temp")
        os.environ["TMPDIR"] = tempfile.tempdir = os.path.abspath("temp")

        def stall(_):
            with open("pids.part", "w") as file:
                print(os.getpid(), os.getppid(), file=file)
            os.rename("pids.part", "pids")
            time.sleep(600)

        try:
            Job(stall, Count()).run([1], engine="hadoop")
        except KeyboardInterrupt:
            print("interrupted")
    """
    with start_script(script, tmp_path) as process:
        while not (tmp_path / "pids").exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.05)
        process.send_signal(sent)
        output, errors = process.communicate(timeout=60)
    assert (output, errors) == ("interrupted\n" if sent == signal.SIGINT else "", "")
    for pid in (tmp_path / "pids").read_text().split():
        wait_until_gone(int(pid))
    assert list((tmp_path / "temp").iterdir()) == []
