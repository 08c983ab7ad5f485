"""Why a mapper is not compiled."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Location:
    """Part of a line of source. Columns count characters, from 0."""

    filename: str
    line: int
    text: str
    start: int
    stop: int

    def __str__(self) -> str:
        indent = len(self.text) - len(self.text.lstrip())
        shown = "".join(c if c.isprintable() else " " for c in self.text.strip())
        caret = " " * (self.start - indent) + "^" * max(1, self.stop - self.start)
        return f'  File "{self.filename}", line {self.line}\n    {shown}\n    {caret}'


class CompileError(Exception):
    """A mapper is outside what the compiler takes. It still runs in Python."""

    def __init__(self, reason: str, location: Location | None = None) -> None:
        super().__init__(reason, location)
        self.reason = reason
        self.location = location

    def __str__(self) -> str:
        return f"{self.reason}\n{self.location}" if self.location else self.reason
