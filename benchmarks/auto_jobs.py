"""The jobs and inputs of `test_auto.py`. As a program, it times one as a process's first call."""

import sys
import time
import unicodedata
from functools import partial

from redlib import FloatAverage, Job, Lines, MapUnion


def cheap(line):
    station, temperature = line.split(";")
    yield station, float(temperature)


def cheap_in_python(line):
    station, temperature = line.split(";")
    yield unicodedata.normalize("NFC", station), float(temperature)


def many_keys(line):
    yield line, float(line.split(";")[1])


def many_keys_in_python(line):
    yield unicodedata.normalize("NFC", line), float(line.split(";")[1])


def costly(line):
    station, temperature = line.split(";")
    value = float(temperature)
    for _ in range(400):
        value = value * 0.5 + 1.0
    yield station, value


def costly_in_python(line):
    yield from costly(unicodedata.normalize("NFC", line))


def one_field(row):
    yield row["station"], row["temperature"]


def wide(line):
    station, temperature = line.split(";")
    others = {f"note {number}": line for number in range(10)}
    return {"station": station, "temperature": float(temperature), **others}


def runner(mapper, kind, path):
    """A function of `engine=` that runs the job. A list is read beforehand."""
    job = Job(globals()[mapper], MapUnion(FloatAverage()))
    if kind == "file":
        return partial(job.run, Lines(path))
    with open(path, encoding="utf-8") as file:
        lines = file.read().splitlines()
    if kind == "dicts":
        return partial(job.run, list(map(wide, lines[:1000])) * (len(lines) // 1000))
    if kind == "list":
        return partial(job.run, lines)
    return lambda engine: job.run((line for line in lines), engine=engine)


if __name__ == "__main__":
    run = runner(*sys.argv[2:])
    began = time.perf_counter()
    result = run(engine=sys.argv[1])
    print(time.perf_counter() - began, len(result))
