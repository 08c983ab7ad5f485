"""Turns the tree that Python's parser makes of a pattern into instructions."""

import re
from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from typing import Any

from redlib.compiler.regex.instructions import Characters, Instruction, Op
from redlib.compiler.unicode import LIMIT, every_character

# Python's own parser has no public name, and nothing else reads a pattern exactly as it does.
_parser: Any = import_module("re._parser")
_compiler: Any = import_module("re._compiler")

_Node = tuple[Any, Any]
_Code = list[Instruction]

_MAX_INSTRUCTIONS = 5000
_LONGEST_TEXT = 8
_ONE_CHARACTER = (_parser.LITERAL, _parser.NOT_LITERAL, _parser.ANY, _parser.IN)
_WORD: _Node = (_parser.IN, [(_parser.CATEGORY, _parser.CATEGORY_WORD)])
_BOUNDARY: _Node = (_parser.AT, _parser.AT_BOUNDARY)
_REPEATS = {
    _parser.MAX_REPEAT: Op.GREEDY,
    _parser.MIN_REPEAT: Op.LAZY,
    _parser.POSSESSIVE_REPEAT: Op.POSSESSIVE,
}
# Without and with MULTILINE.
_ANCHORS = {
    _parser.AT_BEGINNING: (Op.TEXT_START, Op.LINE_START),
    _parser.AT_BEGINNING_STRING: (Op.TEXT_START, Op.TEXT_START),
    _parser.AT_END: (Op.LAST_LINE_END, Op.LINE_END),
    _parser.AT_END_STRING: (Op.TEXT_END, Op.TEXT_END),
}


def parse(pattern: re.Pattern[str]) -> list[_Node]:
    return list(_parser.parse(pattern.pattern, pattern.flags))


def instructions(nodes: list[_Node], flags: int) -> _Code:
    return [*_sequence(nodes, flags), Instruction(Op.MATCH)]


def run_classes(nodes: list[_Node], flags: int) -> tuple[Characters, Characters] | None:
    r"""The first and the other characters of a pattern like `\w+` or `[A-Z][A-Z']*`."""
    if len(nodes) == 3 and nodes[0] == nodes[2] == _BOUNDARY:
        inner = run_classes(nodes[1:2], flags)
        return inner if inner and inner[0] == _members(_WORD, flags) else None
    if len(nodes) in (1, 2) and nodes[-1][0] is _parser.MAX_REPEAT:
        least, most, body = nodes[-1][1]
        first = nodes[0] if len(nodes) == 2 else body[0] if body else nodes[0]
        is_run = least == 2 - len(nodes) and most == _parser.MAXREPEAT
        if is_run and _is_one_character(body) and _is_one_character([first]):
            start, rest = _members(first, flags), _members(body[0], flags)
            if not start & ~rest:
                return start, rest
    return None


def _sequence(nodes: Sequence[_Node], flags: int) -> _Code:
    code: _Code = []
    text = ""
    for node in nodes:
        if not (character := _literal(node, flags)):
            code, text = code + _node(node, flags), ""
        elif text and len((text + character).encode()) <= _LONGEST_TEXT:
            code[-1] = Instruction(Op.TEXT, text := text + character)
        else:
            code.append(Instruction(Op.TEXT, text := character))
        _check_size(len(code))
    return code


def _literal(node: _Node, flags: int) -> str | None:
    """The one character that a node matches, if its bytes can be looked for."""
    op, code = node
    if op is not _parser.LITERAL or code >= LIMIT or 0xD800 <= code < 0xE000:
        return None
    is_caseless = code < 0x80 and not chr(code).isalpha()
    return chr(code) if is_caseless or not flags & re.IGNORECASE else None


def _node(node: _Node, flags: int) -> _Code:
    op, argument = node
    if op in _ONE_CHARACTER:
        return [Instruction(Op.POSSESSIVE, members=_members(node, flags), least=1)]
    if op in _REPEATS:
        return _repeat(_REPEATS[op], argument, flags)
    if op is _parser.SUBPATTERN:
        return _group(argument, flags)
    if op is _parser.BRANCH:
        return _branch(argument[1], flags)
    if op is _parser.AT and argument in _ANCHORS:
        return [Instruction(_ANCHORS[argument][bool(flags & re.MULTILINE)])]
    if op is _parser.AT:
        return [Instruction(Op.BOUNDARY, members=_members(_WORD, flags), wanted=node == _BOUNDARY)]
    if op in (_parser.ASSERT, _parser.ASSERT_NOT):
        return _look(op is _parser.ASSERT, argument, flags)
    raise ValueError("back references, conditionals and atomic groups are not compiled")


def _group(argument: Any, flags: int) -> _Code:
    number, added, removed, body = argument
    if added & (re.ASCII | re.UNICODE):
        raise ValueError("an ASCII or UNICODE flag is compiled only for the whole pattern")
    code = _sequence(body, (flags | added) & ~removed)
    if number is None:
        return code
    return [Instruction(Op.SAVE, slot=2 * number), *code, Instruction(Op.SAVE, slot=2 * number + 1)]


def _branch(choices: Sequence[Sequence[_Node]], flags: int) -> _Code:
    code = _sequence(choices[-1], flags)
    for choice in reversed(choices[:-1]):
        first = _sequence(choice, flags)
        code = [_fork(len(first) + 2), *first, _jump(len(code) + 1), *code]
        _check_size(len(code))
    return code


def _repeat(op: Op, argument: Any, flags: int) -> _Code:
    least, most, body = argument
    more = -1 if most == _parser.MAXREPEAT else most - least
    if _is_one_character(body) and least + more < 2**31:
        return [Instruction(op, members=_members(body[0], flags), least=least, more=more)]
    if op is Op.POSSESSIVE:
        raise ValueError("a possessive repeat is compiled only for a single character")
    if most > 1 and body.getwidth()[0] == 0:
        raise ValueError("a repeated group that can be empty is not compiled; use + inside it")
    once = _sequence(body, flags)
    _check_size((least + max(more, 1)) * len(once))
    if more < 0:
        loop = _optional(op, [*once, _jump(0)])
        return [*once * least, *loop[:-1], _jump(1 - len(loop))]
    rest: _Code = []
    for _ in range(more):
        rest = _optional(op, once + rest)
    return [*once * least, *rest]


def _look(wanted: bool, argument: Any, flags: int) -> _Code:
    direction, body = argument
    code = _sequence(body, flags)
    if any(step.op is Op.SAVE for step in code):
        raise ValueError("a group inside a lookaround is not compiled; write (?:...)")
    back = body.getwidth()[0] if direction < 0 else 0
    look = Instruction(Op.LOOK, distance=len(code) + 2, wanted=wanted, least=back)
    return [look, *code, Instruction(Op.LOOK_END)]


def _optional(op: Op, code: _Code) -> _Code:
    if op is Op.GREEDY:
        return [_fork(len(code) + 1), *code]
    return [_fork(2), _jump(len(code) + 1), *code]


def _fork(distance: int) -> Instruction:
    return Instruction(Op.FORK, distance=distance)


def _jump(distance: int) -> Instruction:
    return Instruction(Op.JUMP, distance=distance)


def _check_size(count: int) -> None:
    if count > _MAX_INSTRUCTIONS:
        raise ValueError(f"the pattern is over {_MAX_INSTRUCTIONS} steps long; shorten it")


def _is_one_character(nodes: Sequence[_Node]) -> bool:
    return len(nodes) == 1 and nodes[0][0] in _ONE_CHARACTER


def _members(node: _Node, flags: int) -> Characters:
    """What a one-character node matches."""
    op, argument = node
    return _matched_by(op, tuple(argument) if op is _parser.IN else argument, flags)


@lru_cache(maxsize=512)
def _matched_by(op: Any, argument: Any, flags: int) -> Characters:
    state = _parser.State()
    one = _parser.SubPattern(state, [(op, argument)])
    run = _parser.SubPattern(state, [(_parser.MAX_REPEAT, (1, _parser.MAXREPEAT, one))])
    matches = _compiler.compile(run, flags & ~re.DEBUG).finditer(every_character())
    return sum((1 << match.end()) - (1 << match.start()) for match in matches)
