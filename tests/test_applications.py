"""The example jobs, compiled, against answers worked out another way."""

import os
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from examples import (
    histogram,
    kmeans,
    linear_regression,
    matrix_multiply,
    pca,
    top_clients,
    word_count,
    word_length,
)
from redlib import ArrayRows, Lines
from redlib.engines.base import Run


@pytest.fixture(autouse=True)
def _nothing_is_handed_back(monkeypatch):
    monkeypatch.setattr(Run, "fold", lambda run, items: [pytest.fail(repr(x)) for x in items])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def story(tmp_path):
    path = tmp_path / "story.txt"
    path.write_text("'Tis the owl's hour.\n\nThe OWL, the fox -- 2 hunters\n")
    return Lines(path)


def test_word_count(story):
    once = dict.fromkeys(["TIS", "OWL'S", "HOUR", "OWL", "FOX", "HUNTERS"], 1)
    assert word_count.job.run(story, engine="jvm") == {"THE": 3, **once}


def test_word_length(story):
    assert word_length.job.run(story, engine="jvm") == {3: 6, 4: 1, 5: 1, 7: 1}


def test_histogram(rng):
    pixels = rng.integers(0, 256, (5000, 3), dtype=np.uint8)
    expected = tuple(Counter(channel) for channel in pixels.T.tolist())
    assert histogram.job.run(ArrayRows(pixels), engine="jvm") == expected


def test_kmeans_converges_and_is_compiled_once(rng):
    points = rng.normal(size=(2000, 3))
    classes = Path(os.environ["REDLIB_CACHE"], "classes")
    before = set(classes.glob("*"))
    centres = np.array(kmeans.kmeans(points, 4, engine="jvm"))
    assert len(set(classes.glob("*")) - before) == 1
    nearest = ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
    assert centres == pytest.approx(np.array([points[nearest == i].mean(axis=0) for i in range(4)]))


def test_linear_regression(rng):
    points = rng.normal(size=(1000, 2)) @ [[1, 2], [0, 1]] + 5
    assert linear_regression.fit(points, engine="jvm") == pytest.approx(np.polyfit(*points.T, 1))


def test_matrix_multiply(rng):
    left, right = rng.normal(size=(7, 40)), rng.normal(size=(40, 9))
    assert matrix_multiply.multiply(left, right, engine="jvm") == pytest.approx(left @ right)


def test_pca(rng):
    observations = rng.normal(size=(50, 6))
    assert pca.covariance(observations, engine="jvm") == pytest.approx(np.cov(observations.T))


def test_top_clients(tmp_path):
    path = tmp_path / "access.log"
    path.write_text(
        '192.0.2.1 - - [04/Jan/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 512 "-" "curl/8"\n'
        '192.0.2.7 - - [04/Jan/2026:10:00:01 +0000] "GET /a b HTTP/1.1" 304 - "-" "curl/8"\n'
        '192.0.2.1 - - [04/Jan/2026:10:00:02 +0000] "POST /é HTTP/1.1" 201 30\n'
    )
    assert top_clients.job.run(Lines(path), engine="jvm") == {"192.0.2.1": 542}
