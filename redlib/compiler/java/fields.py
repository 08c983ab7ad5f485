"""Spares a split its list where the mapper only counts the fields or takes some of them."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import chain

from redlib.compiler.ir.nodes import (
    Assign,
    Call,
    Const,
    Expr,
    Headed,
    Stmt,
    Var,
    expressions_in,
    walk,
)
from redlib.compiler.ir.types import INT, TEXT

_ALL = 2**31 - 1
_ON_CUTS = {"seq.at": "fields.at", "seq.get": "fields.get", "seq.length": "fields.count"}
"""What can be done with a split that has only been cut."""


def cut_where_enough(body: list[Stmt]) -> None:
    """Turns each such `split.on_byte` into a `fields.cut`, in place."""
    wanted = _wanted_fields(body)
    texts = {fields: Var(f"{fields.name} text", TEXT) for fields in wanted}

    def rewritten(expr: Expr) -> Expr:
        if not isinstance(expr, Call):
            return expr
        args = tuple(map(rewritten, expr.args))
        if expr.op in _ON_CUTS:
            match _bare(args[0]):
                case Var() as cuts if cuts in wanted:
                    return _on_cuts(expr, texts[cuts], cuts, args[1:])
                case Call("split.on_byte", (Var() as text, byte)):
                    return _on_cuts(expr, text, _cut(text, byte, _reach(expr)), args[1:])
        return Call(expr.op, args, expr.type)

    def steps(statement: Stmt) -> list[Stmt]:
        for block in statement.blocks():
            block[:] = chain.from_iterable(map(steps, block))
        if isinstance(statement, Headed):
            statement.value = rewritten(statement.value)
        if isinstance(statement, Assign) and (cuts := statement.target) in wanted:
            split = _bare(statement.value)
            assert isinstance(split, Call)
            text, byte = split.args
            return [Assign(texts[cuts], text), Assign(cuts, _cut(texts[cuts], byte, wanted[cuts]))]
        return [statement]

    body[:] = chain.from_iterable(map(steps, body))


def _wanted_fields(body: list[Stmt]) -> dict[Var, int]:
    """How many fields are needed, for each variable that only holds splits and needs no list."""
    only_splits: dict[Var, bool] = defaultdict(lambda: True)
    for statement in walk(body):
        if isinstance(statement, Assign):
            only_splits[statement.target] &= _is_split(_bare(statement.value))
    reads = Counter(node for node in expressions_in(body) if isinstance(node, Var))
    reaches = defaultdict(list)
    for node in expressions_in(body):
        if isinstance(node, Call) and node.op in _ON_CUTS:
            reaches[id(_bare(node.args[0]))].append(_reach(node))
    return {
        variable: max(reaches[id(variable)], default=0)
        for variable, is_split in only_splits.items()
        if is_split and reads[variable] == len(reaches[id(variable)])
    }


def _reach(use: Call) -> int:
    match use.args:
        case [_]:
            return 0
        case [_, Const(value=int(index))] if 0 <= index < _ALL:
            return index + 1
    return _ALL


def _bare(expr: Expr) -> Expr:
    return _bare(expr.args[0]) if isinstance(expr, Call) and expr.op == "retype" else expr


def _is_split(expr: Expr) -> bool:
    return isinstance(expr, Call) and expr.op == "split.on_byte"


def _cut(text: Expr, byte: Expr, wanted: int) -> Call:
    return Call("fields.cut", (text, byte, Const(wanted, INT)), INT)


def _on_cuts(use: Call, text: Expr, cuts: Expr, index: tuple[Expr, ...]) -> Call:
    return Call(_ON_CUTS[use.op], (text, cuts, *index) if index else (cuts,), use.type)
