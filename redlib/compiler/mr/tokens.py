"""Gives keywords their own tokens, and folds the spellings of C++ and Java into the language's."""

from __future__ import annotations

from collections.abc import Iterable

from lark import Token

from redlib.compiler.mr.source import ProgramText
from redlib.compiler.mr.types import BASIC, INTEGER, REAL

_KEYWORDS = {
    **{word: f"_{word.upper()}" for word in ("if", "else", "while", "for", "tokenize")},
    **{word: word.upper() for word in ("break", "continue", "return")},
    "true": "TRUTH",
    "false": "TRUTH",
}
_ANNOTATIONS = {
    "@type": "_TYPE",
    "@MapReduce": "_MAPREDUCE",
    "@Map": "MAP",
    "@Reduce": "REDUCE",
    "@SumReducer": "SUMREDUCER",
    "@IdentityReducer": "IDENTITYREDUCER",
}
_NOISE = {"const", "final", "static", "new"}
_WIDTHS = {"unsigned", "signed", "long", "short"}
_OPERAND_STARTS = {"NAME", "NUMBER", "STRING", "LPAR", "SIGN"}


def retyped(token: Token, type: str, value: str | None = None) -> Token:
    return Token.new_borrow_pos(type, token.value if value is None else value, token)


def classified(raw: Iterable[Token], source: ProgramText) -> list[Token]:
    tokens: list[Token] = []
    open_vectors = 0
    for token in raw:
        last = tokens[-1] if tokens else Token("", "")
        if token.type == "ANNOTATION":
            tokens.append(_annotation(token, source))
        elif token.type == "NAME" and last.type == "NAME" and _joins(last, token):
            tokens[-1] = retyped(last, "NAME", token.value)
        elif token == "in" and [each.type for each in tokens[-4:-1]].count("_FOR"):
            tokens.append(retyped(token, "COLON"))
        elif token.type == "NAME" and last.type != "DOT":
            tokens.append(retyped(token, _KEYWORDS.get(token, "NAME")))
        elif token == "<" and last.lower() == "vector":
            tokens[-1:] = retyped(last, "_VECTOR"), token
            open_vectors += 1
        elif token in (">", ">>") and open_vectors:
            tokens += [retyped(token, "MORETHAN", ">")] * len(token)
            open_vectors = max(0, open_vectors - len(token))
        else:
            tokens.append(token)
        if token.type in _OPERAND_STARTS and _is_cast(tokens[-5:-1]):
            tokens[-4:-1] = [retyped(tokens[-3], "CAST")]
    return tokens


def _annotation(token: Token, source: ProgramText) -> Token:
    for name, type in _ANNOTATIONS.items():
        if token.lower() == name.lower():
            return retyped(token, type)
    raise source.unknown(f"there is no {token}", token, _ANNOTATIONS)


def _joins(first: Token, second: Token) -> bool:
    """Whether two words stand for the second alone, as in `const int` or `long long`."""
    widens = first in _WIDTHS and (second in _WIDTHS or second in ("int", "double"))
    return first.line == second.line and (widens or first in _NOISE)


def _is_cast(tokens: list[Token]) -> bool:
    match [token.type for token in tokens]:
        case [before, "LPAR", "NAME", "RPAR"] if before not in ("NAME", "_IF", "_WHILE"):
            return tokens[2].islower() and BASIC.get(tokens[2]) in (INTEGER, REAL)
    return False
