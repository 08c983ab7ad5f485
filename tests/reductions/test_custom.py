"""Users' own reductions, and what check_laws says of faulty ones."""

import operator
import pickle

import pytest

from redlib import (
    Aggregation,
    Combine,
    Each,
    EmptyError,
    IntegerSum,
    MapUnion,
    Reducible,
    SkipNone,
    Together,
)
from redlib.testing import check_laws


class Extend:
    def reduce(self, first, second):
        first.extend(second)
        return first


class Gather(Aggregation):
    """As careless as it may be: it keeps its values, shares states and returns its state."""

    def start(self):
        return []

    def add(self, state, value):
        state.append(value)
        return state

    def merge(self, first, second):
        return first + second if first else second

    def finish(self, state):
        return state


class Midrange(Aggregation):
    commutative = True

    def start(self):
        return ()

    def add(self, state, value):
        return self.merge(state, (value,))

    def merge(self, first, second):
        return (min(both), max(both)) if (both := first + second) else ()

    def finish(self, state):
        return sum(state) / len(state)


@pytest.mark.parametrize(
    ("reduction", "expected"),
    [(Extend(), [1, 2, 3]), (Combine(operator.iadd), [1, 2, 3]), (Gather(), [[1], [2], [3]])],
)
def test_nested_anywhere_and_never_aliased(reduction, expected):
    values = [[1], [2], [3]]
    nested = MapUnion(Each(SkipNone(Together(own=reduction))))
    keyed = [("k", (value,)) for value in values]
    assert nested.reduce_all(keyed) == {"k": ({"own": expected},)}
    check_laws(reduction, values)
    check_laws(nested, keyed)
    assert values == [[1], [2], [3]]
    assert not nested.commutative
    assert not nested.portable
    twin = pickle.loads(pickle.dumps(nested))
    assert (twin, hash(twin), repr(twin)) == (nested, hash(nested), repr(nested))


def test_the_state_is_not_copied_at_each_step():
    states = []

    def extend(first, second):
        states.append(first)
        first.extend(second)
        return first

    MapUnion(Combine(extend)).reduce_all(("k", [number]) for number in range(5))
    assert len(set(map(id, states))) == 1


def test_an_error_of_the_users_own_is_raised_once():
    calls = []

    def fail(first, second):
        calls.append(second)
        raise KeyError("ours")

    with pytest.raises(KeyError, match="ours"):
        MapUnion(Combine(fail)).reduce_all([("k", 1), ("k", 2)])
    assert calls == [2]


def test_an_aggregation_chains():
    midrange = Midrange()
    assert midrange.reduce(midrange.reduce(0, 10), 2) == 5
    assert midrange.reduce_all([], default=None) is None
    with pytest.raises(EmptyError, match="Midrange"):
        midrange.reduce_all([])
    check_laws(midrange, [3, 1, 8])


def test_a_subclass_of_a_built_in_sees_every_value():
    class Absolute(IntegerSum):
        def add(self, state, value):
            return super().add(state, abs(value))

    assert Absolute().reduce_all([-1, -2, -3]) == 6
    assert MapUnion(Absolute()).reduce_all([("k", -1)] * 3) == {"k": 3}
    assert not MapUnion(Absolute()).portable


def test_reducible_refuses_only_what_says_that_order_matters():
    class Ordered(Extend):
        commutative = False

    for reduction in Extend(), Gather(), Combine(max):
        assert Reducible(MapUnion(reduction)).reduce() == {}
    for reduction in Ordered(), Combine(max, commutative=False):
        with pytest.raises(ValueError, match="any_order"):
            Reducible(MapUnion(reduction))


@pytest.mark.parametrize(
    ("given", "hint"), [(IntegerSum, r"write IntegerSum\(\)"), (max, "Combine"), (3, "not 3")]
)
def test_what_is_not_a_reduction(given, hint):
    with pytest.raises(TypeError, match=hint):
        MapUnion(given)


class StartsAtOne(Midrange):
    def start(self):
        return (1,)

    def merge(self, first, second):
        return (sum(first + second),)


class SavesTooLittle(Midrange):
    def save(self, state):
        return state[:1]


@pytest.mark.parametrize(
    ("reduction", "complaint"),
    [
        (Combine(lambda a, b: (a + b) / 2), "not associative"),
        (Combine(lambda a, b: b, commutative=True), "depends on order"),
        (StartsAtOne(), "does not start empty"),
        (SavesTooLittle(), "save or load"),
    ],
)
def test_check_laws_names_the_broken_law(reduction, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_laws(reduction, [3, 1, 8, 2])
