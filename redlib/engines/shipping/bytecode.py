"""What one function's code refers to outside itself."""

from __future__ import annotations

import dis
import functools
import sys
import types
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import resolve_name
from typing import Any


def codes(code: types.CodeType) -> Iterator[types.CodeType]:
    """A function's code, and that of the lambdas, comprehensions and functions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from codes(constant)


def globals_read(function: types.FunctionType) -> dict[str, Any]:
    scope = function.__globals__
    return {name: scope[name] for name in _global_names(function.__code__) if name in scope}


def calls_builtin(function: types.FunctionType, name: str) -> bool:
    return name in _global_names(function.__code__) and name not in function.__globals__


def cells(function: types.FunctionType) -> dict[str, Any]:
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # Not yet assigned.
            values[name] = cell.cell_contents
    return values


@functools.lru_cache(maxsize=256)
def _global_names(function_code: types.CodeType) -> tuple[str, ...]:
    steps = (step for code in codes(function_code) for step in dis.get_instructions(code))
    return tuple({step.argval: None for step in steps if step.opname.endswith("_GLOBAL")})


def imported_modules(code: types.CodeType, package: str | None) -> list[types.ModuleType | None]:
    """The modules, if already loaded, that import statements inside a function name."""
    names = []
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for level, step in zip(steps, steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            with suppress(ImportError, TypeError):
                names.append(resolve_name("." * level.argval + step.argval, package))
    return [sys.modules.get(name) for name in names]
