"""K-means clustering. The centres reach the mapper as data, so it is compiled only once."""

import math
from typing import Any

import numpy as np

from redlib import ArrayRows, Each, FloatAverage, Job, MapUnion

Point = tuple[float, ...]


def step(points: np.ndarray, centres: list[Point], **options: Any) -> list[Point]:
    """Move each centre to the mean of the points that are nearest to it."""

    def nearest(point: Point) -> tuple[int, Point]:
        best, least = 0, math.inf
        for index, centre in enumerate(centres):
            distance = sum((a - b) * (a - b) for a, b in zip(point, centre, strict=True))
            if distance < least:
                best, least = index, distance
        return best, point

    mean = Each(*[FloatAverage()] * points.shape[1])
    means = Job(nearest, MapUnion(mean)).run(ArrayRows(points), **options)
    return [means.get(index, centre) for index, centre in enumerate(centres)]


def kmeans(points: np.ndarray, k: int, **options: Any) -> list[Point]:
    """Means are exact, so the centres come to rest and no tolerance is needed."""
    centres = [tuple(point) for point in points[:k].tolist()]
    while (moved := step(points, centres, **options)) != centres:
        centres = moved
    return centres


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    clusters = np.tile([(0, 0), (8, 1), (3, 9)], (300_000, 1))
    for x, y in kmeans(clusters + rng.normal(size=clusters.shape), k=3):
        print(f"({x:.2f}, {y:.2f})")
