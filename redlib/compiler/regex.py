"""Translates a compiled pattern into the ints that `redlib.runtime.Regex` runs.

Python parses the pattern and decides which characters each class holds, so Unicode rules and
case folding are those of the running Python.
"""

import re
import sys
from array import array
from collections.abc import Sequence
from enum import IntEnum
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

# Python's own parser has no public name, and nothing else reads a pattern exactly as it does.
_parser: Any = import_module("re._parser")
_compiler: Any = import_module("re._compiler")

_Node = tuple[Any, Any]
_Instruction = tuple[int, int, int, int]

_CODE_POINTS = 0x20000  # CharClass.LIMIT in Java
_MAX_INSTRUCTIONS = 5000
_WIDTH = 4
_ONE_CHARACTER = (_parser.LITERAL, _parser.NOT_LITERAL, _parser.ANY, _parser.IN)
_WORD: _Node = (_parser.IN, [(_parser.CATEGORY, _parser.CATEGORY_WORD)])
_BOUNDARY: _Node = (_parser.AT, _parser.AT_BOUNDARY)


class _Op(IntEnum):
    """As in `redlib.runtime.Backtracker`. A FORK goes on, and jumps if that fails."""

    MATCH = 0
    BYTE = 1
    GREEDY = 2
    LAZY = 3
    POSSESSIVE = 4
    FORK = 5
    JUMP = 6
    SAVE = 7
    TEXT_START = 8
    TEXT_END = 9
    LAST_LINE_END = 10
    LINE_START = 11
    LINE_END = 12
    BOUNDARY = 13
    LOOK = 14
    LOOK_END = 15


_REPEATS = {
    _parser.MAX_REPEAT: _Op.GREEDY,
    _parser.MIN_REPEAT: _Op.LAZY,
    _parser.POSSESSIVE_REPEAT: _Op.POSSESSIVE,
}
# Without and with MULTILINE.
_ANCHORS = {
    _parser.AT_BEGINNING: (_Op.TEXT_START, _Op.LINE_START),
    _parser.AT_BEGINNING_STRING: (_Op.TEXT_START, _Op.TEXT_START),
    _parser.AT_END: (_Op.LAST_LINE_END, _Op.LINE_END),
    _parser.AT_END_STRING: (_Op.TEXT_END, _Op.TEXT_END),
}


@lru_cache(maxsize=64)
def translate(pattern: re.Pattern[str]) -> tuple[int, ...]:
    """The program for a pattern, or a ValueError that says what in it cannot be compiled."""
    if not isinstance(pattern.pattern, str):
        raise ValueError("a bytes pattern is not compiled; use a str pattern")
    nodes = list(_parser.parse(pattern.pattern, pattern.flags))
    translator = _Translator()
    code = [*translator.sequence(nodes, pattern.flags), _instruction(_Op.MATCH)]
    run = translator.run_classes(nodes, pattern.flags)
    classes = [number for ranges in translator.classes for number in (len(ranges), *ranges)]
    instructions = [int(number) for instruction in code for number in instruction]
    return (pattern.groups, len(translator.classes), *classes, *run, *instructions)


def _instruction(op: _Op, first: int = 0, second: int = 0, third: int = 0) -> _Instruction:
    return op, first, second, third


def _jump(op: _Op, distance: int) -> _Instruction:
    return _instruction(op, distance * _WIDTH)


class _Translator:
    def __init__(self) -> None:
        self.classes: list[tuple[int, ...]] = []

    def class_of(self, node: _Node, flags: int) -> int:
        op, argument = node
        ranges = _members(op, tuple(argument) if op is _parser.IN else argument, flags)
        if ranges not in self.classes:
            self.classes.append(ranges)
        return self.classes.index(ranges)

    def run_classes(self, nodes: list[_Node], flags: int) -> tuple[int, int]:
        r"""The first and other characters of a pattern like `\w+` or `[A-Z][A-Z']*`, else -1."""
        if len(nodes) == 3 and nodes[0] == nodes[2] == _BOUNDARY:
            inner = self.run_classes(nodes[1:2], flags)
            return inner if inner[0] == self.class_of(_WORD, flags) else (-1, -1)
        if len(nodes) in (1, 2) and nodes[-1][0] is _parser.MAX_REPEAT:
            least, most, body = nodes[-1][1]
            first = nodes[0] if len(nodes) == 2 else body[0] if body else nodes[0]
            is_run = least == 2 - len(nodes) and most == _parser.MAXREPEAT
            if is_run and _is_one_character(body) and _is_one_character([first]):
                start, rest = self.class_of(first, flags), self.class_of(body[0], flags)
                if _is_subset(self.classes[start], self.classes[rest]):
                    return start, rest
        return -1, -1

    def sequence(self, nodes: Sequence[_Node], flags: int) -> list[_Instruction]:
        code: list[_Instruction] = []
        for node in nodes:
            code += self.node(node, flags)
            _check_size(len(code))
        return code

    def node(self, node: _Node, flags: int) -> list[_Instruction]:
        op, argument = node
        if op is _parser.LITERAL and argument < 0x80 and not flags & re.IGNORECASE:
            return [_instruction(_Op.BYTE, argument)]
        if op in _ONE_CHARACTER:
            return [_instruction(_Op.GREEDY, self.class_of(node, flags), 1, 0)]
        if op in _REPEATS:
            return self.repeat(_REPEATS[op], argument, flags)
        if op is _parser.SUBPATTERN:
            return self.group(argument, flags)
        if op is _parser.BRANCH:
            return self.branch(argument[1], flags)
        if op is _parser.AT and argument in _ANCHORS:
            return [_instruction(_ANCHORS[argument][bool(flags & re.MULTILINE)])]
        if op is _parser.AT:
            return [_instruction(_Op.BOUNDARY, self.class_of(_WORD, flags), node == _BOUNDARY)]
        if op in (_parser.ASSERT, _parser.ASSERT_NOT):
            return self.look(op is _parser.ASSERT, argument, flags)
        raise ValueError("back references, conditionals and atomic groups are not compiled")

    def group(self, argument: Any, flags: int) -> list[_Instruction]:
        number, added, removed, body = argument
        if added & (re.ASCII | re.UNICODE):
            raise ValueError("an ASCII or UNICODE flag is compiled only for the whole pattern")
        code = self.sequence(body, (flags | added) & ~removed)
        if number is None:
            return code
        return [_instruction(_Op.SAVE, 2 * number), *code, _instruction(_Op.SAVE, 2 * number + 1)]

    def branch(self, choices: Sequence[Sequence[_Node]], flags: int) -> list[_Instruction]:
        code = self.sequence(choices[-1], flags)
        for choice in reversed(choices[:-1]):
            first = self.sequence(choice, flags)
            code = [_jump(_Op.FORK, len(first) + 2), *first, _jump(_Op.JUMP, len(code) + 1), *code]
            _check_size(len(code))
        return code

    def repeat(self, op: _Op, argument: Any, flags: int) -> list[_Instruction]:
        least, most, body = argument
        more = -1 if most == _parser.MAXREPEAT else most - least
        if _is_one_character(body) and least + more < 2**31:
            return [_instruction(op, self.class_of(body[0], flags), least, more)]
        if op is _Op.POSSESSIVE:
            raise ValueError("a possessive repeat is compiled only for a single character")
        if most > 1 and body.getwidth()[0] == 0:
            raise ValueError("a repeated group that can be empty is not compiled; use + inside it")
        once = self.sequence(body, flags)
        _check_size((least + max(more, 1)) * len(once))
        if more < 0:
            loop = _optional(op, [*once, _instruction(_Op.JUMP)])
            return [*once * least, *loop[:-1], _jump(_Op.JUMP, 1 - len(loop))]
        rest: list[_Instruction] = []
        for _ in range(more):
            rest = _optional(op, once + rest)
        return [*once * least, *rest]

    def look(self, wanted: bool, argument: Any, flags: int) -> list[_Instruction]:
        direction, body = argument
        code = self.sequence(body, flags)
        if any(instruction[0] is _Op.SAVE for instruction in code):
            raise ValueError("a group inside a lookaround is not compiled; write (?:...)")
        back = body.getwidth()[0] if direction < 0 else 0
        look = _instruction(_Op.LOOK, (len(code) + 2) * _WIDTH, wanted, back)
        return [look, *code, _instruction(_Op.LOOK_END)]


def _optional(op: _Op, code: list[_Instruction]) -> list[_Instruction]:
    if op is _Op.GREEDY:
        return [_jump(_Op.FORK, len(code) + 1), *code]
    return [_jump(_Op.FORK, 2), _jump(_Op.JUMP, len(code) + 1), *code]


def _check_size(instructions: int) -> None:
    if instructions > _MAX_INSTRUCTIONS:
        raise ValueError(f"the pattern is over {_MAX_INSTRUCTIONS} steps long; shorten it")


def _is_one_character(nodes: Sequence[_Node]) -> bool:
    return len(nodes) == 1 and nodes[0][0] in _ONE_CHARACTER


def _is_subset(part: tuple[int, ...], whole: tuple[int, ...]) -> bool:
    def bits(ranges: tuple[int, ...]) -> int:
        pairs = zip(ranges[::2], ranges[1::2], strict=True)
        return sum((2 << last) - (1 << first) for first, last in pairs)

    return part == whole or not bits(part) & ~bits(whole)


@cache
def _every_character() -> str:
    code_points = array("I", range(_CODE_POINTS)).tobytes()
    return code_points.decode(f"utf-32-{sys.byteorder[0]}e", "surrogatepass")


@lru_cache(maxsize=512)
def _members(op: Any, argument: Any, flags: int) -> tuple[int, ...]:
    """The first and last code point of each range that a one-character node matches."""
    state = _parser.State()
    one = _parser.SubPattern(state, [(op, argument)])
    run = _parser.SubPattern(state, [(_parser.MAX_REPEAT, (1, _parser.MAXREPEAT, one))])
    matches = _compiler.compile(run, flags & ~re.DEBUG).finditer(_every_character())
    return tuple(bound for match in matches for bound in (match.start(), match.end() - 1))
