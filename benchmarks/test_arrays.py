"""The applications over arrays, beside NumPy."""

import numpy as np
import pytest

from examples import histogram, kmeans, linear_regression, matrix_multiply, pca
from redlib import ArrayRows

BLOCK = 1 << 15
"""Rows at a time for NumPy, so that its temporaries stay in the cache."""


@pytest.fixture(params=["redlib", "numpy"])
def entrant(request):
    return request.param


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_histogram(race, rng, entrant):
    pixels = rng.integers(0, 256, (100_000_000, 3), dtype=np.uint8)

    def numpy():
        counts = np.zeros((3, 256), np.int64)
        for block in np.split(pixels, range(BLOCK, len(pixels), BLOCK)):
            counts += [np.bincount(channel, minlength=256) for channel in block.T]
        return [dict(enumerate(channel)) for channel in counts.tolist()]

    def ours():
        return histogram.job.run(ArrayRows(pixels))

    race("histogram", entrant, numpy if entrant == "numpy" else ours, rounds=3)


def test_kmeans_step(race, rng, entrant):
    points = rng.uniform(0, 1000, (5_000_000, 3))
    centres = points[:16]

    def numpy():
        blocks = np.split(points, range(BLOCK, len(points), BLOCK))
        norms = (centres**2).sum(axis=1)
        nearest = np.concatenate([(norms - 2 * b @ centres.T).argmin(axis=1) for b in blocks])
        sums = np.array([np.bincount(nearest, weights=axis) for axis in points.T])
        return (sums / np.bincount(nearest)).T.tolist()

    def ours():
        return kmeans.step(points, [*map(tuple, centres.tolist())])

    race("k-means step", entrant, numpy if entrant == "numpy" else ours, rounds=3)


@pytest.mark.parametrize("dtype", ["int8", "float64"])
def test_linear_regression(race, rng, dtype, entrant):
    shape = (50_000_000, 2)
    points = rng.integers(-128, 128, shape, np.int8) if dtype == "int8" else rng.random(shape)

    def numpy():
        sums = np.zeros(4)
        for block in np.split(points, range(BLOCK, len(points), BLOCK)):
            x, y = np.ascontiguousarray(block.T, float)
            sums += x.sum(), y.sum(), x @ x, x @ y
        x, y, xx, xy = (sums / len(points)).tolist()
        slope = (xy - x * y) / (xx - x * x)
        return slope, y - slope * x

    def ours():
        return linear_regression.fit(points)

    race(f"linear regression, {dtype}", entrant, numpy if entrant == "numpy" else ours, rounds=3)


def test_matrix_multiply(race, rng, entrant):
    left, right = rng.normal(size=(2, 600, 600))
    multiply = np.matmul if entrant == "numpy" else matrix_multiply.multiply
    race("matrix product", entrant, lambda: multiply(left, right).tolist(), rounds=3)


def test_pca(race, rng, entrant):
    observations = rng.normal(size=(2000, 500))
    covariance = (lambda x: np.cov(x.T)) if entrant == "numpy" else pca.covariance
    race("covariance", entrant, lambda: covariance(observations).tolist(), rounds=3)
