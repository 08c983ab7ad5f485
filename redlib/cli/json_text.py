"""Results as plain JSON for other programs: sets are sorted arrays, and keys are strings."""

from __future__ import annotations

import json
from collections import OrderedDict
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from numbers import Real
from typing import Any

from redlib.cli.messages import UNPRINTABLE, CommandError

_quoted = json.JSONEncoder(ensure_ascii=False).encode


def to_json(value: Any) -> str:
    """Strict JSON, in which NaN and the infinities can only be strings.

    >>> print(to_json({(1, "a"): {3, 2}, None: Decimal("0.10"), "x": float("inf")}))
    {"null": 0.10, "x": "Infinity", "[1, \\"a\\"]": [2, 3]}
    """
    if value is None or isinstance(value, bool):
        return _quoted(value)
    if isinstance(value, int | float | Decimal):
        text = as_text(value)
        return text if text[-1].isdigit() else _quoted(text)
    if isinstance(value, Mapping):
        # An OrderedDict is in an order that means something.
        keys = value if isinstance(value, OrderedDict) else sorted(value, key=sort_key)
        members = {to_json(as_text(key)): to_json(value[key]) for key in keys}
        if len(members) < len(value):
            raise CommandError(
                'two keys have the same text, as 1 and "1" do, so JSON would lose one'
            )
        return "{" + ", ".join(f"{key}: {item}" for key, item in members.items()) + "}"
    if isinstance(value, set | frozenset):
        value = sorted(value, key=sort_key)
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(to_json, value)) + "]"
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars.
        return to_json(value.tolist())
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", _quoted(as_text(value)))


def as_text(value: Any) -> str:
    """A value as a cell or a key: text as it is, and the rest as JSON spells it."""
    if isinstance(value, str):
        return value
    if value is None or isinstance(value, bool | float):
        return _quoted(value)
    if isinstance(value, int):
        return str(value if value.bit_length() < 2000 else Decimal(value))  # Past str's limit.
    if isinstance(value, Mapping | list | tuple | set | frozenset):
        return to_json(value)
    if isinstance(value, bytes):
        return repr(value)
    return value.isoformat() if isinstance(value, date) else str(value)


def sort_key(value: Any) -> tuple[Any, ...]:
    """Puts values of any types in one order: numbers, then text, then tuples, then the rest."""
    if isinstance(value, str):
        return (1, value)
    if isinstance(value, int | float | Decimal | Real) and value == value:
        return (0, value)
    if isinstance(value, tuple):
        return (2, tuple(map(sort_key, value)))
    return (3, as_text(value)) if value is not None else (0, float("-inf"))
