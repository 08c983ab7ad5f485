"""Jobs that are written in the `.mr` language. The parser is imported only when one is loaded."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from redlib.program.job import ProgramJob


def load(path: str | os.PathLike[str], /, **globals: Any) -> ProgramJob:
    """The job in a `.mr` file, with values for any of its globals. Raises `ProgramError`."""
    from redlib.compiler.mr.program import Translation
    from redlib.compiler.mr.source import ProgramText
    from redlib.program.job import ProgramJob

    return ProgramJob(Translation(ProgramText.read(os.fspath(path))), globals)
