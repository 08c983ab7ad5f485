"""A matrix product, a row to a record. Each key is emitted once."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from redlib import FloatSum, Job, MapUnion


def multiply(left: np.ndarray, right: np.ndarray, **options: Any) -> np.ndarray:
    rows, columns = left.tolist(), right.T.tolist()

    def cells(i: int) -> Iterator[tuple[int, int, float]]:
        for j, column in enumerate(columns):
            yield i, j, sum(a * b for a, b in zip(rows[i], column, strict=True))

    product = Job(cells, MapUnion(MapUnion(FloatSum()))).run(range(len(rows)), **options)
    return np.array([[product[i][j] for j in range(len(columns))] for i in range(len(rows))])


if __name__ == "__main__":
    first, second = np.random.default_rng(0).normal(size=(2, 400, 400))
    print("Largest difference from NumPy:", abs(multiply(first, second) - first @ second).max())
