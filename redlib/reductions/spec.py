"""Reads a spec, the text that `repr` gives for a built-in reduction."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from redlib.reductions.base import MAX_NESTING, BuiltIn
from redlib.reductions.errors import brief

_TOKEN = r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?|[(),=]|[^\s(),=]+"


def parse(spec: str) -> BuiltIn[Any, Any, Any]:
    """The built-in reduction that `spec` describes. Nothing is evaluated.

    >>> parse("MapUnion( Largest(3, by=1) )")
    MapUnion(Largest(3, by=1))
    """
    if not isinstance(spec, str):
        raise TypeError(f"a spec is a string, not {brief(spec)}")
    parser = _Parser(spec)
    reduction = parser.reduction(1)
    parser.take("")
    return reduction


@cache
def catalogue() -> dict[str, type[BuiltIn[Any, Any, Any]]]:
    """Every class that a spec can name."""
    from redlib import reductions

    return {
        name: member
        for name in reductions.__all__
        if isinstance(member := getattr(reductions, name), type)
        and issubclass(member, BuiltIn)
        and member.portable
        and member is not BuiltIn
    }


class _Parser:
    def __init__(self, spec: str) -> None:
        self._spec = spec
        self._matches = re.finditer(_TOKEN, spec)
        self._following = next(self._matches, None)
        self._advance()

    def reduction(self, depth: int) -> BuiltIn[Any, Any, Any]:
        if depth > MAX_NESTING:
            raise self._error(f"reductions nest at most {MAX_NESTING} deep")
        name, position = self._token, self._position
        if name not in catalogue():
            raise self._error(self._unknown(name))
        self._advance()
        self.take("(")
        positional, named = self._arguments(depth)
        try:
            return catalogue()[name](*positional, **named)
        except (TypeError, ValueError) as error:
            problem = re.sub(r"^\w+\.__init__", name, str(error))  # It may name a base class.
            raise self._error(problem, position) from None

    def take(self, token: str) -> None:
        if self._token != token:
            raise self._error(f"expected {_shown(token)}, found {_shown(self._token)}")
        self._advance()

    def _arguments(self, depth: int) -> tuple[list[Any], dict[str, Any]]:
        positional: list[Any] = []
        named: dict[str, Any] = {}
        while self._token != ")":
            if self._following and self._following[0] == "=":
                name = self._token
                if name in named:
                    raise self._error(f"{name} is given twice")
                self._advance()
                self._advance()
                named[name] = self._argument(depth)
            elif named:
                raise self._error(f"expected a named argument or ')', found {_shown(self._token)}")
            else:
                positional.append(self._argument(depth))
            if self._token != ",":
                break
            self._advance()
        self.take(")")
        return positional, named

    def _argument(self, depth: int) -> Any:
        token = self._token
        if token != "None" and not re.match(r"-?[0-9]", token):
            return self.reduction(depth + 1)
        self._advance()
        if token == "None":
            return None
        return int(token) if token.lstrip("-").isdigit() else float(token)

    def _advance(self) -> None:
        match, self._following = self._following, next(self._matches, None)
        self._token = match[0] if match else ""
        self._position = match.start() if match else len(self._spec)

    def _unknown(self, name: str) -> str:
        from difflib import get_close_matches

        close = get_close_matches(name[:50], catalogue(), n=1)
        hint = f" (did you mean {close[0]}?)" if close else ""
        return f"expected the name of a reduction, found {_shown(name)}{hint}"

    def _error(self, problem: str, position: int | None = None) -> ValueError:
        column = 1 + (self._position if position is None else position)
        return ValueError(f"{problem}, at column {column} of the spec {brief(self._spec)}")


def _shown(token: str) -> str:
    return brief(token) if token else "the end"
