"""Spares a split its list where the mapper only counts the fields or takes some of them."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import chain

from redlib.compiler.ir.nodes import (
    Assign,
    Call,
    Captured,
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
    """Turns each such `split.on` into a `fields.cut`, in place."""
    writes = Counter(node.target for node in walk(body) if isinstance(node, Assign))
    wanted = _wanted_fields(body, writes)
    sources: dict[Var, list[Expr]] = {}

    def cut(statement: Stmt) -> list[Stmt]:
        for block in statement.blocks():
            block[:] = chain.from_iterable(map(cut, block))
        if not isinstance(statement, Assign) or (cuts := statement.target) not in wanted:
            return [statement]
        split = _bare(statement.value)
        assert isinstance(split, Call)
        before: list[Stmt] = []
        after: list[Stmt] = []
        args = list(split.args)
        source = sources[cuts] = args[:2]
        for at, each in enumerate(source):
            if isinstance(each, Call):
                args[at] = value = Var("t", TEXT, temporary=True)
                before.append(Assign(value, each))
            # Taking a field needs the text and the separator of the last cut that did not raise.
            if isinstance(each, Call) or (isinstance(each, Var) and writes[each]):
                source[at] = copy = Var(f"{cuts.name} source", TEXT)
                after.append(Assign(copy, args[at]))
        return [*before, Assign(cuts, _cut(tuple(args), wanted[cuts])), *after]

    def rewritten(expr: Expr) -> Expr:
        if not isinstance(expr, Call):
            return expr
        args = tuple(map(rewritten, expr.args))
        match _bare(args[0]) if expr.op in _ON_CUTS else None:
            case Var() as cuts if cuts in wanted:
                return _on_cuts(expr, (*sources[cuts], cuts), args[1:])
            case Call("split.on", (Var(), Const() | Captured(), _) as split):
                return _on_cuts(expr, (*split[:2], _cut(split, _reach(expr))), args[1:])
        return Call(expr.op, args, expr.type)

    body[:] = chain.from_iterable(map(cut, body))
    for statement in walk(body):
        if isinstance(statement, Headed):
            statement.value = rewritten(statement.value)


def _wanted_fields(body: list[Stmt], writes: Counter[Var]) -> dict[Var, int]:
    """How many fields are needed, for each variable that holds one split and needs no list."""
    reads = Counter(node for node in expressions_in(body) if isinstance(node, Var))
    reaches = defaultdict(list)
    for node in expressions_in(body):
        if isinstance(node, Call) and node.op in _ON_CUTS:
            reaches[id(_bare(node.args[0]))].append(_reach(node))
    return {
        fields: max(reaches[id(fields)], default=0)
        for node in walk(body)
        if isinstance(node, Assign) and _is_split(_bare(node.value))
        if writes[fields := node.target] == 1 and reads[fields] == len(reaches[id(fields)])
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
    return isinstance(expr, Call) and expr.op == "split.on"


def _cut(split: tuple[Expr, ...], wanted: int) -> Call:
    return Call("fields.cut", (*split, Const(wanted, INT)), INT)


def _on_cuts(use: Call, cuts: tuple[Expr, ...], index: tuple[Expr, ...]) -> Call:
    return Call(_ON_CUTS[use.op], (*cuts, *index) if index else cuts[-1:], use.type)
