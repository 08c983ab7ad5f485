import marshal
from collections import deque
from decimal import Decimal
from itertools import count
from pathlib import Path

import pytest

from redlib.sources import Items, as_source
from redlib.sources.base import Batch
from tests.sources.reading import events, records


@pytest.mark.parametrize("kind", [list, tuple, iter, deque, dict.fromkeys, lambda same: same])
@pytest.mark.parametrize("size", [None, 1, 7])
def test_items_keep_their_order_and_lose_nothing_to_examples(kind, size):
    source = as_source(kind(range(100)))
    assert source.examples()[:2] == source.examples()[:2] == [0, 1]
    assert events(source, size) == list(enumerate(range(100)))


def test_an_endless_iterator_is_drawn_from_a_split_at_a_time():
    numbers = count()
    splits = as_source(numbers).splits(100)
    sizes = [next(splits).size for _ in range(200)]
    assert (sizes[0], max(sizes)) == (1, 100)
    assert next(numbers) == sum(sizes)


def test_large_items_make_short_splits():
    source = Items(((at, bytes(1 << 20)) for at in range(50)), split_size=1000)
    assert max(split.size for split in source.splits()) < 10


@pytest.mark.parametrize("mistake", ["weather.txt", Path("weather.txt")])
def test_a_path_is_not_read_letter_by_letter(mistake):
    with pytest.raises(TypeError, match="Lines"):
        as_source(mistake)


def test_a_data_frame_is_not_taken_for_its_column_names():
    class DataFrame(dict):
        pass

    with pytest.raises(TypeError, match="itertuples"):
        as_source(DataFrame(city=["Ely"]))


def test_what_is_not_iterable_is_refused():
    with pytest.raises(TypeError, match="not int"):
        as_source(3)


def test_the_iterators_own_error_is_not_swallowed():
    with pytest.raises(ZeroDivisionError):
        records(1 / number for number in (1, 0))


def test_plain_values_go_to_java_and_others_stay_in_python():
    plain, other = (next(split.chunks("int")) for split in as_source([1, 2, Decimal(3)]).splits(2))
    assert marshal.loads(plain.data) == [1, 2]
    (again,) = plain.replay(1, b"")
    assert (again.records, str(again.place(0))) == ([2], "index 1")
    assert isinstance(other, Batch)
