"""Results as plain text and JSON for other programs: sets are sorted arrays, and keys are strings.

The functions that take many values are quick where those are all of one plain type.
"""

from __future__ import annotations

import json
import math
from collections import OrderedDict
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from itertools import chain
from numbers import Real
from typing import Any

from redlib.cli.messages import UNPRINTABLE, CommandError

_quoted = json.JSONEncoder(ensure_ascii=False).encode


def to_json(value: Any) -> str:
    """Strict JSON, in which NaN and the infinities can only be strings.

    >>> print(to_json({(1, "a"): {3, 2}, None: Decimal("0.10"), "x": float("inf")}))
    {"null": 0.10, "x": "Infinity", "[1, \\"a\\"]": [2, 3]}
    """
    return _escaped(_json(value))


def _escaped(text: str) -> str:
    if text.isprintable():
        return text
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _json(value: Any) -> str:
    if value is None or isinstance(value, str | bool):
        return _quoted(value)
    if isinstance(value, int | float | Decimal):
        text = as_text(value)
        return text if text[-1].isdigit() else _quoted(text)
    if isinstance(value, set | frozenset):
        value = in_order(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(plain_numbers(value) or map(_json, value))}]"
    if isinstance(value, Mapping):
        return _object(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars.
        return _json(value.tolist())
    return _quoted(as_text(value))


def _object(entries: Mapping[Any, Any]) -> str:
    # An OrderedDict is in an order that means something.
    keys = list(entries) if isinstance(entries, OrderedDict) else in_order(entries)
    names, values = as_texts(keys), [entries[key] for key in keys]
    if names is not keys and len(set(names)) < len(names):
        raise CommandError('two keys have the same text, as 1 and "1" do, so JSON would lose one')
    quoted = map(json.encoder.encode_basestring, names)
    members = zip(quoted, plain_numbers(values) or map(_json, values), strict=True)
    return f"{{{', '.join(map(': '.join, members))}}}"


def as_text(value: Any) -> str:
    """A value as a cell or a key: text as it is, and the rest as JSON spells it."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return float.__repr__(value)
    if value is None or isinstance(value, bool | float):
        return _quoted(value)
    if isinstance(value, int):
        return str(value if value.bit_length() < 2000 else Decimal(value))  # Past str's limit.
    if isinstance(value, list | tuple | set | frozenset | Mapping):
        return to_json(value)
    if isinstance(value, bytes):
        return repr(value)
    return value.isoformat() if isinstance(value, date) else str(value)


def as_texts(values: list[Any]) -> list[str]:
    """`as_text` of each. Strings come back in the same list."""
    if types_of(values) == {str}:
        return values
    return plain_numbers(values) or list(map(as_text, values))


def plain_numbers(values: Collection[Any]) -> list[str] | None:
    """The text of each, if they are all ints and finite floats."""
    if types_of(values) <= {int, float}:
        with suppress(OverflowError):
            if all(map(math.isfinite, values)):
                return list(map(repr, values))
    return None


def types_of(values: Collection[Any]) -> set[type]:
    return set(map(type, values))


def in_order(values: Collection[Any]) -> list[Any]:
    """Sorted by `sort_key`."""
    types = types_of(values)
    if types == {tuple}:
        types = set(map(type, chain.from_iterable(values)))
    if types <= {str, int}:
        with suppress(TypeError):
            return sorted(values)
    return sorted(values, key=sort_key)


def sort_key(value: Any) -> tuple[Any, ...]:
    """Puts values of any types in one order: numbers, then text, then tuples, then the rest."""
    if isinstance(value, str):
        return (1, value)
    if isinstance(value, tuple):
        return (2, tuple(map(sort_key, value)))
    if isinstance(value, int | float | Decimal | Real) and value == value:
        return (0, value)
    return (3, as_text(value)) if value is not None else (0, -math.inf)
