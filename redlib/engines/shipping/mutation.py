"""Sees that a mapper writes to what it shares with its caller: in a worker, that would be lost.

`find_write` reads the bytecode, so a job can be refused before it starts. `Watch` compares
before and after, and so catches what goes through an alias or an argument.
"""

from __future__ import annotations

import dis
import inspect
import math
import types
from collections import deque
from collections.abc import Callable, Iterator
from time import monotonic, thread_time
from typing import Any

from redlib.engines.errors import NotPortableError
from redlib.engines.shipping.bytecode import cells, codes, globals_read
from redlib.engines.shipping.reach import Reach

_MUTATORS = frozenset(
    "add add_all append appendleft clear difference_update discard extend extendleft insert "  # noqa: SIM905
    "intersection_update pop popitem popleft put remove reverse set setdefault sort subtract "
    "symmetric_difference_update update".split()
)
_MUTABLE = (dict, list, set, deque, bytearray)
_MUTABLE_BY_NAME = ("Reducible", "Accumulator", "Queue", "SimpleQueue")
_STORES = frozenset({"STORE_SUBSCR", "DELETE_SUBSCR", "STORE_SLICE", "STORE_ATTR", "DELETE_ATTR"})
_UNKNOWN = object()

_ADVICE = 'yield the value instead, or use engine="serial" or "threads"'


def find_write(mapper: object, reach: Reach | None = None) -> str | None:
    """Where the mapper or a helper writes to a global, a cell or a default, if it plainly does."""
    if not isinstance(mapper, types.FunctionType | types.MethodType):
        call = inspect.getattr_static(type(mapper), "__call__", None)
        bound = types.MethodType(call, mapper) if isinstance(call, types.FunctionType) else None
    else:
        bound = mapper if isinstance(mapper, types.MethodType) else None
    for function in (reach or Reach(mapper)).functions:
        shared = globals_read(function) | cells(function)
        own = function.__code__
        arguments = _defaults(function) if function is mapper else {}
        if bound is not None and function is bound.__func__ and own.co_argcount:
            arguments[own.co_varnames[0]] = bound.__self__
        for code in codes(own):
            for name, line in _writes(code, own, shared, arguments if code is own else {}):
                return f"{function.__name__} writes to `{name}` ({code.co_filename}, line {line})"
    return None


def refuse_writer(mapper: object, reach: Reach | None = None) -> None:
    """Raise if the mapper cannot leave this process, because it writes to shared values."""
    if write := find_write(mapper, reach):
        raise NotPortableError(f"{write}, which another process cannot do for this one; {_ADVICE}")


class Watch:
    """Notices that the values which a mapper shares have changed.

    A large table is slow to compare, so only some checks do. The others still see its length, and
    all of anything small.
    """

    def __init__(self, mapper: object, most_bytes: float = math.inf) -> None:
        self._whole = _Digest(lambda: Reach(mapper).digest, Reach(mapper, most_bytes).digest)
        self._skimmed = _Digest(lambda: Reach(mapper, skim=True).digest)

    def check(self) -> None:
        if self._whole.has_changed() or self._skimmed.has_changed():
            raise NotPortableError(
                "the mapper changed a global, a captured variable, a default or its own "
                f"attributes, which another process cannot do for this one; {_ADVICE}"
            )


class _Digest:
    _SHARE_OF_TIME = 0.02

    def __init__(self, compute: Callable[[], bytes], first: bytes | None = None) -> None:
        self._compute = compute
        self._first = first or compute()
        self._due = 0.0

    def has_changed(self) -> bool:
        """If computing it is costly, False until it is due again."""
        if monotonic() < self._due:
            return False
        began = thread_time()  # A pause of the machine is no cost.
        changed = self._compute() != self._first
        cost = thread_time() - began
        self._due = monotonic() + cost / self._SHARE_OF_TIME if cost > 0.002 else 0.0
        return changed


def _defaults(function: types.FunctionType) -> dict[str, Any]:
    names = function.__code__.co_varnames[1 : function.__code__.co_argcount]
    positional = zip(reversed(names), reversed(function.__defaults__ or ()), strict=False)
    return dict(positional) | (function.__kwdefaults__ or {})


def _writes(
    code: types.CodeType, own: types.CodeType, shared: dict[str, Any], arguments: dict[str, Any]
) -> Iterator[tuple[str, int | None]]:
    """The shared names that `code`, which is `own` or nested in it, writes to.

    In `a.b[c].append(d)` every link starts at the same line and column as `a`. Following those
    positions works on every Python version, where following the stack would not.
    """
    steps = list(dis.get_instructions(code))
    rebound = {step.argval for step in steps if step.opname == "STORE_FAST"}
    chains: dict[object, tuple[str, Any]] = {}
    for step in steps:
        kind, name, where = step.opname, step.argval, step.positions
        if where is None:
            continue
        start = (where.lineno, where.col_offset)
        is_cell = name in own.co_freevars and name in code.co_freevars
        if kind in ("STORE_GLOBAL", "DELETE_GLOBAL") or (kind == "STORE_DEREF" and is_cell):
            yield name, where.lineno
        elif where.col_offset is None:
            continue
        elif (kind == "LOAD_GLOBAL" or (kind == "LOAD_DEREF" and is_cell)) and name in shared:
            chains[start] = name, shared[name]
        elif kind.startswith("LOAD_FAST") and name in arguments and name not in rebound:
            chains[start] = name, arguments[name]
        elif start in chains:
            root, value = chains[start]
            if kind in _STORES or (kind in ("LOAD_ATTR", "LOAD_METHOD") and _mutates(value, name)):
                yield root, where.lineno
            elif kind in ("LOAD_ATTR", "LOAD_METHOD"):
                chains[start] = root, inspect.getattr_static(value, name, _UNKNOWN)
            elif kind == "BINARY_SUBSCR" or step.argrepr == "[]":
                chains[start] = root, _an_item(value)
            elif kind.startswith(("CALL", "BINARY")) and not step.argrepr.endswith("="):
                del chains[start]


def _mutates(value: Any, method: str) -> bool:
    mutable = isinstance(value, _MUTABLE) or type(value).__name__ in _MUTABLE_BY_NAME
    return mutable and method in _MUTATORS


def _an_item(container: Any) -> Any:
    """A sample of what indexing gives. A dict that is empty now will be filled by someone."""
    if isinstance(container, dict):
        return next(iter(container.values()), [])
    return container[0] if isinstance(container, list | tuple) and container else _UNKNOWN
