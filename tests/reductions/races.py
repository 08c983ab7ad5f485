"""Writers, readers and drains at once: `python -m tests.reductions.races RACE SIZE`.

It needs only the standard library, so any interpreter can run it, a free-threaded one included.
"""

import os
import signal
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from redlib import Count, FloatSum, IntegerSum, MapUnion, Reducible, SetUnion, Together

WRITERS = 4


def run_together(writers, watchers):
    """Call each writer once, and each watcher over and over until the writers are done."""
    done = threading.Event()

    def watch(watcher):
        while not done.wait(0.001):
            watcher()

    with ThreadPoolExecutor(len(writers) + len(watchers)) as pool:
        watching = [pool.submit(watch, watcher) for watcher in watchers]
        try:
            for future in [pool.submit(writer) for writer in writers]:
                future.result()
        finally:
            done.set()
        for future in watching:
            future.result()


def drains(size):
    """Every add lands in exactly one drain, whole."""
    reduction = MapUnion(Together(count=Count(), total=FloatSum()))
    shared, drained, each = Reducible(reduction), [], size // WRITERS

    def write():
        for number in range(each):
            shared.add(number % 7, float(number) if number % 3 else number)

    def drain():
        drained.append(shared.drain_accumulator())

    run_together([write] * WRITERS, [drain, drain, shared.reduce])
    assert len(drained) > 1
    whole = shared.drain_accumulator()
    for part in drained:
        whole.merge(part)
    numbers = [range(key, each, 7) for key in range(7)]
    assert whole.result() == {
        key: {"count": WRITERS * len(under), "total": WRITERS * sum(under)}
        for key, under in enumerate(numbers)
    }


def sets(size):
    """The same for values that are added under the lock."""
    shared, drained, each = Reducible(MapUnion(SetUnion())), [], size // 10 // WRITERS

    def writer(first):
        return lambda: shared.add_all((at % 5, {at}) for at in range(first, first + each))

    writers = [writer(number * each) for number in range(WRITERS)]
    run_together(writers, [lambda: drained.append(shared.drain()), shared.reduce])
    found = [at for part in [*drained, shared.drain()] for group in part.values() for at in group]
    assert sorted(found) == list(range(each * WRITERS))


def short_threads(size):
    """A reader never sees the total fall while threads come and go."""
    total, seen, threads = Reducible(IntegerSum()), [], min(size // 100, 10_000)

    def start_threads():
        for _ in range(threads // 2):
            thread = threading.Thread(target=total.add, args=[1])
            thread.start()
            thread.join()

    run_together([start_threads] * 2, [lambda: seen.append(total.reduce())])
    assert seen == sorted(seen)
    assert total.reduce() == threads


def variables(size):
    """Readers are safe while variables are set and changed in place."""
    total, index, each = Reducible(IntegerSum()), Reducible(MapUnion(SetUnion())), size // 400

    def write():
        for number in range(each):
            total.set(total.get() + 1)
            index.get().setdefault(number % 50, set()).add(number)

    run_together([write] * WRITERS, [total.reduce, index.reduce])
    assert total.reduce() == each * WRITERS
    assert index.reduce() == {key: set(range(key, each, 50)) for key in range(50)}


def forks(size):
    """A child starts empty and does not wait for a lock that a lost thread held."""
    shared = Reducible(MapUnion(SetUnion()))
    add = shared.add

    def fork():
        for _ in range(10):
            add("parent", {1})
            if (child := os.fork()) == 0:
                signal.alarm(30)
                add("child", {1})
                os._exit(shared.reduce() != {"child": {1}})
            assert os.waitpid(child, 0)[1] == 0

    warnings.simplefilter("ignore", DeprecationWarning)
    run_together([fork], [lambda: shared.add_all([("other", {1})] * 500), shared.reduce])
    assert "child" not in shared.reduce()


def interrupts(size):
    """Ctrl-C loses none of the values whose `add` had returned."""
    totals, added, stops = Reducible(MapUnion(FloatSum())), 0, size // 4000
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    for _ in range(stops):
        with suppress(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.002)
            while True:
                totals.add("k", 1.0)
                added += 1
    assert added <= totals.reduce()["k"] <= added + stops


RACES = {
    race.__name__: race for race in (drains, sets, short_threads, variables, forks, interrupts)
}

if __name__ == "__main__":
    sys.setswitchinterval(1e-5)
    RACES[sys.argv[1]](int(sys.argv[2]))
