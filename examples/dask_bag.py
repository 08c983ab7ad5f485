"""The mean temperature at each station, with Dask, in two ways: `python dask_bag.py FILE...`."""

import sys
from collections.abc import Iterable
from functools import partial, reduce
from typing import Any

import dask.bag
from distributed import Client

from redlib import Accumulator, Aggregation, FloatAverage, Job, Lines, MapUnion

MEANS = MapUnion(FloatAverage())


def reading(line: str) -> tuple[str, float]:
    station, temperature = line.split(";")
    return station, float(temperature)


def reduce_bag(bag: dask.bag.Bag, reduction: Aggregation) -> Any:
    """Each partition becomes an accumulator, and Dask merges those in a tree, in order."""
    merged = bag.reduction(partial(accumulate, reduction), partial(merge, reduction))
    return merged.compute().result()


def accumulate(reduction: Aggregation, values: Iterable[Any]) -> Accumulator:
    accumulator = reduction.accumulator()
    accumulator.add_all(values)
    return accumulator


def merge(reduction: Aggregation, parts: Iterable[Accumulator]) -> Accumulator:
    # Into a new one, since Dask may give a task's inputs to another task too.
    return reduce(Accumulator.merge, parts, reduction.accumulator())


def run_job(client: Client, paths: list[str]) -> dict[str, float]:
    """A client's executor is an engine. `workers` tells the job how many there are to keep busy."""
    workers = sum(client.nthreads().values())
    return Job(reading, MEANS).run(Lines(paths), engine=client.get_executor(), workers=workers)


if __name__ == "__main__":
    with Client(n_workers=2, host="127.0.0.1", dashboard_address="127.0.0.1:0") as client:
        means = reduce_bag(dask.bag.read_text(sys.argv[1:]).map(reading), MEANS)
        assert means == run_job(client, sys.argv[1:])
    for station, mean in sorted(means.items()):
        print(station, mean)
