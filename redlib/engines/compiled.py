"""Whether a run's mapper can run as Java, which every engine with a JVM asks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from redlib.compiler import CompileError, compile_mapper
from redlib.jvm import javac, runtime

if TYPE_CHECKING:
    from redlib.compiler import Program, Target
    from redlib.engines.base import Run


def compile_run(
    run: Run, target: Target = "local"
) -> Program | CompileError | runtime.JavaUnavailableError:
    """The run's mapper as Java, or what prevents that. Starts no JVM."""
    try:
        program = compile_mapper(run.mapper, run.reduction, run.source.examples(), target)
    except CompileError as error:
        return error
    obstacle = runtime.obstacle() or javac.obstacle()
    return program if obstacle is None else runtime.JavaUnavailableError(obstacle)
