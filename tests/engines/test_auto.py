"""Which engine "auto" ends up on, and that moving there loses and repeats nothing."""

import multiprocessing
import os
import subprocess
import sys
import threading

import pytest

from redlib import (
    Count,
    Each,
    FloatAverage,
    IntegerSum,
    Job,
    JobError,
    Last,
    Lines,
    ListJoin,
    MapUnion,
    SetUnion,
)
from redlib.engines import processes, serial
from redlib.engines.auto import trial
from redlib.engines.base import Run
from redlib.engines.jvm import Jvm
from tests.engines import mappers
from tests.engines.scripts import run_script
from tests.engines.suite import save

HERE = os.getpid(), threading.get_ident()


class Clock:
    """The time as "auto" sees it. Only mapping moves it, so no choice depends on the machine."""

    def __init__(self, monkeypatch):
        self.now = 0.0
        self.cost = lambda record: 0.01
        fold = Run.fold

        def timed_fold(run, items):
            items = list(items)
            self.now += sum(self.cost(each) for item in items for each in item.records)
            fold(run, items)

        monkeypatch.setattr(Run, "fold", timed_fold)
        monkeypatch.setattr(trial, "_spent_before", {})
        for module in (serial, trial):
            monkeypatch.setattr(module, "perf_counter", lambda: self.now)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    return Clock(monkeypatch)


def slow(record):
    return [record], {(os.getpid(), threading.get_ident())}


def run_slow(mapper, source, **options):
    """The records in the order of the result, and the workers that they ran on."""
    return Job(mapper, Each(ListJoin(), SetUnion())).run(source, workers=2, **options)


def test_a_small_job_loads_no_pool_no_compiler_and_no_jvm(tmp_path):
    script = """
        import sys, time
        time.perf_counter = time.thread_time  # It stands still while the machine is busy elsewhere.
        from redlib import Job, MapUnion, IntegerSum

        print(Job(lambda n: (n % 2, n), MapUnion(IntegerSum())).run(range(1000))[1])
        print(*{"jpype", "loky", "cloudpickle", "tqdm", "redlib.compiler"} & sys.modules.keys())
    """
    assert run_script(script, tmp_path) == "250000\n\n"


@pytest.mark.parametrize("kind", ["list", "generator", "file"])
def test_few_slow_records_are_spread_and_each_runs_once(kind, tmp_path):
    names = [f"name{number}" for number in range(200)]
    sources = {"list": names, "generator": iter(names), "file": Lines(save(tmp_path / "n", names))}

    def logged(name):
        with open(tmp_path / "log", "a") as log:
            log.write(name + "\n")
        return slow(name)

    records, workers = run_slow(logged, sources[kind])
    assert records == names
    assert workers - {HERE}
    assert sorted((tmp_path / "log").read_text().split()) == sorted(names)


def test_a_record_keeps_its_place_after_the_move(tmp_path):
    path = save(tmp_path / "numbers.txt", ["1"] * 120 + ["x"] + ["1"] * 200)
    with pytest.raises(JobError, match=r"numbers\.txt, line 121"):
        run_slow(lambda line: slow(int(line)), Lines(path))


def test_one_slow_first_record_does_not_start_a_pool(clock):
    clock.cost = lambda number: 0.3 if number == 0 else 1e-6
    assert run_slow(slow, range(1000))[1] == {HERE}


def test_a_job_too_short_for_a_pool_gets_one_when_it_is_run_in_a_loop(clock, monkeypatch):
    monkeypatch.setattr(processes, "is_warm", lambda workers: False)
    clock.cost = lambda record: 0.001
    moved = [run_slow(slow, range(150))[1] != {HERE} for _ in range(6)]
    assert (moved[0], moved[-1]) == (False, True)


def test_keys_that_cost_more_to_bring_back_than_to_make_stay_here(clock):
    clock.cost = lambda record: 5e-6
    job = Job(lambda n: (n, os.getpid()), MapUnion(Last()))
    assert set(job.run(range(200_000), workers=2).values()) == {os.getpid()}


def test_a_mapper_that_writes_stays_here():
    seen = []

    def plainly(record):
        seen.append(record)
        return slow(record)

    def covertly(record):
        list.append(seen, record)
        return slow(record)

    for mapper in (plainly, covertly):
        assert run_slow(mapper, range(80))[1] == {HERE}
    assert seen == [*range(80)] * 2
    assert "writes to `SEEN`" in Job(mappers.remembering, Count()).explain([1], workers=2).reason


def test_a_mapper_that_hashes_text_stays_here():
    assert run_slow(lambda text: slow(hash(text)), ["a"] * 200)[0] == [hash("a")] * 200


def test_what_cannot_travel_is_finished_here():
    lock = threading.Lock()
    assert run_slow(lambda n: lock and slow(n), range(80))[0] == [*range(80)]

    records = [*range(80), lock, *range(10)]
    ran, _ = run_slow(lambda record: slow(record is not None), iter(records), split_size=5)
    assert ran == [True] * 91


def test_what_cannot_be_looked_into_is_finished_here():
    nested = []
    for _ in range(100_000):
        nested = [nested]
    assert run_slow(lambda n: nested and slow(n), range(80)) == ([*range(80)], {HERE})


def test_a_table_too_large_to_be_worth_shipping_stays_here():
    table = bytes(50_000_000)
    assert run_slow(lambda n: table and slow(n), range(80))[1] == {HERE}


def sleepy_count():
    Clock(pytest.MonkeyPatch())
    return len(run_slow(slow, range(100))[0])


def test_a_job_inside_a_daemonic_process():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(sleepy_count) == 100


class Owner:
    pass


def test_keys_that_are_equal_only_to_themselves_still_group():
    def owned(owner):
        return owner, 1

    owner = Owner()
    assert Job(owned, MapUnion(Count())).run([owner] * 80, workers=2) == {owner: 80}


@pytest.fixture
def jvm_runs(monkeypatch):
    """For each run that reached the JVM, how much of the source Python had done by then."""
    if not getattr(sys, "_is_gil_enabled", lambda: True)():
        pytest.skip("auto does not use the JVM on free-threaded Python")
    done, run_on_jvm = [], Jvm.run

    def noting(engine, run):
        done.append(run.progress.done)
        return run_on_jvm(engine, run)

    monkeypatch.setattr(Jvm, "run", noting)
    return done


def test_a_large_file_goes_straight_to_the_jvm(jvm_runs, tmp_path):
    path = tmp_path / "weather.txt"
    path.write_bytes(b"Oslo;1.5\nLima;2.0\nOslo;2.5\n" * 1_300_000)
    job = Job(mappers.readings, MapUnion(FloatAverage()))
    explanation = job.explain(Lines(path))
    assert (explanation.engine, explanation.compiled) == ("jvm", True)
    assert "class " in explanation.java_source
    assert job.run(Lines(path)) == {"Oslo": 2.0, "Lima": 2.0}
    assert jvm_runs == [0]

    in_python = Job(mappers.readings_in_python, job.reduction).explain(Lines(path), workers=2)
    assert (in_python.engine, in_python.compiled) == ("processes", False)
    assert "mappers.py" in in_python.compile_error


def number_in(record):
    yield int(record)


@pytest.mark.parametrize("kind", ["list", "generator", "file", "pipe"])
def test_a_long_job_moves_to_the_jvm_with_every_record_once(kind, jvm_runs, tmp_path):
    lines = list(map(str, range(30_000)))
    path = save(tmp_path / "numbers.txt", lines)
    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
        pipe = Lines(f"/dev/fd/{cat.stdout.fileno()}")
        source = {"list": lines, "generator": iter(lines), "file": Lines(path), "pipe": pipe}[kind]
        result = Job(number_in, IntegerSum()).run(source, workers=1)
    assert result == sum(range(30_000))
    assert len(jvm_runs) == 1


@pytest.mark.parametrize("kind", [list, iter])
def test_a_pool_that_is_ready_does_not_take_what_a_cold_jvm_would_do_better(
    kind, jvm_runs, clock, monkeypatch
):
    monkeypatch.setattr(processes, "is_warm", lambda workers: True)
    monkeypatch.setattr(Jvm, "startup_seconds", lambda engine, run: 0.8)
    clock.cost = lambda record: 2e-4
    assert Job(number_in, IntegerSum()).run(kind(["1"] * 30_000), workers=2) == 30_000
    assert len(jvm_runs) == 1
