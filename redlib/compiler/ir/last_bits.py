"""Gives powers and the functions of `math` the last bit that they have in Python.

Python calls the platform's C library for them, and so does the code that this pass leaves. It makes
one exception, for speed. A square that only goes into sums, roots and comparisons, as in a search
for the nearest centre, stays *rough*: it is `x * x`, and a comparison so close that the last bits
could decide it hands the record back.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from redlib.compiler.errors import CompileError
from redlib.compiler.ir.nodes import (
    Assign,
    Call,
    Const,
    Expr,
    Headed,
    Module,
    Var,
    expressions_in,
    walk,
)
from redlib.compiler.ir.operations import LIBM
from redlib.compiler.ir.types import FLOAT, kind

_ORDERS = ("lt", "le", "gt", "ge")
_BLIND_TO_LAST_BITS = (*_ORDERS, "optional.is_none", "number.is_int")
# These keep a small relative error small. Sums do so only if nothing in them can cancel.
_CARRIERS = (
    *("retype", "select", "optional.some", "optional.present", "math.sqrt"),
    *("number.pack", "number.value", "number.checked"),
)
_SUMS = ("float.add", "float.rounding_error", "float.compensated")


def match_python(module: Module, is_local: bool) -> bool:
    """Rewrite a module, and tell whether it may now call the library.

    Where Java cannot, a square that is in doubt goes back to Python and the rest is refused.
    """
    used = {node.op for node in expressions_in(module.body) if isinstance(node, Call)}
    if used.isdisjoint(["float.square", *LIBM]):
        return False
    from redlib.jvm import libm

    has_libm = is_local and libm.is_available()
    _Pass(module, has_libm).run()
    return has_libm


class _Pass:
    def __init__(self, module: Module, has_libm: bool) -> None:
        self._module = module
        self._has_libm = has_libm
        self._statements = [each for each in walk(module.body) if isinstance(each, Headed)]
        self._assignments = [each for each in self._statements if isinstance(each, Assign)]
        variables = {each.target for each in self._assignments}
        self._never_negative = set(variables)
        self._tolerant = set(variables)
        """The variables whose last bits nothing that reads them depends on."""
        self._exact = set(variables)
        self._variables = variables

    def run(self) -> None:
        _shrink(self._never_negative, self._negative_variables)
        _shrink(self._tolerant, self._variables_needed_exactly)
        _shrink(self._exact, self._rough_variables)
        for statement in self._statements:
            statement.value = self._rewritten(statement.value, self._tolerates(statement))

    def _negative_variables(self) -> Iterator[Var]:
        return (each.target for each in self._assignments if self._may_be_negative(each.value))

    def _may_be_negative(self, expr: Expr) -> bool:
        if isinstance(expr, Const):
            return isinstance(expr.value, float) and expr.value < 0
        if isinstance(expr, Call) and (expr.op in (*_CARRIERS, *_SUMS) or _is_root(expr)):
            return any(self._may_be_negative(a) for a in expr.args if kind(a.type) != "bool")
        if isinstance(expr, Call):
            return expr.op != "float.square"
        return not (isinstance(expr, Var) and expr in self._never_negative)

    def _variables_needed_exactly(self) -> Iterator[Var]:
        def within(expr: Expr, tolerated: bool) -> Iterator[Var]:
            if isinstance(expr, Call):
                for arg in expr.args:
                    yield from within(arg, self._tolerates_in(expr, tolerated))
            elif isinstance(expr, Var) and not tolerated:
                yield expr

        for statement in self._statements:
            yield from within(statement.value, self._tolerates(statement))

    def _tolerates(self, statement: Headed) -> bool:
        return isinstance(statement, Assign) and statement.target in self._tolerant

    def _tolerates_in(self, call: Call, tolerated: bool) -> bool:
        """Whether a call's arguments may be rough, given whether its result may."""
        if call.op in _BLIND_TO_LAST_BITS:
            return True
        if call.op in _SUMS:
            return tolerated and not self._may_be_negative(call)
        return tolerated and (call.op in _CARRIERS or _is_root(call))

    def _rough_variables(self) -> Iterator[Var]:
        tolerant = (each for each in self._assignments if self._tolerates(each))
        return (each.target for each in tolerant if self._is_rough(each.value))

    def _is_rough(self, expr: Expr) -> bool:
        """For an expression whose place tolerates that."""
        if not isinstance(expr, Call):
            return isinstance(expr, Var) and expr in self._variables and expr not in self._exact
        if expr.op == "float.square" or _is_root(expr):
            return True
        carries = expr.op not in _BLIND_TO_LAST_BITS and self._tolerates_in(expr, True)
        return carries and any(map(self._is_rough, expr.args))

    def _rewritten(self, expr: Expr, tolerated: bool) -> Expr:
        if not isinstance(expr, Call):
            return expr
        args = tuple(self._rewritten(a, self._tolerates_in(expr, tolerated)) for a in expr.args)
        if expr.op in _ORDERS and any(map(self._is_rough, expr.args)):
            return replace(expr, args=(Call("libm.gap", args, FLOAT), Const(0.0, FLOAT)))
        if expr.op == "float.square" and not tolerated:
            return Call("libm.square", (*args, Const(_doubt(), FLOAT)), expr.type)
        if expr.op in LIBM and not (tolerated and _is_root(expr)):
            if not self._has_libm:
                raise CompileError(
                    "only the C library of this Python gives the last bit that Python would, and "
                    "Java cannot call it there; math.sqrt() and x ** 2 are compiled everywhere",
                    self._module.places[expr.op],
                )
            return Call(LIBM[expr.op], args, expr.type)
        return replace(expr, args=args)


def _shrink(variables: set[Var], unfit: Callable[[], Iterator[Var]]) -> None:
    while found := variables.intersection(unfit()):
        variables -= found


def _is_root(call: Call) -> bool:
    return call.op == "float.power" and call.args[1] == Const(0.5, FLOAT)


def _doubt() -> float:
    """For `Libm.square`: how far from correct rounding this platform's `pow` can be.

    In the range that `square` allows, glibc's is within 0.515 of a unit in the last place. Any
    other is trusted only with a square that needs no rounding.
    """
    with suppress(AttributeError, OSError, ValueError):
        if os.confstr("CS_GNU_LIBC_VERSION"):
            return 1.04
    return 1e100
