"""The shared suite on the jvm engine, and what only that engine can get wrong."""

import gc
import math
import os
import random
import signal
import weakref
from collections import Counter
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from redlib import (
    ArrayRows,
    Count,
    EngineError,
    FloatAverage,
    IntegerSum,
    Job,
    JobError,
    Lines,
    MapUnion,
    SourceError,
    Sum,
    parse,
    read_result,
)
from redlib.engines import jvm
from redlib.engines.output import spill
from redlib.jvm import javac
from redlib.jvm.runtime import java_class
from tests.engines.mappers import readings
from tests.engines.scripts import run_script, start_script
from tests.engines.suite import EngineSuite, means, save, weather_lines


class TestJvm(EngineSuite):
    engine = "jvm"
    runs_python = False


def spelled(value):
    """Tells 1 from 1.0 and 0.0 from -0.0, makes NaN equal itself, and ignores the keys' order."""
    if isinstance(value, dict):
        return sorted((repr(key), spelled(item)) for key, item in value.items())
    return [*map(spelled, value)] if isinstance(value, tuple | list) else repr(value)


def on_both(mapper, spec, records, **options):
    job = Job(mapper, parse(spec))
    return job.run(records, engine="jvm", **options), job.run(records, engine="serial")


@pytest.mark.parametrize("workers", [1, 2, 7])
@pytest.mark.parametrize("split_size", [1, 100, 5000, None])
def test_any_workers_and_split_size_give_the_exact_mean(workers, split_size, tmp_path):
    lines = weather_lines(600)
    source = Lines(save(tmp_path / "weather.txt", lines), split_size=split_size)
    job = Job(readings, MapUnion(FloatAverage()))
    assert job.run(source, engine="jvm", workers=workers) == means(lines)


@pytest.mark.parametrize("ends", [["\n"], ["\r\n"], ["\r"], ["\n", "\r\n", "\r"]])
def test_lines_of_every_length_across_blocks(ends, tmp_path):
    rng = random.Random(1)
    lengths = [rng.choice((1, 2, 9, 15, 16, 17, 33, 64, 300)) for _ in range(20_000)]
    lines = ["".join(rng.choices("aé", k=3)).ljust(length, "x") for length in lengths]
    lines[5000] = "long" * 100_000
    path = tmp_path / "lines.txt"
    path.write_bytes("".join(line + rng.choice(ends) for line in lines).encode())
    assert Job(lambda line: (line, 1), MapUnion(Count())).run(Lines(path), engine="jvm") == Counter(
        lines
    )


def keyed(record):
    key, value = record
    yield key, value


FLOATS = [0.1, -0.0, 0.0, 1e308, -1e308, 1e-300, 5e-324, 1e16, 1.0, math.inf, -math.inf, math.nan]
INTS = [0, 1, -7, 2**53 + 1, 2**62, 2**63 - 1, -(2**63), 2**63, -(10**30)]
FLOAT_PARTS = "a=FloatSum(), b=FloatAverage(), c=FloatMinimum(), d=FloatMaximum()"
ANY_PARTS = "e=Sum(), f=Average(), g=Minimum(), h=Maximum(), i=Count(), j=Variance()"
INT_PARTS = "k=LongSum(), l=LongAverage(), m=LongMinimum(), n=LongMaximum(), o=LongBitwiseXOR()"


@pytest.mark.parametrize(("numbers", "more"), [(FLOATS, ""), (INTS, INT_PARTS)])
def test_columns_hold_awkward_numbers_as_python_does(numbers, more):
    rng = random.Random(2)
    records = [(rng.randrange(1500), rng.choice(numbers)) for _ in range(4000)]
    parts = f"Together({FLOAT_PARTS}, {ANY_PARTS}, {more})"
    ours, reference = on_both(keyed, f"MapUnion({parts})", records, workers=3, split_size=300)
    assert spelled(ours) == spelled(reference)
    for size in (1, 2, 5, 4000):
        values = [value for _, value in records if abs(value) <= 1e308][:size]
        ours, reference = on_both(lambda value: value, parts, values, split_size=1000)
        assert spelled(ours) == spelled(reference)


@pytest.mark.parametrize("spoilers", [[], [1e300, 1e-300, -1e300], [1e308, 1e308], [math.nan]])
def test_floats_with_no_key_are_summed_exactly(spoilers):
    rng = random.Random(7)
    values = [rng.gauss(0, 1) * 2.0 ** rng.randint(-60, 9) for _ in range(9000)]
    values[5000:5000] = [each for spoiler in spoilers for each in [spoiler] * 1024]
    spec = "Together(a=FloatSum(), b=SkipNone(Average()))"
    ours, reference = on_both(lambda x: x, spec, ArrayRows(np.array(values), split_size=3333))
    assert spelled(ours) == spelled(reference)


@pytest.mark.parametrize("numbers", [FLOATS, [*INTS[:7], 2**53, 2**53 + 2], range(-300, 300)])
@pytest.mark.parametrize(
    "spec", ["Largest(3)", "Smallest(2, by=-1)", "SkipNone(Minimum())", "Maximum()"]
)
def test_values_that_lose_on_their_first_number_are_the_only_ones_skipped(numbers, spec):
    def ranked(record):
        key, first, name, last = record
        yield key, (first + 0, name, last + 0)

    rng = random.Random(8)
    records = [
        (rng.randrange(40), rng.choice(numbers), rng.choice("abé"), rng.choice(numbers))
        for _ in range(3000)
    ]
    ours, reference = on_both(ranked, f"MapUnion({spec})", records, split_size=1100)
    assert spelled(ours) == spelled(reference)


def test_a_large_dict_holds_its_keys_and_no_other():
    result = Job(lambda n: (str(n), n), MapUnion(Sum())).run(range(70_000), engine="jvm")
    assert result == {str(n): n for n in range(70_000)}


def test_ints_and_floats_under_one_key():
    def both(number):
        yield number % 5, number
        if number % 5 > 2:
            yield number % 5, number / 3

    ours, reference = on_both(both, f"MapUnion(Together({ANY_PARTS}))", range(100), split_size=9)
    assert spelled(ours) == spelled(reference)


def test_many_keys_of_every_form_in_nested_maps():
    def entries(n):
        name = "key " * (n % 9) + str(n % 20_011)
        yield name, n % 3, 1
        yield n * 7919 % 5003 - 50, name, n
        yield (n % 40, name, n % 2 == 0, n % 7 / 2), None, 1
        yield n % 100, n * n % 1000, 2

    spec = "MapUnion(MapUnion(IntegerSum()))"
    ours, reference = on_both(entries, spec, range(60_000), workers=3, split_size=5000)
    assert ours == reference


@pytest.mark.parametrize(
    "strangers",
    [
        [(1.0, 5), (True, 6), (9.5, 7)],
        [(2**70, 5), ("\ud800", 6), (None, 7), (frozenset([1]), 8), (77, 9)],
        [(1, Fraction(1, 3)), (Fraction(2), 5)],
        [(1, 5), (len, 6)],
    ],
)
def test_what_python_maps_merges_with_what_java_does(strangers):
    records = [(n % 4, n) for n in range(100)] + strangers
    ours, reference = on_both(keyed, "MapUnion(Sum())", records)
    assert ours == reference


def test_sets_merge_across_forms_of_member():
    def members(n):
        yield n % 7, {str(n % 50), "long member " * (n % 4)}
        yield n % 5, {n % 9 for _ in range(n % 2)}
        yield n % 3, {n % 4 / 1}
        yield 10 + n % 2, set([(n % 3, "a")] * (n % 2))

    ours, reference = on_both(members, "MapUnion(SetUnion())", [*range(900), 2**70], split_size=50)
    assert ours == reference
    assert ours[10] == set()


def test_a_record_with_very_many_values_counts_whole_or_not_at_all():
    def spread(count):
        for n in range(count):
            yield n % 10, 1
        yield 0, 1 // (count % 7)

    failures = []
    job = Job(spread, MapUnion(IntegerSum()))
    result = job.run([10, 200_000, 210_000, 20, 70], engine="jvm", on_error=failures.append)
    assert result == dict.fromkeys(range(10), 20_003)
    assert [failure.number for failure in failures] == [2, 4]


def test_when_most_records_come_back_python_takes_over(tmp_path, monkeypatch):
    lines = ["a;1.5"] * 50 + [f"b;{n}_0" for n in range(150_000)]
    source = Lines(save(tmp_path / "odd.txt", lines), split_size=20_000)
    chunks = []
    submit = jvm.LocalRun.submit
    monkeypatch.setattr(jvm, "_REPLAY_PATIENCE", 0)
    monkeypatch.setattr(jvm.LocalRun, "submit", lambda *a: chunks.append(a) or submit(*a))
    job = Job(readings, MapUnion(FloatAverage()))
    assert job.run(source, engine="jvm", workers=2) == {"a": 1.5, "b": 749_995.0}
    assert len(chunks) < 10


def test_a_mapper_that_does_not_compile_is_refused_with_its_line():
    with pytest.raises(EngineError, match=r"(?s)test_engine\.py.*os\.getpid\(\).*\^"):
        Job(lambda n: n + os.getpid(), Sum()).run([1], engine="jvm")


def test_bytes_that_are_not_utf8_are_named(tmp_path):
    path = tmp_path / "latin.txt"
    path.write_bytes(b"a;1\n" * 3000 + b"caf\xe9;2\n" + b"a;1\n")
    with pytest.raises(JobError, match=r"latin\.txt, line 3001.*encoding"):
        Job(readings, MapUnion(FloatAverage())).run(Lines(path), engine="jvm")


@pytest.mark.parametrize(("keys_in_memory", "parts"), [(10_000, 1), (100, spill.BUCKETS)])
def test_write_moves_keys_out_of_java_as_they_grow(keys_in_memory, parts, tmp_path, monkeypatch):
    monkeypatch.setattr(jvm, "_TABLE_BYTES", 100_000)
    monkeypatch.setattr(spill, "KEYS_IN_MEMORY", keys_in_memory)
    job = Job(lambda n: (n % 5000, 1), MapUnion(Count()))
    job.write(range(20_000), tmp_path / "out", engine="jvm", split_size=1000)
    assert dict(read_result(tmp_path / "out")) == dict.fromkeys(range(5000), 4)
    assert len(list(tmp_path.glob("out/part-*"))) == parts


@pytest.mark.parametrize("change", ["replace", "rewrite", "shorten", "remove"])
def test_a_file_that_changes_while_java_has_its_last_chunks(change, tmp_path, monkeypatch):
    path, other = tmp_path / "ones.txt", tmp_path / "twos.txt"
    path.write_text("1\n" * 500_000)
    other.write_text("2\n" * 500_000)
    changes = {
        "replace": lambda: other.replace(path),
        "rewrite": lambda: path.write_text("2\n" * 600_000),
        "shorten": lambda: os.truncate(path, 10),
        "remove": path.unlink,
    }
    pending, submit, wait = [changes[change]], jvm.LocalRun.submit, jvm.LocalRun.wait

    def late_wait(java, arguments):
        while pending:
            pending.pop()()
        return wait(java, submit(java, *arguments))

    # As when Java's threads are slow to get to the chunks that they were given.
    monkeypatch.setattr(jvm.LocalRun, "submit", lambda java, *arguments: arguments)
    monkeypatch.setattr(jvm.LocalRun, "wait", late_wait)
    with pytest.raises(SourceError, match=r"ones\.txt was shortened, replaced or removed"):
        Job(lambda line: int(line), Sum()).run(Lines(path), engine="jvm", split_size=600_000)


@pytest.mark.parametrize(
    "key",
    [
        "\ud83d\ude00",
        ("a", "\ud800"),
        signal.SIGINT,
        os.terminal_size((80, 24)),
        datetime(2024, 10, 27, 2, 30, fold=1),
        Decimal("Infinity"),
    ],
    ids=ascii,
)
def test_a_key_that_java_would_alter_comes_back_as_it_was(key):
    records = ["\U0001f600"] * 40 + [key]
    on_jvm, in_python = on_both(lambda key: (key, 1), "MapUnion(Sum())", records)
    assert spelled(on_jvm) == spelled(in_python)


def test_an_array_is_not_kept_alive():
    array = np.arange(100_000)
    alive = weakref.ref(array)
    assert Job(lambda n: n, Sum()).run(ArrayRows(array), engine="jvm") == 4_999_950_000
    del array
    gc.collect()
    assert alive() is None


def test_a_thousand_jobs_leave_no_threads_or_memory_behind():
    system = java_class("java.lang.Runtime").getRuntime()

    def use_after(count):
        for _ in range(count):
            assert Job(lambda n: n, Sum()).run(range(10), engine="jvm") == 45
        system.gc()
        return java_class(
            "java.lang.Thread"
        ).activeCount(), system.totalMemory() - system.freeMemory()

    threads, memory = use_after(20)
    later_threads, later_memory = use_after(1000)
    assert later_threads < threads + 5
    assert later_memory < memory + (4 << 20)


@pytest.mark.parametrize("damage", ["none", "corrupt", "unwritable"])
def test_the_class_cache(damage, tmp_path, monkeypatch):
    cache = tmp_path / "cache"
    if damage == "unwritable":
        cache.write_text("a file where the folder should be")
    monkeypatch.setenv("REDLIB_CACHE", str(cache))
    compilations = []
    run_javac = javac._run_javac
    monkeypatch.setattr(javac, "_run_javac", lambda *a: compilations.append(a) or run_javac(*a))
    for _ in range(2):
        assert Job(lambda n: n * 2, Sum()).run(range(4), engine="jvm") == 12
        for path in Path(cache).glob("classes/*") if damage == "corrupt" else []:
            path.write_bytes(path.read_bytes().replace(b"redlib", b"bilder"))
    assert len(compilations) == (1 if damage == "none" else 2)


ENDLESS = """
    import signal, sys, threading, time
    from redlib import Job, Sum

    def spin(n):
        while n:
            n = n % 7 + 1
        yield n

    job = Job(spin, Sum())
    job.run([0], engine="jvm")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, print, ["running"], {"flush": True}).start()
    try:
        job.run([1, 1], engine="jvm", split_size=1)
    except (KeyboardInterrupt, SystemExit) as error:
        from redlib.jvm.runtime import java_class

        while "redlib-worker" in str(java_class("java.lang.Thread").getAllStackTraces()):
            time.sleep(0.01)
        print(type(error).__name__, job.run([0], engine="jvm"))
"""


@pytest.mark.parametrize(
    ("number", "error"), [(signal.SIGINT, "KeyboardInterrupt"), (signal.SIGTERM, "SystemExit")]
)
def test_a_signal_stops_the_job_and_its_threads(number, error, tmp_path):
    with start_script(ENDLESS, tmp_path) as process:
        assert process.stdout.readline() == "running\n"
        process.send_signal(number)
        assert process.communicate(timeout=120) == (f"{error} 0\n", "")


def test_the_jvm_gets_along_with_threads_processes_and_forks(tmp_path):
    script = """
        import os, sys, warnings
        from concurrent.futures import ThreadPoolExecutor
        from redlib import EngineError, Job, Sum

        job = Job(lambda n: n + 1, Sum())
        with ThreadPoolExecutor(1) as pool:
            print(pool.submit(job.run, range(4), engine="jvm").result())
        print(*(job.run(range(4), engine=engine) for engine in ("processes", "jvm")), flush=True)
        warnings.simplefilter("ignore", DeprecationWarning)
        if os.fork() == 0:
            try:
                job.run(range(4), engine="jvm")
            except EngineError as error:
                print("forked" in str(error), job.run(range(4)), flush=True)
            os._exit(0)
        os.wait()
    """
    assert run_script(script, tmp_path) == "10\n10 10\nTrue 10\n"


def test_a_result_too_large_for_the_heap_is_a_clear_error(tmp_path):
    script = """
        import os
        from redlib import Count, EngineError, Job, MapUnion

        def keys(count):
            for n in range(count):
                yield n * 1000, 1

        os.environ["REDLIB_JVM_OPTIONS"] = "-Xmx64m -XX:MaxNewSize=16m"
        job = Job(keys, MapUnion(Count()))
        try:
            job.run([10**8], engine="jvm")
        except EngineError as error:
            print("-Xmx" in str(error), job.run([2], engine="jvm"))
    """
    assert run_script(script, tmp_path) == "True {0: 1, 1000: 1}\n"
