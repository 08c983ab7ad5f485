"""Checks that a reduction keeps the laws that every engine relies on."""

from __future__ import annotations

import pickle
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from random import Random
from typing import Any

from redlib.reductions import Accumulator, Aggregation, Reduction, as_aggregation, codec
from redlib.reductions.errors import brief
from redlib.reductions.values import copied, same

__all__ = ["check_laws", "same"]

_MOST_CUTS = 64


def check_laws(
    reduction: Aggregation[Any, Any, Any] | Reduction[Any],
    values: Iterable[Any],
    *,
    tolerance: float = 1e-12,
    rounds: int = 10,
    seed: int = 0,
) -> None:
    """Raise `AssertionError`, naming the law and the values, if `reduction` breaks one on `values`.

    Give three or more varied values. `tolerance` is the relative difference allowed between floats;
    0 asks for the last digit. `rounds` is the number of random splits and shuffles.

    >>> from redlib import Combine
    >>> check_laws(Combine(max, commutative=True), [3, 1, 2])
    >>> check_laws(Combine(lambda a, b: a - b), [3, 1, 2])
    Traceback (most recent call last):
    AssertionError: Combine(<lambda>) is not associative: [3] merged with [1, 2] gives 4, not 0
    """
    given = list(values)
    if not given:
        raise ValueError("check_laws needs at least one value")
    laws = _Laws(reduction, given, tolerance)
    random = Random(seed)
    laws.check_bulk()
    laws.check_cuts(random)
    for _ in range(rounds):
        laws.check_grouping(random)
        if laws.own.commutative:
            laws.check_order(random)
    laws.check_saving()
    laws.check_isolation()


class _Laws:
    def __init__(self, reduction: Any, values: list[Any], tolerance: float) -> None:
        self.own = as_aggregation(reduction)
        self._values, self._tolerance = values, tolerance
        self._untouched = copied(values)
        self._expected = self._added(values).result(None)

    def check_bulk(self) -> None:
        law = "differs in bulk"
        self._expect(law, "reduce_all", self.own.reduce_all(self._values, None))
        accumulator = self.own.accumulator()
        accumulator.add_all(iter(self._values))
        self._expect(law, "add_all", accumulator.result(None))
        self._expect("changes its state in finish", "a second result", accumulator.result(None))

    def check_cuts(self, random: Random) -> None:
        places = range(len(self._values) + 1)
        for cut in sorted(random.sample(places, min(len(places), _MOST_CUTS))):
            before, after = self._values[:cut], self._values[cut:]
            law = "is not associative" if before and after else "does not start empty"
            result = self._added(before).merge(self._added(after)).result(None)
            self._expect(law, f"{brief(before)} merged with {brief(after)}", result)

    def check_grouping(self, random: Random) -> None:
        cuts = sorted(random.choices(range(len(self._values) + 1), k=random.randint(2, 6)))
        pieces = [self._values[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
        parts = [self._added(piece) for piece in pieces]
        while len(parts) > 1:
            at = random.randrange(len(parts) - 1)
            parts[at].merge(parts.pop(at + 1))
        self._expect("is not associative", f"merging {brief(pieces)}", parts[0].result(None))

    def check_order(self, random: Random) -> None:
        shuffled = random.sample(self._values, len(self._values))
        law = "is marked commutative but depends on order"
        self._expect(law, brief(shuffled), self._added(shuffled).result(None))
        merged = reduce(Accumulator.merge, (self._added([value]) for value in shuffled))
        self._expect(law, f"merging {brief(shuffled)}", merged.result(None))

    def check_saving(self) -> None:
        for cut in {0, len(self._values) // 2, len(self._values)}:
            form = self.own.save(self._added(self._values[:cut]).state)
            for write, read in (codec.dumps, codec.loads), (pickle.dumps, pickle.loads):
                try:
                    data = write(form)
                except (TypeError, AttributeError, pickle.PicklingError):
                    continue  # A state that cannot be written still works within one process.
                reopened = self.own.accumulator()
                reopened.state = self.own.load(read(data))
                reopened.add_all(self._values[cut:])
                how = f"reopening after {cut} values"
                self._expect("loses something in save or load", how, reopened.result(None))

    def check_isolation(self) -> None:
        second = self._added(self._values)
        earlier = second.result(None)
        first = self.own.accumulator().merge(second)
        first.add_all(self._values)
        first.merge(second)
        self._expect("changes what it merges", "the merged part", second.result(None))
        second.add_all(self._values)
        self._expect("changes a result already returned", "the earlier result", earlier)
        if not same(self._values, self._untouched):
            raise AssertionError(f"{self.own!r} changes its input to {brief(self._values)}")
        inputs = {id(part) for part in _mutable_parts(self._values)}
        if any(id(part) in inputs for part in _mutable_parts(earlier)):
            raise AssertionError(f"{self.own!r} returns part of its input, not a copy")

    def _added(self, values: Sequence[Any]) -> Accumulator[Any, Any]:
        accumulator = self.own.accumulator()
        for value in values:
            accumulator.add(value)
        return accumulator

    def _expect(self, law: str, how: str, result: Any) -> None:
        if not same(result, self._expected, self._tolerance):
            raise AssertionError(
                f"{self.own!r} {law}: {how} gives {brief(result)}, not {brief(self._expected)}"
            )


def _mutable_parts(value: Any) -> Iterator[Any]:
    if isinstance(value, list | set | dict):
        yield value
    if isinstance(value, list | tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _mutable_parts(item)
