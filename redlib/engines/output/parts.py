"""The folder that `job.write` makes: JSON Lines parts, then `_SUCCESS`."""

from __future__ import annotations

import json
import math
import os
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from typing import IO, Any

from redlib.sources.files import File, file_system, is_local

FORMAT, VERSION = "redlib-result", 1

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_FROM_TAG: dict[str, Callable[[Any], Any]] = {
    "$tuple": tuple,
    "$set": set,
    "$frozenset": frozenset,
    "$map": dict,
    "$float": float,
    "$decimal": Decimal,
    "$fraction": Fraction,
    "$hex": lambda digits: int(digits, 16),
    "$bytes": b64decode,
    "$date": date.fromisoformat,
    "$datetime": datetime.fromisoformat,
}
_MOST_DECIMAL_BITS = 2000
"""Python can be set to refuse decimal integers of more than 640 digits."""


def part_name(index: int) -> str:
    return f"part-{index:05d}.jsonl"


def success_text(parts: int) -> str:
    """The content of `_SUCCESS`, which is written last."""
    return json.dumps({"format": FORMAT, "version": VERSION, "parts": parts}) + "\n"


def entries(result: Any) -> Iterable[tuple[Any, Any]]:
    """A finished result by outer key. One that is not a map has the single key `None`."""
    return result.items() if isinstance(result, dict) else [(None, result)]


def write_part(file: IO[bytes], items: Iterable[tuple[Any, Any]]) -> None:
    """Write keys and their finished values, one pair to a line."""
    for key, value in items:
        line = f'{{"key": {_as_text(key)}, "value": {_as_text(value)}}}\n'
        # A lone surrogate has no UTF-8, and its backslash form is JSON's own escape for it.
        file.write(line.encode(errors="backslashreplace"))


def _as_text(value: Any) -> str:
    if type(value) in (int, float) and abs(value) < 1e18:  # Spares setting up an encoder.
        return repr(value)
    return _encode(value if type(value) is str else _to_json(value))


def read_result(folder: str | os.PathLike[str]) -> Iterator[tuple[Any, Any]]:
    """The keys and values that `job.write` wrote, one at a time: `dict(read_result(folder))`."""
    folder = os.fspath(folder)
    listed = file_system(folder).list(folder)
    parts = [file for file in listed if os.path.basename(file.path).startswith("part-")]
    if not parts and is_local(folder):
        os.listdir(folder)  # Raises if there is no such folder.
    expected = _count_parts(folder)
    if len(parts) != expected:
        raise ValueError(f"{folder} was written with {expected} parts, but has {len(parts)}")
    return (entry for part in parts for entry in _read_part(part))


def _open(file: File) -> IO[bytes]:
    return file_system(file.location).open(file)


def _count_parts(folder: str) -> int:
    path = os.path.join(folder, "_SUCCESS")
    try:
        with _open(File(path, path, None)) as file:
            marker = json.load(file)
        kind, version, parts = marker["format"], marker["version"], int(marker["parts"])
    except FileNotFoundError:
        raise ValueError(f"{folder} has no _SUCCESS: the job did not finish") from None
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{folder} was not written by job.write") from None
    if (kind, version) != (FORMAT, VERSION):
        raise ValueError(f"{folder} is {kind} version {version}; this reads version {VERSION}")
    return parts


def _read_part(part: File) -> Iterator[tuple[Any, Any]]:
    decode = json.JSONDecoder(object_hook=_from_json).decode
    with _open(part) as file:
        for number, line in enumerate(file, 1):
            try:
                entry = decode(line.decode())
                pair = entry["key"], entry["value"]
            except (ValueError, KeyError, TypeError, ArithmeticError, RecursionError) as error:
                raise ValueError(f"{part.path}, line {number} is damaged: {error!r}") from error
            yield pair


def _from_json(value: dict[str, Any]) -> Any:
    if len(value) == 1:
        [(tag, content)] = value.items()
        if tag.startswith("$"):
            return _FROM_TAG[tag](content)
    return value


def _to_json(value: Any) -> Any:
    """Plain JSON where that reads back the same, and `{"$type": ...}` where it would not."""
    match value:
        case str() | bool() | None:
            return value
        case int():
            return value if value.bit_length() <= _MOST_DECIMAL_BITS else {"$hex": f"{value:x}"}
        case float():
            return value if math.isfinite(value) else {"$float": repr(float(value))}
        case dict() if all(isinstance(key, str) and key[:1] != "$" for key in value):
            return {key: _to_json(item) for key, item in value.items()}
        case dict():
            return {"$map": [[_to_json(key), _to_json(item)] for key, item in value.items()]}
        case list():
            return list(map(_to_json, value))
        case tuple():
            return {"$tuple": list(map(_to_json, value))}
        case set() | frozenset():
            return {"$set" if isinstance(value, set) else "$frozenset": list(map(_to_json, value))}
        case bytes():
            return {"$bytes": b64encode(value).decode()}
        case datetime():
            return {"$datetime": value.isoformat()}
        case date():
            return {"$date": value.isoformat()}
        case Decimal():
            return {"$decimal": str(value)}
        case Fraction():
            return {"$fraction": str(value)}
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        return _to_json(value.item())
    raise TypeError(f"job.write cannot write a {type(value).__name__} as JSON: {value!r:.80}")
