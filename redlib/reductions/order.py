"""One order for all ordered values. Python's own leaves NaN out, so its answers vary by split."""

from __future__ import annotations

from collections.abc import Set
from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from typing import Any

from redlib.reductions.errors import WrongKindError, brief, wrong_kind
from redlib.reductions.values import copied, is_nan, plain

ORDERED_TYPES = frozenset({int, float, str, bytes, date})
"""Immutable types within which `<` never raises."""

_SCALARS = ORDERED_TYPES | {bool, Decimal, datetime}


def ordered(reduction: object, value: Any) -> Any:
    """A copy of `value`, if it is of a kind that has an order."""
    if type(value) in _SCALARS:
        return value
    if not isinstance(value, (tuple, list)) and not is_nan(value):
        try:
            # Sets have `<`, but it does not order them.
            usable = not isinstance(value, Set) and not plain(value) < plain(value)
        except (TypeError, ValueError):
            usable = False
        if not usable:
            raise wrong_kind(reduction, "ordered values", value)
    return copied(value)


def compare(reduction: object, first: Any, second: Any) -> int:
    """-1, 0 or 1 as `first` is below, equal to or above `second`. NaN is above every number."""
    try:
        return _compare(first, second)
    except TypeError:
        raise WrongKindError(
            f"{reduction!r} cannot order {brief(first)} ({type(first).__name__}) "
            f"against {brief(second)} ({type(second).__name__})"
        ) from None


def _compare(first: Any, second: Any) -> int:
    try:
        if first < second:
            return -1
        if second < first:
            return 1
        if first == second:
            return 0
    except InvalidOperation:  # How a Decimal answers NaN.
        pass
    if isinstance(first, tuple | list):
        for ours, theirs in zip(first, second, strict=False):
            if ours != theirs and (order := _compare(ours, theirs)):
                return order
        return _compare(len(first), len(second))
    if is_nan(first) or is_nan(second):
        return is_nan(first) - is_nan(second)
    raise TypeError
