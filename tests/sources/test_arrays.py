import pickle

import numpy
import pytest

from redlib.sources import ArrayRows
from tests.sources.reading import events, records


def test_items_are_python_numbers_and_rows_are_tuples():
    assert events(ArrayRows(numpy.arange(5, dtype="u1")), 2) == list(enumerate(range(5)))
    rows = records(ArrayRows(numpy.arange(6.0).reshape(2, 3).T), 2)
    assert rows == [(0, 3), (1, 4), (2, 5)]
    assert {type(item) for row in rows for item in row} == {float}


def test_a_masked_item_is_none():
    assert records(ArrayRows(numpy.ma.array([1, 2], mask=[False, True]))) == [1, None]


def test_chunks_share_the_arrays_memory_and_splits_pickle_only_their_rows():
    array = numpy.zeros((10_000, 2))
    *_, split = ArrayRows(array).splits(10)
    (chunk,) = split.chunks("float")
    assert numpy.shares_memory(numpy.asarray(chunk.data), array[-10:])
    assert len(pickle.dumps(split)) < 1000


def test_other_shapes_and_dates_are_refused():
    with pytest.raises(ValueError, match="reshape"):
        ArrayRows(numpy.zeros((2, 2, 3)))
    with pytest.raises(TypeError, match="datetime64"):
        ArrayRows(numpy.array(["2024-01-01"], "M8[ns]"))
