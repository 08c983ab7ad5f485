"""Turns a mapper into a module of IR."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Any

from redlib.compiler.errors import CompileError
from redlib.compiler.ir.nodes import Emit, Module, Refuse, Var, walk
from redlib.compiler.ir.types import Fields, Type
from redlib.compiler.python.acceptance import Reduction, check_emits
from redlib.compiler.python.builder import Facts, Restart
from redlib.compiler.python.calls import Caller
from redlib.compiler.python.data import record_type
from redlib.compiler.python.values import Known, UnsupportedError
from redlib.compiler.python.yields import deliver

MAX_RESTARTS = 100


def lower_mapper(
    mapper: Callable[..., Any],
    reduction: Reduction,
    examples: Collection[Any],
    has_python: bool = False,
) -> Module:
    """`has_python` says that a record which is handed back will be mapped, and not fail the job."""
    facts = Facts(examples, has_python)
    try:
        return _lower_until_settled(mapper, reduction, facts)
    except CompileError:
        if not any(type(value) is bool for value, _ in facts.captured.values()):
            raise
    # The refusal may lie behind a setting that is off, as in `if VERBOSE: print(line)`.
    return _lower_until_settled(mapper, reduction, Facts(examples, has_python, fixes_flags=True))


def _lower_until_settled(mapper: Callable[..., Any], reduction: Reduction, facts: Facts) -> Module:
    try:
        for _ in range(MAX_RESTARTS):
            facts.record = facts.record or _record_type(facts)
            with suppress(Restart):
                return _lower(mapper, reduction, Var("record", facts.record, temporary=True), facts)
    except UnsupportedError as error:
        raise CompileError(str(error)) from None
    raise CompileError("the mapper's containers have no fixed type; does one hold itself?")


def _record_type(facts: Facts) -> Type:
    try:
        return record_type(facts.examples, facts.tables)
    except UnsupportedError as error:
        raise CompileError(
            f"the records cannot be given to compiled code: {error}; use text, numbers, or "
            "tuples, lists and dicts of them, and read a dict's fields by constant names"
        ) from None


def _lower(mapper: Callable[..., Any], reduction: Reduction, record: Var, facts: Facts) -> Module:
    flow = Caller(facts)
    flow.unrolls_names = isinstance(record.type, Fields)
    name = getattr(mapper, "__name__", type(mapper).__name__)
    emit = partial(deliver, flow, reduction)
    body = flow.nested(lambda: flow.apply(Known(mapper, name), (flow.load(record),), {}, emit))
    statements = list(walk(body))
    for statement in statements:
        if isinstance(statement, Refuse):
            raise statement.error
    check_emits([statement for statement in statements if isinstance(statement, Emit)], reduction)
    return Module(name, record, body, flow.places)
