"""`make demo`: the mean temperature of 413 stations, from 50 million lines."""

import time

from benchmarks import data
from redlib import FloatAverage, Job, Lines, MapUnion


def readings(line: str):
    station, temperature = line.split(";")
    yield station, float(temperature)


def main() -> None:
    print("Making the data, unless it is there already ...")
    path = data.weather()
    job = Job(readings, MapUnion(FloatAverage()))
    print(f"{path}: {path.stat().st_size / 1e6:.0f} MB\n\n{job.explain(Lines(path))}\n")
    for run in ("First run, with the JVM's start", "Second run", "Third run"):
        began = time.perf_counter()
        means = job.run(Lines(path))
        print(f"{run}: {time.perf_counter() - began:.2f} s")
    print()
    for station in sorted(means)[:5]:
        print(f"{station:24}{means[station]!r}")
    print(f"... and {len(means) - 5} more stations")


if __name__ == "__main__":
    main()
