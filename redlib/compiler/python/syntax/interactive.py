"""Where the source of a function may be when no file has it. Each is a guess, to be verified."""

from __future__ import annotations

import linecache
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from types import CodeType

_MOST_RECALLED = 1000
_LONGEST_SCRIPT = 16 << 20


def guesses(code: CodeType) -> Iterator[str]:
    name = code.co_filename
    if registered := getattr(linecache, "_getlines_from_code", None):
        yield "".join(registered(code))  # From Python 3.13, for the prompt and for `-c`.
    if name == "<string>" and sys.argv[:1] == ["-c"] and len(sys.orig_argv) > len(sys.argv):
        yield sys.orig_argv[-len(sys.argv)]
    elif name == "<stdin>":
        yield _redirected_input()
        yield from _typed_statements(code)
    elif name.startswith(("<timed ", "<magic-")):
        yield from _cell_bodies()


def _redirected_input() -> str:
    """The script of `python < script.py`. A pipe cannot be read twice."""
    with suppress(OSError, ValueError, AttributeError):
        status = os.fstat(0)
        if stat.S_ISREG(status.st_mode) and status.st_size <= _LONGEST_SCRIPT:
            return os.pread(0, status.st_size, 0).decode()
    return ""


def _typed_statements(code: CodeType) -> Iterator[str]:
    """Statements in the prompt's history that have a function on the right line, latest first."""
    readline = sys.modules.get("readline")
    if readline is None:
        return
    last = readline.get_current_history_length()
    numbers = range(max(last - _MOST_RECALLED, 0) + 1, last + 1)
    lines = "\n".join(readline.get_history_item(n) or "" for n in numbers).split("\n")
    word = code.co_name.strip("<>")
    for start in reversed(range(len(lines) - code.co_firstlineno + 1)):
        line = lines[start + code.co_firstlineno - 1]
        if word in line or line.lstrip().startswith("@"):
            head = [*takewhile(lambda text: text.startswith("@"), lines[start:])]
            rest = takewhile(lambda text: text[:1] in " \t)]}#", lines[start + len(head) + 1 :])
            yield "\n".join([*lines[start : start + len(head) + 1], *rest, ""])


def _cell_bodies() -> Iterator[str]:
    """What IPython's `%%time` and `%%timeit` have run, latest first."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    cells = shell.history_manager.input_hist_raw[-_MOST_RECALLED:] if shell else []
    for cell in reversed(cells):
        if cell.lstrip().startswith("%%time"):
            yield shell.transform_cell(cell.lstrip().partition("\n")[2])  # type: ignore[union-attr]
