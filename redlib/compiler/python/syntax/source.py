"""Finds the syntax tree of a function, and makes sure that it is the code that would run."""

from __future__ import annotations
import __future__

import ast
import inspect
import linecache
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType

from redlib.compiler.errors import Location
from redlib.compiler.python.syntax.interactive import guesses
from redlib.compiler.python.values import UnsupportedError

Function = ast.FunctionDef | ast.Lambda
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


@dataclass(eq=False)
class File:
    name: str
    lines: list[str]
    tree: ast.Module
    code: CodeType

    def locate(self, node: ast.expr | ast.stmt | ast.pattern) -> Location:
        line = self.lines[node.lineno - 1].rstrip()
        data = line.encode()
        stop = node.end_col_offset if node.end_lineno == node.lineno else None
        columns = len(data[: node.col_offset].decode()), len(data[:stop].decode())
        return Location(self.name, node.lineno, line, *columns)


def definition(function: FunctionType) -> tuple[File, Function]:
    code = function.__code__
    if code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
        raise UnsupportedError(f"{code.co_name} is async; write it with a plain def")
    for _ in range(2):
        text = "".join(linecache.getlines(code.co_filename, function.__globals__))
        if text and (found := _find(code, code.co_filename, text)):
            return found
        linecache.checkcache(code.co_filename)
    for guess in filter(None, guesses(code)):
        if found := _find(code, code.co_filename, guess):
            return found
    where = f"{code.co_name} ({code.co_filename}, line {code.co_firstlineno})"
    if not text:
        raise UnsupportedError(
            f"the source of {where} is not available; define it in a file or a notebook"
        )
    raise UnsupportedError(
        f"the source of {where} no longer matches the function; if the file has been edited, "
        "import it again"
    )


@lru_cache(maxsize=256)
def _find(code: CodeType, filename: str, text: str) -> tuple[File, Function] | None:
    file = _parse(filename, text)
    if file is None:
        return None
    line = code.co_firstlineno
    statements = [s for s in file.tree.body if _first_line(s) <= line <= (s.end_lineno or line)]
    if not _contains(file.code, code):
        # A notebook compiles a cell a statement at a time, under the futures of earlier cells.
        flags = code.co_flags & __future__.annotations.compiler_flag
        if not any(_contains(_compile(ast.Module([s], []), flags), code) for s in statements):
            return None
    candidates = [
        node
        for statement in statements
        for node in ast.walk(statement)
        if isinstance(node, Function)
        and (_first_line(node), getattr(node, "name", "<lambda>")) == (line, code.co_name)
    ]
    if len(candidates) > 1:
        # Of the lambdas on a line, the innermost that holds all of the code.
        candidates = [node for node in candidates if _holds(node, code)][-1:]
    return (file, candidates[0]) if candidates else None


@lru_cache(maxsize=16)
def _parse(filename: str, text: str) -> File | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
        return File(filename, text.split("\n"), tree, _compile(tree, 0))
    except (SyntaxError, ValueError):
        return None


def _compile(tree: ast.Module, flags: int) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code: CodeType = compile(tree, "", "exec", flags, dont_inherit=True)
    return code


def _contains(outer: CodeType, code: CodeType) -> bool:
    inner = (value for value in outer.co_consts if isinstance(value, CodeType))
    return any(value == code or _contains(value, code) for value in inner)


def _first_line(node: ast.stmt | ast.expr) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def _holds(node: Function, code: CodeType) -> bool:
    body = node.body
    assert isinstance(body, ast.expr)
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    spans = [
        ((first or 0, left or 0), (last or 0, right))
        for first, last, left, right in code.co_positions()
        if right
    ]
    return bool(spans) and all(start <= low and high <= end for low, high in spans)


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Some nodes and all below them, but for the insides of other scopes."""
    pending = list(nodes)
    while pending:
        yield (node := pending.pop())
        if isinstance(node, ast.comprehension):
            pending += [node.iter, *node.ifs]
        elif not isinstance(node, _SCOPES):
            pending += ast.iter_child_nodes(node)


def bound_names(nodes: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in own_nodes(nodes):
        match node:
            case ast.Name(ctx=ast.Store() | ast.Del()):
                names.add(node.id)
            case ast.alias():
                names.add(node.asname or node.name.partition(".")[0])
            case ast.AST() if isinstance(name := getattr(node, "name", None), str):
                names.add(name)
    return names


@dataclass(frozen=True)
class Outline:
    """What is needed of a function before its body is compiled."""

    names: frozenset[str]
    is_generator: bool
    has_closures: bool
    """Whether its variables may be read after it returns."""
    unstable: frozenset[str]
    """The names that `:=` may assign in the middle of an expression."""


@lru_cache(maxsize=256)
def outline(function: Function) -> Outline:
    body = function.body if isinstance(function.body, list) else [function.body]
    nodes = list(own_nodes(body))
    parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    declared = (node.names for node in nodes if isinstance(node, ast.Global | ast.Nonlocal))
    return Outline(
        frozenset(parameters | bound_names(body)).difference(*declared),
        any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes),
        any(isinstance(node, (*_SCOPES, ast.GeneratorExp)) for node in nodes),
        frozenset(node.target.id for node in nodes if isinstance(node, ast.NamedExpr)),
    )
