"""Checks that the reduction takes what is yielded, by trying it on samples of each type.

Columns fold values after their record has gone, so nothing that they would reject may be yielded.
"""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from itertools import combinations
from typing import Any

from redlib.compiler.errors import CompileError
from redlib.compiler.ir.nodes import Call, Emit, Expr
from redlib.compiler.ir.types import (
    Optional,
    Sequence,
    Table,
    Tuple,
    Type,
    kind,
    parts,
    without_none,
)
from redlib.reductions import BuiltIn

Reduction = BuiltIn[Any, Any, Any]
_SAMPLES: dict[str, list[Any]] = {
    "int": [1],
    "float": [1.5],
    "number": [1, 1.5],
    "bool": [True],
    "text": ["a"],
    "decimal": [Decimal("1.5")],
    "date": [date(2000, 1, 1)],
    "datetime": [datetime(2000, 1, 1)],
    "none": [None],
    "nothing": [],
}


def check_emits(emits: list[Emit], reduction: Reduction) -> None:
    """Check each yield by itself, and against each other that could meet it under a key."""
    seen: list[Any] = []
    for type, emit in {emit.value.type: emit for emit in emits}.items():
        seen += samples(type)
        if reason := rejection(reduction, seen):
            raise CompileError(f"the reduction does not take this: {reason}", emit.location)
    keys = {place_and_type: emit for emit in emits for place_and_type in _keys(emit.value, ())}
    for ((place, type), _), ((other_place, other), emit) in combinations(keys.items(), 2):
        if place == other_place and _confusable(type, other):
            raise CompileError(
                "ints, floats and bools cannot share a place in compiled keys; convert them to one",
                emit.location,
            )


def _keys(value: Expr, place: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Type]]:
    if isinstance(value, Call):
        if value.op == "pair":
            yield place, value.args[0].type
        for at, part in enumerate(value.args):
            yield from _keys(part, (*place, at))


def _confusable(first: Type, second: Type) -> bool:
    """Whether keys of two types could be equal in Python, and not in the kernel."""
    first, second = without_none(first), without_none(second)
    if kind(first) == kind(second) == "tuple":
        if isinstance(first, Tuple) and isinstance(second, Tuple):
            alike = len(first.items) == len(second.items)
            return alike and any(map(_confusable, first.items, second.items))
        return any(_confusable(a, b) for a in parts(first) for b in parts(second))
    return len({kind(first), kind(second)} & {"int", "float", "bool"}) == 2


def rejection(reduction: Reduction, values: list[Any]) -> str | None:
    """Why a reduction rejects some values, if it does."""
    try:
        reduction.accumulator().add_all(values * 2)
    except (TypeError, ValueError, IndexError) as error:
        return str(error)
    return None


def samples(type: Type) -> list[Any]:
    """Values that show each way in which one of a type could be unfit."""
    if isinstance(type, Optional):
        return [*samples(type.item), None]
    inner = [samples(part) for part in parts(type)]
    if isinstance(type, Tuple):
        if not all(inner):
            return []
        usual = [each[0] for each in inner]
        others = ((at, s) for at, each in enumerate(inner) for s in each[1:])
        return [tuple(usual), *((*usual[:at], s, *usual[at + 1 :]) for at, s in others)]
    if isinstance(type, Sequence):
        make = list if type.kind == "list" else tuple
        return [*(make([sample]) for sample in inner[0]), make()]
    if isinstance(type, Table):
        if type.value is None:
            return [set(inner[0])]
        return [{key: value} for key in inner[0][:1] for value in inner[1]] or [{}]
    return _SAMPLES[kind(type)]
