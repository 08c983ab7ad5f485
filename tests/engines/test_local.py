"""The shared suite on each Python engine, and what only they can be asked."""

import decimal
import gc
import importlib
import multiprocessing
import operator
import os
import signal
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from redlib import (
    Count,
    EngineError,
    FloatAverage,
    IntegerSum,
    Job,
    JobError,
    Lines,
    ListJoin,
    MapUnion,
    Maximum,
    SetUnion,
)
from redlib.engines.errors import RemoteError
from redlib.engines.pool import dealer
from tests.engines import mappers, settings
from tests.engines.scripts import run_script, start_script, wait_until_gone
from tests.engines.suite import EngineSuite, means, save, weather_lines

POOLS = ["threads", "processes"]


class TestSerial(EngineSuite):
    engine = "serial"
    shares_memory = True


class TestThreads(EngineSuite):
    engine = "threads"
    shares_memory = True


class TestProcesses(EngineSuite):
    engine = "processes"


class TestAuto(EngineSuite):
    engine = "auto"
    shares_memory = True


class TestOwnThreadPool(EngineSuite):
    shares_memory = True

    @pytest.fixture
    def engine(self):
        with ThreadPoolExecutor(3) as pool:
            yield pool


@pytest.fixture(scope="module")
def process_pool():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        yield pool


class TestOwnProcessPool(EngineSuite):
    @pytest.fixture
    def engine(self, process_pool):
        return process_pool


@pytest.mark.parametrize("workers", [1, 3, None])
@pytest.mark.parametrize("engine", ["serial", "auto", *POOLS])
def test_any_workers_and_split_size_give_the_exact_mean(engine, workers, tmp_path):
    lines = weather_lines(150)
    source = Lines(save(tmp_path / "weather.txt", lines))
    job = Job(mappers.readings, MapUnion(FloatAverage()))
    for size in (1, 7, 100, 1000, 10**9, None):
        assert job.run(source, engine=engine, workers=workers, split_size=size) == means(lines)


def wait_for_two_workers(folder):
    (folder / f"{os.getpid()}-{threading.get_ident()}").touch()
    while len(os.listdir(folder)) < 2:
        time.sleep(0.01)


@pytest.mark.parametrize("engine", POOLS)
def test_a_few_slow_records_reach_every_worker_and_keep_their_order(engine, tmp_path):
    def meet(number):
        wait_for_two_workers(tmp_path)
        time.sleep(0.05 if number == 0 else 0)
        yield [number]

    assert Job(meet, ListJoin()).run(iter(range(6)), engine=engine, workers=2) == [*range(6)]
    assert len(os.listdir(tmp_path)) == 2


@pytest.mark.parametrize("engine", POOLS)
def test_a_failure_does_not_wait_for_other_workers(engine):
    def stall(number):
        time.sleep(0 if number == 1 else 0.2)
        return 1 // (number - 1)

    # To finish even the first split would take longer than any test is given.
    with pytest.raises(JobError, match="index 1: ZeroDivisionError"):
        Job(stall, Count()).run(range(100_000), engine=engine, workers=2, split_size=10_000)


@pytest.mark.parametrize("engine", POOLS)
def test_the_first_bad_record_is_the_one_named(engine, monkeypatch):
    def fail(number):
        time.sleep(0.1 if number == 0 else 0)
        raise ValueError(number)

    monkeypatch.setattr(dealer, "_GRACE_SECONDS", None)
    job = Job(fail, Count())
    with pytest.raises(JobError, match="index 0"):
        job.run(range(4), engine=engine, workers=2)


@pytest.mark.parametrize("engine", ["serial", "auto", *POOLS])
def test_an_endless_source_is_not_read_far_ahead(engine):
    drawn = 0

    def endless():
        nonlocal drawn
        while True:
            drawn += 1
            yield drawn

    with pytest.raises(JobError, match="index 99:"):
        Job(lambda n: 1 // (n - 100), Count()).run(endless(), engine=engine, workers=2)
    assert drawn < 1_000_000


@pytest.mark.parametrize("engine", POOLS)
def test_workers_use_the_callers_decimal_context_and_environment(engine, monkeypatch):
    job = Job(lambda n: {(decimal.Decimal(n) / 3, os.environ["REDLIB_TEST"])}, SetUnion())
    for precision, third in ((2, "0.33"), (4, "0.3333")):
        monkeypatch.setenv("REDLIB_TEST", third)
        with decimal.localcontext(prec=precision):
            assert job.run([1], engine=engine) == {(decimal.Decimal(third), third)}


def test_a_killed_worker_is_an_error_and_the_next_job_runs():
    job = Job(lambda n: os.kill(os.getpid(), signal.SIGKILL) if n == 7 else n, Count())
    with pytest.raises(EngineError, match="worker process died"):
        job.run(range(20), engine="processes")
    assert job.run(range(5), engine="processes") == 5


def test_a_worker_killed_between_jobs_is_replaced():
    job = Job(lambda _: os.getpid(), Maximum())
    worker = job.run([0], engine="processes")
    os.kill(worker, signal.SIGKILL)
    wait_until_gone(worker)
    assert job.run([0], engine="processes") != worker


class NeedsTwo(Exception):
    def __init__(self, code, text):
        super().__init__(f"{code}: {text}")
        self.code = code


def test_exceptions_come_back_as_themselves_where_they_can():
    def cause(error):
        def fail(_):
            raise error()

        with pytest.raises(JobError) as raised:
            Job(fail, Count()).run([0], engine="processes")
        return raised.value.__cause__

    odd = cause(lambda: NeedsTwo(404, "gone"))
    assert (type(odd), odd.code, str(odd)) == (NeedsTwo, 404, "404: gone")
    assert "raise error()" in odd.__notes__[0]
    assert type(cause(lambda: OSError(threading.Lock()))) is RemoteError


def test_workers_draw_different_random_numbers():
    job = Job(mappers.draws, SetUnion())
    drawn = [job.run(range(50), engine="processes") for _ in range(2)]
    assert len(drawn[0] | drawn[1]) == 100


def test_a_module_that_is_edited_and_reloaded(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    try:
        for factor in (2, 30):
            (tmp_path / "edited.py").write_text(
                f"class Rule:\n    def __call__(self, n):\n        return n * {factor}\n"
            )
            importlib.invalidate_caches()
            module = importlib.reload(importlib.import_module("edited"))
            job = Job(module.Rule(), IntegerSum())
            assert job.run([1] * 40, engine="processes") == 40 * factor
    finally:
        del sys.modules["edited"]


def test_attributes_that_are_looked_up_by_name_are_fresh_too(monkeypatch):
    def looked_up(name):
        yield getattr(settings, name) + operator.attrgetter("offset")(mappers.Scaler)

    for value in (2, 5):
        monkeypatch.setattr(settings, "FACTOR", value)
        monkeypatch.setattr(mappers.Scaler, "offset", 10 * value)
        assert Job(looked_up, IntegerSum()).run(["FACTOR"], engine="processes") == 11 * value
    with pytest.raises(EngineError, match=r"calls globals\(\)"):
        Job(lambda name: globals().get(name, 0), Count()).run(["POOLS"], engine="processes")


def test_workers_agree_on_the_hash_of_a_text(tmp_path):
    def hashed(text):
        wait_for_two_workers(tmp_path)
        return {hash(text)}

    assert len(Job(hashed, SetUnion()).run(["a"] * 9, engine="processes", workers=2)) == 1


def test_workers_take_the_callers_recursion_limit(monkeypatch):
    def depth(number):
        return number and 1 + depth(number - 1)

    monkeypatch.setattr(sys, "getrecursionlimit", lambda: 5000)
    assert Job(depth, IntegerSum()).run([3000], engine="processes") == 3000


def test_workers_collect_garbage_as_often_as_python_does():
    """A mapper's cycles may hold open files."""
    job = Job(lambda _: {gc.get_threshold()}, SetUnion())
    assert job.run(range(4), engine="processes") == {gc.get_threshold()}


def test_a_large_table_is_shipped():
    table = {number: number * 2 for number in range(50_000)}
    assert Job(lambda n: table[n], IntegerSum()).run(range(100), engine="processes") == 9900


def test_what_cannot_be_pickled_is_named():
    guard = threading.Lock()
    with pytest.raises(EngineError, match="`guard`"):
        Job(lambda n: guard.locked(), Count()).run([0], engine="processes")
    with pytest.raises(EngineError, match="a record cannot be sent"):
        Job(id, Count()).run([guard], engine="processes")


class Owner:
    pass


def test_objects_equal_only_to_themselves_are_not_silently_copied():
    owner = Owner()
    with pytest.raises(EngineError, match="Owner objects are keys"):
        Job(lambda o: (o, 1), MapUnion(Count())).run([owner] * 9, engine="processes")
    with pytest.raises(EngineError, match="never match"):
        Job(lambda o: o is owner, IntegerSum()).run([owner] * 9, engine="processes")
    assert Job(lambda o: 1, IntegerSum()).run([owner] * 9, engine="processes") == 9


def test_jobs_from_several_threads_do_not_disturb_each_other():
    def attempt(bad):
        try:
            return Job(lambda n: 1 // (n - bad), Count()).run(range(40), engine="processes")
        except JobError as error:
            return f"failed at {error.number}"

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(attempt, [-1, 5])) == [40, "failed at 5"]


def test_a_script_needs_no_main_guard_and_its_classes_stay_live(tmp_path):
    script = """
        from dataclasses import dataclass
        from redlib import Job, MapUnion, IntegerSum

        @dataclass(frozen=True)
        class Key:
            name: str
            def weight(self):
                return WEIGHT

        job = Job(lambda n: (Key("k"), Key("k").weight()), MapUnion(IntegerSum()))
        for WEIGHT in (1, 5):
            print(job.run(range(10), engine="processes"), Key("k").weight())
    """
    assert run_script(script, tmp_path) == "{Key(name='k'): 10} 1\n{Key(name='k'): 50} 5\n"


@pytest.mark.parametrize(
    ("engine", "number"),
    [("threads", signal.SIGINT), ("processes", signal.SIGINT), ("processes", signal.SIGTERM)],
)
def test_a_signal_ends_the_job_and_its_workers(engine, number, tmp_path):
    script = f"""
        import os, signal, time
        from redlib import Job, Count

        def stall(n):
            os.write(1, b"%d\\n" % os.getpid())
            time.sleep(0.2)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        Job(lambda n: stall(n) or 1, Count()).run(range(10**6), engine={engine!r}, workers=2)
    """
    with start_script(script, tmp_path) as process:
        worker = int(process.stdout.readline())
        process.send_signal(number)
        _, errors = process.communicate(timeout=60)
    assert process.returncode == -number
    assert errors.count("KeyboardInterrupt") == (number == signal.SIGINT)
    wait_until_gone(worker)


@pytest.mark.parametrize(
    "engine", ["auto", "threads", pytest.param("processes", marks=pytest.mark.slow)]
)
def test_a_thousand_jobs_leave_nothing_behind(engine):
    def run_jobs(count):
        for offset in range(count):
            job = Job(lambda n, offset=offset: ("k", n + offset), MapUnion(IntegerSum()))
            assert job.run([1, 2], engine=engine, workers=2) == {"k": 3 + 2 * offset}
        gc.collect()
        return threading.active_count(), len(os.listdir("/dev/fd"))

    threads, files = run_jobs(20)
    tracemalloc.start()
    try:
        threads_after, files_after = run_jobs(1000)
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert threads_after <= threads
    assert files_after <= files
    assert kept < 100_000
