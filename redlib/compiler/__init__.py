"""Compiles a Python mapper to Java source: `ast` -> a typed IR -> a printer."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Literal

from redlib.compiler.errors import CompileError
from redlib.compiler.ir.last_bits import match_python
from redlib.compiler.ir.tidy import tidy
from redlib.compiler.ir.types import layout
from redlib.compiler.java.printer import print_java
from redlib.compiler.python.builder import TooLargeError
from redlib.compiler.python.data import encode
from redlib.compiler.python.mapper import lower_mapper
from redlib.reductions import as_aggregation

__all__ = ["CompileError", "Program", "Target", "compile_mapper"]

Target = Literal["local", "cluster", "standalone"]
"""Where a class runs: in this process, in tasks that hand records back to it, or with no Python."""


@dataclass(frozen=True)
class Program:
    """A compiled mapper."""

    name: str
    """The name of its Java class, which is in the default package."""
    source: str
    layout: Any
    """The shape in which it expects a record, as `redlib.runtime.Layout` reads it."""
    constants: bytes
    """The values that it captured, for its constructor."""
    calls_libm: bool = False
    """Whether `redlib.jvm.libm` has to be bound before it runs."""


def compile_mapper(
    mapper: Callable[..., Any], reduction: Any, examples: Collection[Any], target: Target = "local"
) -> Program:
    """Compile a mapper for records like the examples, or raise `CompileError`. Starts no JVM."""
    aggregation = as_aggregation(reduction)
    if not aggregation.commutative:
        raise CompileError(f"{reduction!r} depends on the order of its values")
    if not aggregation.portable:
        raise CompileError(f"{reduction!r} is written in Python; compiled jobs need the built-ins")
    try:
        has_python = target != "standalone"
        module = lower_mapper(mapper, aggregation, examples, has_python)
        module.body = tidy(module.body)
        calls_libm = has_python and match_python(module, is_local=target == "local")
        name, source = print_java(module)
    except (TooLargeError, RecursionError):
        raise CompileError(
            "the mapper is too large or too deeply nested to compile, with its helpers inlined; "
            "a table in a dict takes the place of a long chain of cases"
        ) from None
    return Program(name, source, layout(module.record.type), encode(module.captured()), calls_libm)
