r"""Finds the choices that a backtracker need not try, from the characters that can come next.

In the usual pattern for a log, such as `(\S+) "([^"]*)"`, that leaves no choice at all.
"""

from redlib.compiler.regex.instructions import (
    EVERY_CHARACTER,
    REPEATS,
    Characters,
    Instruction,
    Op,
)

_AT_ENDS = {Op.TEXT_END: 0, Op.LAST_LINE_END: 1 << ord("\n"), Op.LINE_END: 1 << ord("\n")}


def passed_in_search(code: list[Instruction]) -> Characters:
    """The characters that no match starts with."""
    return EVERY_CHARACTER & ~_next_characters(code, 0, may_end=True)


def with_shortcuts(code: list[Instruction]) -> list[Instruction]:
    return [_with_shortcut(code, at) for at in range(len(code))]


def _with_shortcut(code: list[Instruction], at: int) -> Instruction:
    step = code[at]
    if step.op not in (Op.GREEDY, Op.LAZY):
        return step
    if step.more == 0:
        return step._replace(op=Op.POSSESSIVE)
    # A greedy repeat gives nothing back to end the match sooner: it could have ended it later.
    passed = step.members & ~_next_characters(code, at + 1, may_end=step.op is Op.LAZY)
    if passed == step.members:
        return step._replace(op=Op.POSSESSIVE)
    return step._replace(passed=passed)


def _next_characters(code: list[Instruction], start: int, may_end: bool) -> Characters:
    """The characters in front of which the code from `start` on might succeed.

    Without `may_end`, a way to the end that neither takes nor tests anything does not count.
    """
    found: Characters = 0
    pending, seen = [(start, may_end)], set()
    while pending:
        if (state := pending.pop()) in seen:
            continue
        seen.add(state)
        at, counts = state
        step = code[at]
        if step.op in (Op.MATCH, Op.LOOK_END):
            found |= EVERY_CHARACTER if counts else 0
        elif step.op is Op.TEXT:
            found |= 1 << ord(step.text[0])
        elif step.op in _AT_ENDS:
            found |= _AT_ENDS[step.op]
        elif step.op in REPEATS:
            found |= step.members
            if step.least == 0:
                pending.append((at + 1, counts))
        elif step.op is Op.FORK:
            pending += [(at + 1, counts), (at + step.distance, counts)]
        else:
            is_test = step.op not in (Op.JUMP, Op.SAVE)
            pending.append((at + (step.distance or 1), counts or is_test))
    return found
