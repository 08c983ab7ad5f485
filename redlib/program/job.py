"""A `.mr` program as a `Job`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import repeat
from typing import Any

from redlib.compiler.mr.phases import Form
from redlib.compiler.mr.program import Translation
from redlib.compiler.mr.source import ProgramError, suggestion
from redlib.compiler.mr.types import REAL, Basic, Struct, within
from redlib.compiler.mr.values import checked, named
from redlib.engines.base import Engine, Explanation, Run
from redlib.engines.errors import JobError, describe
from redlib.job import Job
from redlib.sources import is_sparks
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
        self.reduction = translation.reduction(translation.form)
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
        return self._bind()["map_record"]

    def run(
        self, source: Any, *, on_error: Callable[[JobError], object] | None = None, **options: Any
    ) -> ProgramResult:
        def located(error: JobError) -> JobError:
            error.args = (f"{error}{self.translation.where(error.__cause__)}",)
            return error

        mapping = self._mapping(source, options.get("engine", "auto"))
        report = on_error and (lambda error: on_error(located(error)))
        try:
            states = mapping.run(source, on_error=report, **options)
        except JobError as error:
            if on_error is None:
                located(error)
            raise
        return mapping.finish(states)

    def explain(self, source: Any, **options: Any) -> Explanation:
        return self._mapping(source, options.get("engine", "auto")).explain(source, **options)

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

    def _mapping(self, source: Any, engine: object) -> _Mapping:
        """Lists are the cheaper way to keep values, but only Python keeps the order for them.

        A mapper without loops costs less in Python than its values cost to bring back from Java.
        """
        program, namespace = self.translation, self._bind()
        in_python = (
            engine in ("serial", "threads", "processes")
            or is_sparks(source)
            or (engine == "auto" and not program.declared.map_has_loops())
        )
        is_listed = in_python and "map_in_order" in namespace
        return _Mapping(program, namespace, Form.LISTED if is_listed else program.form)


class _Mapping(Job[Any, dict[Any, Any]]):
    """One run of a program's @Map, as an ordinary job."""

    def __init__(self, program: Translation, namespace: dict[str, Any], form: Form) -> None:
        mapper = namespace["map_in_order" if form is Form.LISTED else "map_record"]
        super().__init__(mapper, program.reduction(form))
        self._program, self._namespace, self._form = program, namespace, form

    def finish(self, states: dict[Any, Any]) -> ProgramResult:
        """What the reducer makes of this job's result."""
        program, declared, result = self._program, self._program.declared, ProgramResult()
        result.flags = {
            name: states.pop((None, number), None) is not None
            or self._namespace[program.globals[name].name][0]
            for number, name in enumerate(program.flags)
        }
        pairs: Iterable[tuple[Any, Any]] = states.items()
        if self._form is not Form.SUMS:
            pairs = self._reduced(states, result.flags)
        if not isinstance(declared.key_out, Basic) or not isinstance(declared.value_out, Basic):
            pairs = ((named(k, declared.key_out), named(v, declared.value_out)) for k, v in pairs)
        result.pairs = list(pairs)
        result.update(result.pairs)
        is_identity = declared.reducer_kind == "IDENTITYREDUCER"
        result.has_lists = is_identity or len(result) < len(result.pairs)
        if result.has_lists:
            result.clear()
            for key, value in result.pairs:
                result.setdefault(key, []).append(value)
        return result

    def _begin(self, engine: Engine, source: Any, *options: Any, **keywords: Any) -> Run:
        type = self._program.declared.value_in
        fields = list(type.fields) if isinstance(type, Struct) else []
        is_numbered = self._program.is_numbered(self._form)
        if is_sparks(source):
            from redlib.engines.spark.program_lines import mapping_lines

            opened = engine.open_source(source)
            self.mapper, source = mapping_lines(self.mapper, opened, is_numbered, fields)
            return super()._begin(engine, source, *options, **keywords)
        run = super()._begin(engine, source, *options, **keywords)
        run.source = program_lines(run.source, is_numbered, fields)
        return run

    def _reduced(self, states: dict[Any, Any], flags: dict[str, bool]) -> Iterator[tuple[Any, Any]]:
        program, reduce_key = self._program, self._namespace["reduce_key"]
        may_be_nan = REAL in within(program.declared.key_out)
        for key in sorted(states, key=_nan_last if may_be_nan else None):
            try:
                emitted = list(reduce_key((0, key, self._entries(states.pop(key)))))
            except Exception as error:
                reason = describe(error) + program.where(error)
                raise JobError(f"@Reduce failed for the key {key!r}: {reason}") from error
            for _, serial, new_key, value in emitted:
                if serial < 0:
                    flags[program.flags[-1 - serial]] = True
                else:
                    yield new_key, value

    def _entries(self, state: Any) -> Iterable[tuple[Any, Any, Any]]:
        if self._form is Form.LISTED:
            return zip(repeat(0), repeat(0), state)
        if self._form is Form.SLOTS:
            return [(slot, state[slot], state[slot]) for slot in sorted(state)]
        return [(*place, state[place]) for place in sorted(state)]


def _nan_last(key: Any) -> Any:
    return tuple(map(_nan_last, key)) if isinstance(key, tuple) else (key != key, key)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return (tuple if isinstance(value, tuple) else list)(map(_plain, value))
    return value
