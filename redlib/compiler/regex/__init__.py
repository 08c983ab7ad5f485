"""Translates a compiled pattern into the ints that `redlib.runtime.Regex` runs.

Python parses the pattern and decides which characters each class holds, so Unicode rules and
case folding are those of the running Python.
"""

import re
from functools import lru_cache

from redlib.compiler.regex.instructions import Program
from redlib.compiler.regex.shortcuts import passed_in_search, with_shortcuts
from redlib.compiler.regex.translation import instructions, parse, run_classes

__all__ = ["translate"]


@lru_cache(maxsize=64)
def translate(pattern: re.Pattern[str]) -> tuple[int, ...]:
    """The program for a pattern, or a ValueError that says what in it cannot be compiled."""
    if not isinstance(pattern.pattern, str):
        raise ValueError("a bytes pattern is not compiled; use a str pattern")
    nodes = parse(pattern)
    code = instructions(nodes, pattern.flags)
    run = run_classes(nodes, pattern.flags)
    return Program(pattern.groups, run, passed_in_search(code), with_shortcuts(code)).encode()
