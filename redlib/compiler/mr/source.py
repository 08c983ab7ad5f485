"""A program's text, and errors that point into it."""

from __future__ import annotations

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

from lark import Token, Tree

from redlib.compiler.errors import CompileError, Location

MAX_BYTES = 128 << 10
MAX_NESTING = 40
"""Of blocks and brackets."""

_SHOWN = 100

if TYPE_CHECKING:

    class Node(Tree[Any]):
        """The grammar says what each child is."""

        children: list[Any]

else:
    Node = Tree


class ProgramError(CompileError, ValueError):
    """A `.mr` program is malformed, or lacks a value for a global."""


class ProgramText:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.lines = self.text.split("\n")

    @classmethod
    def read(cls, path: str) -> ProgramText:
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ProgramError(f"{path}: a program may have at most {MAX_BYTES >> 10} KiB")
        return cls(path, decoded(data, path))

    def error(self, reason: str, at: Node | Token) -> ProgramError:
        span: Any = at.meta if isinstance(at, Tree) else at
        stop = span.end_column if span.end_line == span.line else None
        return self.error_at(reason, span.line, span.column, stop)

    def error_at(self, reason: str, line: int, column: int, stop: int | None) -> ProgramError:
        """Lines and columns count from 1, as Lark's do."""
        text = self.lines[line - 1]
        skipped = max(0, column - _SHOWN)
        shown = text[skipped : column + _SHOWN].rstrip()
        end = min(len(shown), len(text) if stop is None else stop - 1 - skipped)
        return ProgramError(reason, Location(self.path, line, shown, column - 1 - skipped, end))

    def unknown(self, reason: str, name: Token, known: Iterable[str]) -> ProgramError:
        return self.error(reason + suggestion(name, known), name)


def suggestion(name: str, known: Iterable[str], likeness: float = 0) -> str:
    """The end of a message, which gives the nearest name."""
    from difflib import get_close_matches

    spellings = {each.lower()[:_SHOWN]: each for each in known}
    nearest = get_close_matches(name.lower()[:_SHOWN], spellings, n=1, cutoff=likeness)
    return f"; did you mean '{spellings[nearest[0]]}'?" if nearest else ""


def suggestion_or_list(name: str, known: Collection[str]) -> str:
    """The same for built-ins, where a name that is like none was most likely not a slip."""
    return suggestion(name, known, 0.65) or f"; there are {', '.join(sorted(set(known))[:40])}"


def decoded(data: bytes, path: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            raise ProgramError(f"{path} is UTF-16; save it as UTF-8") from None
        line = data.count(b"\n", 0, error.start) + 1
        raise ProgramError(f"{path}, line {line}: this is not UTF-8; save it as UTF-8") from None
