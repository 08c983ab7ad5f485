"""The envelope around a saved state; docs/saved-state.md defines it."""

from __future__ import annotations

from typing import Any

from redlib.reductions import codec
from redlib.reductions.base import BuiltIn
from redlib.reductions.errors import brief
from redlib.reductions.spec import parse

MARKER = "redlib"
VERSION = 1

_START = codec.dumps(MARKER)


def write(reduction: BuiltIn[Any, Any, Any], state: Any) -> bytes:
    """The bytes for a state of `reduction`."""
    return codec.dumps([MARKER, VERSION, repr(reduction), reduction.save(state)])


def read(reduction: BuiltIn[Any, Any, Any], data: bytes) -> Any:
    """The state in `data`. Raises `ValueError` unless it is a whole state of `reduction`."""
    data = bytes(memoryview(data))
    if not _START.startswith(data[1 : 1 + len(_START)]):
        raise ValueError("the data is not saved RedLib state")
    # Read before the rest is decoded, since a newer version may encode the rest differently.
    version = data[1 + len(_START) :][:1]
    if version and version[0] > VERSION:
        number = f" ({version[0]})" if version[0] < 24 else ""
        raise ValueError(
            f"the state was saved in a newer version{number} of the format; "
            f"this RedLib reads version {VERSION}"
        )
    match codec.loads(data):
        case [marker, version, str(spec), form] if (marker, version) == (MARKER, VERSION):
            if not _means(spec, reduction):
                raise ValueError(f"the state was saved by {brief(spec)}, not by {reduction!r}")
        case _:
            raise ValueError("the data is not saved RedLib state")
    try:
        return reduction.load(form)
    except (TypeError, ValueError, ArithmeticError) as error:
        raise ValueError(f"the saved state of {reduction!r} is damaged: {error}") from error


def _means(spec: str, reduction: BuiltIn[Any, Any, Any]) -> bool:
    try:
        return spec == repr(reduction) or parse(spec) == reduction
    except ValueError:
        return False
