"""Parses a program."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from redlib.compiler.mr.layout import laid_out
from redlib.compiler.mr.source import Node, ProgramError, ProgramText
from redlib.compiler.mr.tokens import classified
from redlib.jvm.javac import cache_folder

MAX_DEPTH = 150
"""Of the tree, in which each operator of a chain is a level."""

_EXPECTED = {
    "_END": "the end of the line",
    "NUMBER": "a value",
    "NAME": "a name",
    "STRING": "a string",
    "RPAR": "')'",
    "SEMICOLON": "';'",
    "COMMA": "','",
    "MORETHAN": "'>'",
    "LPAR": "'('",
    "LESSTHAN": "'<'",
    "COLON": "':'",
}
_HEADER = 'the header is @MapReduce<NAME, K_IN, V_IN, K_OUT, V_OUT>, or ends with , "DISTRIBUTION">'
_HABITS = {
    r"\b(and|or|not)\b": "the logical operators are &&, || and !",
    r"\*\*": "write pow(base, exponent)",
    r"^\s*(if|while|for) [^(]": "write it in round brackets, as in C",
    r"^\s*}\s*while\b": "there is no do loop; use while or for",
    r"^\s*case\b": "there is no switch; use if and else if",
    r"^\s*@MapReduce": "a program has one @MapReduce",
    r"^\s*[\w<>]+ \w+\([\w<>]+ \w": "a function has to be a method of a @type",
}
"""What a line that does not parse may have brought from another language."""


class _KeepAnnotations:
    """Has Lark keep a terminal that no rule names."""

    always_accept = ("ANNOTATION",)

    def process(self, stream: object) -> object:
        return stream


@cache
def _parser() -> Lark:
    """Its tables take longer to build than a small job to run, so they are kept for the user."""
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    folder = cache_folder()
    with suppress(OSError):  # Lark goes on without a cache that it cannot read or write.
        folder.mkdir(parents=True, exist_ok=True)
    return Lark(
        grammar,
        parser="lalr",
        lexer="basic",
        propagate_positions=True,
        postlex=_KeepAnnotations(),
        cache=str(folder / "mr-grammar"),
    )


def parse(source: ProgramText) -> Node:
    try:
        tokens = classified(_parser().lex(source.text), source)
    except UnexpectedCharacters as error:
        found = source.text[error.pos_in_stream or 0]
        reason = "this string is never closed" if found in "\"'“" else f"unexpected {found!r}"
        reason += "; a comment starts with //" * (found == "#")
        raise source.error_at(reason, error.line, error.column, error.column + 1) from None
    if not tokens:
        raise source.error_at("the program is empty; it needs a @MapReduce", 1, 1, None)
    parser: Any = _parser().parse_interactive("")
    in_header = False
    for token in laid_out(tokens, source):
        try:
            parser.feed_token(token)
        except UnexpectedToken:
            raise _unexpected(source, token, parser.accepts(), in_header) from None
        in_header = token.type == "_MAPREDUCE" or (in_header and token.type != "LBRACE")
    try:
        tree: Node = parser.feed_eof(tokens[-1])
    except UnexpectedToken:
        raise source.error("the program ends too soon", tokens[-1]) from None
    _check_depth(tree, source)
    return tree


def _unexpected(
    source: ProgramText, token: Token, accepted: set[str], in_header: bool
) -> ProgramError:
    reason = f"unexpected '{token}'" if token else "something is missing after this"
    if in_header:
        return source.error(f"{reason}; {_HEADER}", token)
    line = source.lines[(token.line or 1) - 1].partition("//")[0].partition('"')[0]
    if hint := next((hint for sign, hint in _HABITS.items() if re.search(sign, line)), None):
        return source.error(f"{reason}; {hint}", token)
    wanted = next((words for type, words in _EXPECTED.items() if type in accepted), None)
    return source.error(f"{reason}; expected {wanted}" if wanted else reason, token)


def _check_depth(tree: Node, source: ProgramText) -> None:
    level: list[Any] = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if deep := [node for node in level if not node.meta.empty]:
        raise source.error(f"this is more than {MAX_DEPTH} operations deep; split it up", deep[0])
