"""Turns a front end's one operation a statement into code that a person can read."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from redlib.compiler.ir.nodes import (
    Assign,
    Block,
    Break,
    Call,
    Continue,
    Do,
    Emit,
    Expr,
    HandBack,
    Headed,
    If,
    Label,
    Loop,
    Stmt,
    Throw,
    Try,
    Var,
    effect_of,
    expressions_in,
    subexpressions,
    walk,
)
from redlib.compiler.ir.operations import Effect
from redlib.compiler.ir.types import BOOL

_LARGEST_EXPRESSION = 12
_LONGEST_LOOK = 40
_OPPOSITES = {"eq": "ne", "ne": "eq"}


def tidy(body: list[Stmt]) -> list[Stmt]:
    body = _flatten(_without_dead(body, _live_variables(body)))
    _name_temporaries(body)
    reads = Counter(node for node in expressions_in(body) if isinstance(node, Var))
    writes = Counter(node.target for node in walk(body) if isinstance(node, Assign))
    return _nest(body, reads, writes)


def negation(condition: Expr) -> Expr:
    if isinstance(condition, Call) and condition.op == "not":
        return condition.args[0]
    if isinstance(condition, Call) and condition.op in _OPPOSITES:
        return replace(condition, op=_OPPOSITES[condition.op])
    return Call("not", (condition,), BOOL)


def _live_variables(body: list[Stmt]) -> set[Var]:
    needs: dict[Var | None, list[Var]] = defaultdict(list)
    for statement in walk(body):
        if isinstance(statement, Headed):
            user = None
            if isinstance(statement, Assign) and effect_of(statement.value) <= Effect.READS:
                user = statement.target
            needs[user] += (v for v in subexpressions(statement.value) if isinstance(v, Var))
    live: set[Var] = set()
    pending = needs.pop(None, [])
    while pending:
        live.add(variable := pending.pop())
        pending += needs.pop(variable, [])
    return live


def _without_dead(block: list[Stmt], live: set[Var]) -> list[Stmt]:
    kept: list[Stmt] = []
    for statement in block:
        for inner in statement.blocks():
            inner[:] = _without_dead(inner, live)
        if not isinstance(statement, Assign) or statement.target in live:
            kept.append(statement)
        elif effect_of(statement.value) > Effect.READS:
            kept.append(Do(statement.value))
    return kept


def _name_temporaries(body: list[Stmt]) -> None:
    """Where a variable only ever copies a temporary of its block, lets that do for both."""
    writes = Counter(node.target for node in walk(body) if isinstance(node, Assign))
    reads = Counter(node for node in expressions_in(body) if isinstance(node, Var))
    same: dict[Var, Var] = {}
    for block in (body, *(inner for statement in walk(body) for inner in statement.blocks())):
        settled: set[Var] = set()
        for at, statement in enumerate(block):
            if not isinstance(statement, Assign) or writes[target := statement.target] > 1:
                continue
            source = statement.value
            if (
                isinstance(source, Var)
                and source in settled
                and _is_local(target, block[at:], reads)
            ):
                same[target] = kept = same.get(source, source)
                if kept.temporary and not target.temporary:
                    kept.name, kept.temporary = target.name, False
            settled.add(target)
        block[:] = [s for s in block if not (isinstance(s, Assign) and s.target in same)]
    for statement in walk(body):
        if isinstance(statement, Headed):
            statement.value = _substituted(statement.value, same)


def _is_local(variable: Var, block: list[Stmt], reads: Counter[Var]) -> bool:
    """Whether all reads of a variable are in the next few statements."""
    uses = (node for node in expressions_in(block[:_LONGEST_LOOK]) if node is variable)
    return sum(1 for _ in uses) == reads[variable]


def _flatten(block: list[Stmt]) -> list[Stmt]:
    """Removes the blocks that no jump needs."""
    flat: list[Stmt] = []
    for statement in block:
        for inner in statement.blocks():
            inner[:] = _flatten(inner)
        if isinstance(statement, Loop):
            if statement.body and type(last := statement.body[-1]) is Block:
                _retarget(last.body, last.label, Continue(statement.label))
                statement.body[-1:] = last.body
        elif isinstance(statement, Block):
            _leave_by_falling(statement.body, statement.label)
            if not _jumps_to(statement.body, statement.label):
                flat += statement.body
                continue
        flat.append(statement)
    return flat


def _leave_by_falling(block: list[Stmt], label: Label) -> None:
    """Rewrites the jumps to a label that stands just after a block."""
    last = block[-1] if block else None
    if isinstance(last, Break) and last.label is label:
        block.pop()
        _leave_by_falling(block, label)
    elif isinstance(last, Block):
        _retarget(last.body, label, Break(last.label))
    elif last:
        for inner in last.blocks():
            _leave_by_falling(inner, label)


def _retarget(block: list[Stmt], label: Label, jump: Stmt) -> None:
    for at, statement in enumerate(block):
        if isinstance(statement, Break) and statement.label is label:
            block[at] = jump
        for inner in statement.blocks():
            _retarget(inner, label, jump)


def _jumps_to(block: list[Stmt], label: Label) -> bool:
    return any(isinstance(node, Break) and node.label is label for node in walk(block))


def _nest(block: list[Stmt], reads: Counter[Var], writes: Counter[Var]) -> list[Stmt]:
    """Puts each temporary that is used once, by the next statement, in the place of its use."""
    nested: list[Stmt] = []
    for statement in block:
        for inner in statement.blocks():
            inner[:] = _nest(inner, reads, writes)
        if isinstance(statement, Try) and not statement.handlers:
            nested += statement.body
            continue
        if isinstance(statement, If):
            statement = _as_selection(statement, writes)
        while isinstance(statement, Headed) and nested and isinstance(last := nested[-1], Assign):
            single = last.target.temporary and reads[last.target] == writes[last.target] == 1
            if not single or not _can_move(last, statement):
                break
            statement.value = _substituted(statement.value, {last.target: last.value})
            nested.pop()
        nested += _straightened(statement) if isinstance(statement, If) else [statement]
    return nested


def _as_selection(choice: If, writes: Counter[Var]) -> Stmt:
    match choice.then, choice.otherwise:
        case [Assign() as yes], [Assign() as no] if yes.target is no.target:
            value = Call("select", (choice.value, yes.value, no.value), yes.target.type)
            if effect_of(value) < Effect.WRITES and _size(value) <= 2 * _LARGEST_EXPRESSION:
                writes[yes.target] -= 1
                return Assign(yes.target, value)
    return choice


def _straightened(choice: If) -> list[Stmt]:
    if not choice.then and choice.otherwise:
        return [If(negation(choice.value), choice.otherwise)]
    if choice.then and isinstance(choice.then[-1], Break | Continue | HandBack | Throw):
        return [If(choice.value, choice.then), *choice.otherwise]
    return [choice]


def _can_move(assignment: Assign, user: Headed) -> bool:
    effect = effect_of(assignment.value)
    nodes = list(subexpressions(user.value))
    place = next((at for at, node in enumerate(nodes) if node is assignment.target), None)
    if place is None or effect is Effect.WRITES:
        return False
    if nodes[1:] and _size(user.value) + _size(assignment.value) > _LARGEST_EXPRESSION:
        return False
    # A printer takes the row for a value before it works the value out.
    if isinstance(user, Emit):
        return False
    if effect is Effect.PURE:
        return True
    skippable = (
        inner
        for node in nodes
        if isinstance(node, Call) and node.op == "select"
        for side in node.args[1:]
        for inner in subexpressions(side)
    )
    return all(node is not assignment.target for node in skippable) and all(
        effect_of(node) is Effect.PURE for node in nodes[:place]
    )


def _substituted(expr: Expr, values: Mapping[Var, Expr]) -> Expr:
    if isinstance(expr, Call):
        args = tuple(_substituted(arg, values) for arg in expr.args)
        return negation(args[0]) if expr.op == "not" else Call(expr.op, args, expr.type)
    return values.get(expr, expr) if isinstance(expr, Var) else expr


def _size(expr: Expr) -> int:
    return sum(1 for _ in subexpressions(expr))
