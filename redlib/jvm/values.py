"""Which of Python's values can go to Java and back."""

import re
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from types import NoneType
from typing import Any

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_ALWAYS = frozenset({NoneType, bool, int, float, bytes, date})
_WIDEST_OFFSET = timedelta(hours=18)
_LARGEST_EXPONENT = 2**31 - 1


def returns_unchanged(value: Any) -> bool:
    """Whether Java would give a value back as it is.

    It would not keep an enum, a named tuple or a named time zone, and its UTF-16 would join two
    lone surrogates into one character.
    """
    kind = type(value)
    if kind is str:
        return value.isascii() or not _SURROGATE.search(value)
    if kind is dict:
        return returns_unchanged(list(value)) and returns_unchanged(list(value.values()))
    if kind in (list, tuple, set, frozenset):
        kinds = set(map(type, value))
        if kinds == {str}:
            return returns_unchanged("".join(value))
        return kinds <= _ALWAYS or all(map(returns_unchanged, value))
    if kind is datetime:
        return not value.fold and (value.tzinfo is None or _is_javas_offset(value.tzinfo))
    if kind is Decimal:
        return bool(value.is_finite() and abs(value.as_tuple().exponent) <= _LARGEST_EXPONENT)
    return kind in _ALWAYS


def _is_javas_offset(zone: object) -> bool:
    if type(zone) is not timezone:
        return False
    offset = zone.utcoffset(None)
    return abs(offset) <= _WIDEST_OFFSET and not offset.microseconds
