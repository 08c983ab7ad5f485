"""The least-squares line through points, from four means."""

from typing import Any

import numpy as np

from redlib import ArrayRows, Average, Each, Job


def moments(point: tuple[float, float]) -> tuple[float, float, float, float]:
    x, y = point
    return x, y, x * x, x * y


job = Job(moments, Each(Average(), Average(), Average(), Average()))


def fit(points: np.ndarray, **options: Any) -> tuple[float, float]:
    """The slope and the intercept."""
    x, y, xx, xy = job.run(ArrayRows(points), **options)
    slope = (xy - x * y) / (xx - x * x)
    return slope, y - slope * x


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    xs = rng.uniform(0, 10, 5_000_000)
    print("y = {:.3f} x + {:.3f}".format(*fit(np.c_[xs, 3 * xs + 2 + rng.normal(size=len(xs))])))
