"""A `.mr` program as a `Job`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from typing import Any

from redlib.compiler.mr.program import Translation
from redlib.compiler.mr.source import ProgramError, suggestion
from redlib.compiler.mr.types import Basic, Struct
from redlib.compiler.mr.values import checked, named
from redlib.engines.base import Run
from redlib.engines.errors import JobError, describe
from redlib.job import Job
from redlib.sources.program_lines import program_lines


class ProgramResult(dict[Any, Any]):
    """What the reducer emitted, by key.

    The values are lists under `@IdentityReducer`, and if a `@Reduce` emitted any key twice.
    """

    pairs: list[tuple[Any, Any]]
    """Each key and value that was emitted."""
    has_lists: bool
    """Whether each value is a list of those that were emitted with its key."""
    flags: dict[str, bool]
    """Each boolean global that the job can set, and whether it is now true."""


class ProgramJob(Job[Any, ProgramResult]):
    """A job whose records are lines. Its `globals` may be changed between runs."""

    def __init__(self, translation: Translation, globals: Mapping[str, Any]) -> None:
        self.translation = translation
        self.globals = dict(globals)
        self.reduction = translation.reduction
        self._namespace: dict[str, Any] | None = None
        self.given()

    def given(self) -> dict[str, Any]:
        """`globals`, checked against their declarations."""
        declared, path = self.translation.globals, self.translation.declared.source.path
        values = {}
        for name, value in self.globals.items():
            if name not in declared:
                raise ProgramError(f"{path} has no global '{name}'{suggestion(name, declared)}")
            try:
                values[name] = checked(value, declared[name].type)
            except ValueError as error:
                raise ProgramError(f"{path}: '{name}' cannot be set: {error}") from None
        return values

    @property
    def mapper(self) -> Any:  # type: ignore[override]
        """The translated mapper, with the globals as they are now."""
        return (self._namespace or self._bind())["map_record"]

    def run(self, source: Any, **options: Any) -> ProgramResult:
        bound = copy(self)
        bound._namespace = namespace = self._bind()
        return _finish(self.translation, namespace, Job.run(bound, source, **options))

    def write(self, source: Any, folder: str | os.PathLike[str], **options: Any) -> None:
        """Write the result as `Job.write` does, though it is held in memory first."""
        from redlib.engines.output.write import write_result

        write_result(lambda: _plain(self.run(source, **options)), os.fspath(folder))

    def __repr__(self) -> str:
        return f"load({self.translation.declared.source.path!r})"

    def _bind(self) -> dict[str, Any]:
        given = self.given()
        self.translation.check_given(given, self.translation.required)
        return self.translation.namespace(given)

    def _begin(self, *args: Any, **keywords: Any) -> Run:
        run = super()._begin(*args, **keywords)
        type = self.translation.declared.value_in
        fields = list(type.fields) if isinstance(type, Struct) else []
        run.source = program_lines(run.source, self.translation.is_numbered, fields)
        return run


def _finish(
    program: Translation, namespace: dict[str, Any], states: dict[Any, Any]
) -> ProgramResult:
    declared, result = program.declared, ProgramResult()
    result.flags = {name: namespace[program.globals[name].name][0] for name in program.flags}
    for number, name in enumerate(program.flags):
        result.flags[name] |= states.pop((None, number), None) is not None
    pairs: Iterable[tuple[Any, Any]] = states.items()
    if "reduce_key" in namespace:
        pairs = _reduced(program, namespace, states, result.flags)
    if not isinstance(declared.key_out, Basic) or not isinstance(declared.value_out, Basic):
        pairs = ((named(k, declared.key_out), named(v, declared.value_out)) for k, v in pairs)
    result.pairs = list(pairs)
    result.update(result.pairs)
    is_identity = declared.reducer.children[0].type == "IDENTITYREDUCER"
    result.has_lists = is_identity or len(result) < len(result.pairs)
    if result.has_lists:
        result.clear()
        for key, value in result.pairs:
            result.setdefault(key, []).append(value)
    return result


def _reduced(
    program: Translation, namespace: dict[str, Any], states: dict[Any, Any], flags: dict[str, bool]
) -> Iterator[tuple[Any, Any]]:
    for key in sorted(states, key=_nan_last):
        state = states.pop(key)
        entries = sorted([(slot, n, n) for slot, n in state.items()] if program.sums else state)
        try:
            emitted = list(namespace["reduce_key"]((0, key, entries)))
        except Exception as error:
            raise JobError(f"@Reduce failed for the key {key!r}: {describe(error)}") from error
        for _, serial, new_key, value in emitted:
            if serial < 0:
                flags[program.flags[-1 - serial]] = True
            else:
                yield new_key, value


def _nan_last(key: Any) -> Any:
    return tuple(map(_nan_last, key)) if isinstance(key, tuple) else (key != key, key)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return (tuple if isinstance(value, tuple) else list)(map(_plain, value))
    return value
