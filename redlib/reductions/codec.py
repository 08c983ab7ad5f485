"""Plain values as bytes: the subset of CBOR that Python and Java both read."""

from __future__ import annotations

import io
from collections.abc import Callable, Collection, Mapping
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from typing import Any

import cbor2
from cbor2 import CBORTag

from redlib.reductions.errors import brief, expect
from redlib.reductions.totals import EXACT
from redlib.reductions.values import plain

MAX_DEPTH = 400

_DECIMAL = 4
_FRACTION = 30
_SET = 258
_DATE = 1004
_TUPLE = 51000
_DATETIME = 51001
_SURROGATE_TEXT = 51002
_LEFT_TO_CBOR2 = frozenset({2, 3, _SET, _DATE})

_SCALARS = frozenset({type(None), bool, int, float, str, bytes})


def dumps(value: Any) -> bytes:
    """Encode a plain value. Raises `TypeError` for any other.

    >>> loads(dumps({("a", 1): [(2.5, None), {3}]}))
    {('a', 1): [(2.5, None), {3}]}
    """
    tagged = _tagged(value, MAX_DEPTH)
    try:
        return cbor2.dumps(tagged)
    except UnicodeEncodeError:  # A hook on every string is too slow to install until it is needed.
        return cbor2.dumps(tagged, encoders={str: _encode_text})


def loads(data: bytes) -> Any:
    """Decode what `dumps` or Java's `Cbor.encode` wrote. Raises `ValueError` for anything else."""
    stream = io.BytesIO(data)
    decoder = cbor2.CBORDecoder(
        stream, semantic_decoders=_DECODERS, max_depth=MAX_DEPTH, allow_indefinite=False
    )
    try:
        value = decoder.decode()
    except cbor2.CBORDecodeEOF:
        raise ValueError("the data is truncated") from None
    except cbor2.CBORDecodeError as error:
        cause = f": {error.__cause__}" if error.__cause__ else ""
        raise ValueError(f"the data cannot be decoded: {error}{cause}") from None
    if stream.read(1):
        raise ValueError("the data has trailing bytes")
    return value


def _tagged(value: Any, room: int) -> Any:
    """`value` in terms of scalars, arrays, maps and tags, within `room` levels of them."""
    kind = type(value)
    if kind in _SCALARS:
        return value
    if room < 2:
        raise ValueError(f"cannot save values nested more than {MAX_DEPTH} deep")
    if isinstance(value, list):
        return _items(value, room - 1)
    if isinstance(value, tuple):
        return CBORTag(_TUPLE, _items(value, room - 2))
    if isinstance(value, set | frozenset):
        return CBORTag(_SET, _items(value, room - 2))
    if isinstance(value, Mapping):
        keys, items = _items(value.keys(), room - 1), _items(value.values(), room - 1)
        return dict(zip(keys, items, strict=True))
    return _tagged_scalar(plain(value))


def _items(items: Collection[Any], room: int) -> tuple[Any, ...]:
    if _SCALARS.issuperset(map(type, items)):
        return tuple(items)
    tagged = []
    for item in items:  # A comprehension would spend another frame on each level.
        tagged.append(_tagged(item, room))
    return tuple(tagged)


def _tagged_scalar(value: Any) -> Any:
    if isinstance(value, bool):
        return value
    if isinstance(value, int):
        return int.__int__(value)
    if isinstance(value, float):
        return float.__float__(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bytes | bytearray):
        return bytes(value)
    if isinstance(value, Decimal):
        exponent = value.as_tuple().exponent
        if not isinstance(exponent, int):
            return float("nan" if value.is_nan() else value)
        return CBORTag(_DECIMAL, (exponent, int(value.scaleb(-exponent, EXACT))))
    if isinstance(value, Fraction):
        return CBORTag(_FRACTION, value.as_integer_ratio())
    if isinstance(value, datetime):
        return CBORTag(_DATETIME, value.isoformat())
    if isinstance(value, date):
        return CBORTag(_DATE, value.isoformat())
    raise TypeError(
        f"cannot save {brief(value)} ({type(value).__name__}): saved state holds only None, bool, "
        "int, float, str, bytes, Decimal, date, datetime, and tuples, lists, sets and maps of them"
    )


def _encode_text(encoder: cbor2.CBOREncoder, text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError:
        encoder.encode_semantic(_SURROGATE_TEXT, text.encode(errors="surrogatepass"))
    else:
        encoder.encode_string(text)


def _decimal(pair: Any, _: bool) -> Decimal:
    exponent, mantissa = expect(pair, list, tuple)
    value = Decimal(expect(mantissa, int)).scaleb(expect(exponent, int), EXACT)
    if not value.is_finite():
        raise ValueError("a decimal's exponent is out of range")
    return value


class _Decoders(dict[int, Callable[[Any, bool], Any]]):
    def __missing__(self, tag: int) -> Callable[[Any, bool], Any]:
        if tag in _LEFT_TO_CBOR2:
            raise KeyError(tag)

        def refuse(content: Any, immutable: bool) -> Any:
            raise ValueError(f"tag {tag} is not part of the format")

        return refuse


_DECODERS = _Decoders(
    {
        _DECIMAL: _decimal,
        _FRACTION: lambda pair, _: Fraction(*(expect(part, int) for part in pair)),
        _TUPLE: lambda items, _: tuple(expect(items, list, tuple)),
        _DATETIME: lambda text, _: datetime.fromisoformat(text),
        _SURROGATE_TEXT: lambda data, _: expect(data, bytes).decode(errors="surrogatepass"),
    }
)
