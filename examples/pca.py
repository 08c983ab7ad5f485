"""The means and covariances behind principal component analysis. Each key is emitted once."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from redlib import FloatSum, Job, MapUnion


def covariance(observations: np.ndarray, **options: Any) -> np.ndarray:
    """The sample covariance of each pair of columns."""
    columns = observations.T.tolist()
    count, width = observations.shape

    def mean(i: int) -> tuple[int, float]:
        return i, sum(columns[i]) / count

    means = Job(mean, MapUnion(FloatSum())).run(range(width), **options)

    def covariances(i: int) -> Iterator[tuple[tuple[int, int], float]]:
        for j in range(i, width):
            mean_i, mean_j = means[i], means[j]
            pairs = zip(columns[i], columns[j], strict=True)
            yield (i, j), sum((a - mean_i) * (b - mean_j) for a, b in pairs) / (count - 1)

    upper = Job(covariances, MapUnion(FloatSum())).run(range(width), **options)
    return np.array([[upper[min(i, j), max(i, j)] for j in range(width)] for i in range(width)])


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    data = rng.normal(size=(5000, 3)) @ rng.normal(size=(3, 100)) + rng.normal(size=(5000, 100))
    variances = np.linalg.eigvalsh(covariance(data))[::-1]
    print("Share of the variance in the first components:", (variances / variances.sum())[:5])
