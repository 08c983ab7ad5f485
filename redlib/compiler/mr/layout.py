"""Makes the two spellings one: puts braces around every body, and `_END` after each statement."""

from __future__ import annotations

from collections.abc import Callable

from lark import Token

from redlib.compiler.mr.source import MAX_NESTING, ProgramText
from redlib.compiler.mr.tokens import retyped

_CLOSERS = {"LPAR": "RPAR", "LSQB": "RSQB", "LBRACE": "RBRACE"}
_PHASES = {"MAP", "REDUCE", "SUMREDUCER", "IDENTITYREDUCER"}
_ENDS_BLOCK = {"RBRACE", "RPAR", "COMMA", "$END"}
_ENDS_STATEMENT = {"RBRACE", "RPAR", "RSQB", "SEMICOLON", "_ELSE", "$END", *_PHASES}
_INFIX = {
    *("UPDATE", "OR", "AND", "EQUALITY", "OR_EQUAL", "SHIFT", "FACTOR", "PIPE", "CARET"),
    *("AMPERSAND", "EQUAL", "QMARK", "COLON", "DOT", "LESSTHAN"),
}


def laid_out(tokens: list[Token], source: ProgramText) -> list[Token]:
    layout = _Layout(tokens, source)
    layout.statements(None)
    return layout.output + tokens[layout.at :]  # The parser refuses whatever is left.


class _Layout:
    """A `floor` is the token that opened the indented block in hand, if there is one."""

    def __init__(self, tokens: list[Token], source: ProgramText) -> None:
        self.output: list[Token] = []
        self.at = 0
        self._tokens = [*tokens, retyped(tokens[-1], "$END", "")]
        self._source = source
        self._depth = 0
        self._in_type = False

    @property
    def _next(self) -> Token:
        return self._tokens[self.at]

    def statements(self, floor: Token | None, stops: set[str] = _ENDS_BLOCK) -> None:
        while self._next.type not in stops and self._inside(floor):
            self._statement(floor)

    def _statement(self, floor: Token | None) -> None:
        first = self._next
        match first.type:
            case "SEMICOLON":
                self.at += 1
            case "LBRACE":
                self._braces()
            case "_IF":
                self._choice(floor)
            case "_FOR" | "_WHILE" | "_TOKENIZE":
                self._head()
                self._body(first, lambda: self._statement(floor))
            case "MAP" | "REDUCE":
                self._head()
                self._body(first, lambda: self.statements(floor, _ENDS_BLOCK | _PHASES))
            case "SUMREDUCER" | "IDENTITYREDUCER":
                self._copy()
                if [token.type for token in self._tokens[self.at : self.at + 2]] in (
                    ["LPAR", "RPAR"],
                    ["LBRACE", "RBRACE"],
                ):
                    self.at += 2
                self._add("_END")
            case "_MAPREDUCE":
                self._job()
            case "_TYPE":
                self._custom_type()
            case _:
                self._simple()

    def _choice(self, floor: Token | None) -> None:
        opener = self._next
        while True:
            self._head()
            self._body(opener, lambda: self._statement(floor))
            if self._next.type != "_ELSE" or not self._inside(floor):
                return
            opener = self._copy()
            if self._next.type != "_IF" or self._starts_line():
                self._body(opener, lambda: self._statement(floor))
                return

    def _job(self) -> None:
        self._copy()
        depth = 0
        while self._next.type not in ("$END", "LBRACE", *_PHASES):
            depth += {"LESSTHAN": 1, "MORETHAN": -1}.get(self._copy().type, 0)
            if depth <= 0:
                break
        self._body(None, lambda: self.statements(None), True)

    def _custom_type(self) -> None:
        self._copy()
        if self._copy().type != "NAME" or self._next.type != "LPAR":
            return
        self._in_type = True
        self._members()
        if self._next.type == "LBRACE":  # Routines may follow the fields in a block of their own.
            closer = self.output.pop()
            self._members()
            self.output[-1] = closer
        self._in_type = False

    def _members(self) -> None:
        opener = self._open()
        if opener.type == "LBRACE":
            self.output.pop()
        while self._next.type not in ("RPAR", "RBRACE", "RSQB", "$END", "_MAPREDUCE"):
            if self._next.type in ("COMMA", "SEMICOLON"):
                self.at += 1
            else:
                self._member()
        self._close(opener)

    def _member(self) -> None:
        first = self._copy()
        while self._next.type not in ("LPAR", "SEMICOLON", *_ENDS_BLOCK) and self._goes_on():
            self._copy()
        if self._next.type != "LPAR":
            self._add("_END")
            return
        self._group()
        while self._next.type not in ("LBRACE", *_ENDS_BLOCK) and not self._starts_line():
            self._copy()
        self._body(first, lambda: None)

    def _head(self) -> None:
        self._copy()
        if self._next.type == "LPAR":
            self._group()

    def _body(
        self, opener: Token | None, unindented: Callable[[], None], always: bool = False
    ) -> None:
        """A body in braces, or indented below its opener, or else what `unindented` takes.

        Only with `always` may that start at a phase.
        """
        if self._next.type == "COLON":
            self.at += 1
        if self._next.type == "LBRACE":
            self._braces()
            return
        self._deepen(1)
        self._add("LBRACE")
        if opener and self._starts_line() and self._inside(opener):
            self.statements(opener, _ENDS_BLOCK | _PHASES)
        elif self._next.type not in _ENDS_BLOCK and (always or self._next.type not in _PHASES):
            unindented()
        self._add("RBRACE")
        self._deepen(-1)

    def _braces(self) -> None:
        opener = self._open()
        in_type, self._in_type = self._in_type, False
        self.statements(None)
        self._in_type = in_type
        self._close(opener)

    def _simple(self) -> None:
        start = self.at
        while self.at == start or (
            self._next.type not in _ENDS_STATEMENT and not self._ends_member() and self._goes_on()
        ):
            if self._next.type in _CLOSERS:
                self._group()
            else:
                self._copy()
        self._add("_END")
        self.at += self._next.type == "SEMICOLON"

    def _ends_member(self) -> bool:
        """In a body without braces, a comma that is not inside a line leads to the next member."""
        if not self._in_type or self._next.type != "COMMA":
            return False
        return self._starts_line() or self._tokens[self.at + 1].line != self._next.line

    def _goes_on(self) -> bool:
        """Whether the next token belongs to the line before it, as it does around an operator."""
        last = self._tokens[self.at - 1]
        if not self._starts_line() or last.type in ("SIGN", "COMMA", *_INFIX):
            return True
        spaced = self._tokens[self.at + 1].start_pos != self._next.end_pos
        return self._next.type in _INFIX or (self._next.type == "SIGN" and spaced)

    def _group(self) -> None:
        """Brackets, in which line ends mean nothing. Braces here are a vector's."""
        start, opener = len(self.output), self._open()
        while self._next.type not in ("$END", *_CLOSERS.values(), *_PHASES):
            if self._next.type in _CLOSERS:
                self._group()
            else:
                self._copy()
        self._close(opener)
        if opener.type == "LBRACE":
            self.output[start] = retyped(opener, "LSQB")
            self.output[-1] = retyped(self.output[-1], "RSQB")

    def _open(self) -> Token:
        self._deepen(1)
        return self._copy()

    def _close(self, opener: Token) -> None:
        if self._next.type != _CLOSERS[opener.type]:
            raise self._source.error(f"this '{opener}' is never closed", opener)
        self._copy()
        self._deepen(-1)

    def _inside(self, floor: Token | None) -> bool:
        if floor is None or not self._starts_line():
            return True
        verdicts = {self._indent(self._next, tab) > self._indent(floor, tab) for tab in (4, 8)}
        if len(verdicts) > 1:
            reason = (
                "this line's block depends on the width of a tab; indent with one kind of space"
            )
            raise self._source.error(reason, self._next)
        return verdicts.pop()

    def _indent(self, token: Token, tab: int) -> int:
        line = self._source.lines[(token.line or 1) - 1]
        return len(line[: len(line) - len(line.lstrip())].expandtabs(tab))

    def _starts_line(self) -> bool:
        return self.at == 0 or self._tokens[self.at - 1].end_line != self._next.line

    def _copy(self) -> Token:
        token = self._next
        if token.type != "$END":
            self.output.append(token)
            self.at += 1
        return token

    def _add(self, type: str) -> None:
        self.output.append(retyped(self.output[-1], type, ""))

    def _deepen(self, step: int) -> None:
        self._depth += step
        if self._depth > MAX_NESTING:
            reason = f"blocks and brackets may be nested at most {MAX_NESTING} deep"
            raise self._source.error(reason, self._next)
