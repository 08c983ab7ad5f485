"""Finds the code for whatever is called."""

from __future__ import annotations

import inspect
import operator
import os
import sys
from collections.abc import Callable
from functools import cache, lru_cache, partial
from types import FunctionType, MethodDescriptorType, MethodType

from redlib.compiler.python.captured import capture
from redlib.compiler.python.conversions import expect
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.library import builtins, documents, operators  # noqa: F401 (registered)
from redlib.compiler.python.library.instances import is_record_class, new_instance
from redlib.compiler.python.library.prelude import containers, iterables, strings, urls
from redlib.compiler.python.library.registry import FUNCTIONS, METHODS, Lowering, identity
from redlib.compiler.python.syntax.frames import Closure
from redlib.compiler.python.syntax.inlining import Deliver, inline
from redlib.compiler.python.syntax.source import definition
from redlib.compiler.python.values import (
    Known,
    Method,
    UnsupportedError,
    Value,
    const,
    describe,
)

_PRELUDES = {module.__name__ for module in (containers, iterables, strings, urls)}
_CACHED = type(lru_cache(abs))
_INSTEAD = {
    "print": "a compiled mapper has no side effects; take it out",
    "hash": "its result differs between processes; use the value itself as the key",
    "repr": "use str() or an f-string",
    "open": "read the file before the job, and capture what it holds",
    "reader": "read the file with CsvRows, which gives the mapper its rows",
    "ZoneInfo": "a compiled time zone is a datetime.timezone, of one offset",
    "gmtime": "use datetime.fromtimestamp(seconds, timezone.utc)",
    "now": "read the clock before the job, and capture the time",
    "mean": "use sum(values) / len(values), or yield the values to an Average",
    "sqrt": "use math.sqrt()",
    "argmin": "write min(range(n), key=...)",
    "dot": "write sum(a * b for a, b in zip(left, right))",
    "fsum": "use sum(), or yield the terms to a FloatSum",
}
_GENERAL_HINT = "write it as a helper of your own, with loops and arithmetic (see docs/compiler.md)"


class Caller(Flow):
    def invoke(self, function: object, /, *args: Value, **keywords: Value) -> Value:
        return self.apply(
            function if isinstance(function, Value) else Known(function), args, keywords
        )

    def apply(
        self,
        function: Value,
        args: tuple[Value, ...],
        keywords: dict[str, Value],
        deliver: Deliver | None = None,
    ) -> Value:
        """With `deliver`, each result goes there, so results need not have one type."""
        function, args, keywords = self._unwrapped(function, args, keywords)
        if isinstance(function, Closure):
            return inline(self, function, args, keywords, deliver)
        result = self._builtin(function, args, keywords)
        if deliver:
            deliver(result)
        return result

    def _unwrapped(
        self, function: Value, args: tuple[Value, ...], keywords: dict[str, Value]
    ) -> tuple[Value, tuple[Value, ...], dict[str, Value]]:
        """Look through what only passes its arguments on."""
        if isinstance(function, Method) and function.function:
            args = (function.receiver, *args)
            function = Known(function.function, function.name)
        while isinstance(function, Known) and identity(target := function.value) not in FUNCTIONS:
            own = partial(capture, self, name=function.name)
            if isinstance(target, FunctionType) and not _is_standard(target):
                return self._closure(target), args, keywords
            if isinstance(target, MethodType):
                inner, args = target.__func__, (own(target.__self__), *args)
            elif type(target) is partial:
                inner, args = target.func, (*map(own, target.args), *args)
                keywords = {name: own(value) for name, value in target.keywords.items()} | keywords
            elif type(target) is _CACHED:
                inner = target.__wrapped__
            elif type(target) is operator.itemgetter and len(keys := target.__reduce__()[1]) < 3:
                inner, args = containers.items_at, (*args, *map(own, keys))
            elif isinstance(
                call := inspect.getattr_static(type(target), "__call__", None), FunctionType
            ):
                inner, args = call, (function, *args)
            else:
                break
            function = Known(inner, function.name)
        return function, args, keywords

    def _closure(self, function: FunctionType) -> Closure:
        code = function.__code__
        values = function.__defaults__ or ()
        names = code.co_varnames[code.co_argcount - len(values) : code.co_argcount]
        given = dict(zip(names, values, strict=True)) | (function.__kwdefaults__ or {})
        is_prelude = function.__module__ in _PRELUDES
        defaults: dict[str, Callable[[], Value]] = {
            name: partial(const, value)
            if is_prelude and value is not iterables.ABSENT
            else partial(capture, self, value, name)
            for name, value in given.items()
        }
        return Closure(*definition(function), function, defaults, is_prelude)

    def _builtin(
        self, function: Value, args: tuple[Value, ...], keywords: dict[str, Value]
    ) -> Value:
        if isinstance(function, Method):
            lowering = METHODS[operators.family(function.receiver), function.name]
            return self._lower(lowering, function.name, (function.receiver, *args), keywords)
        if not isinstance(function, Known):
            raise UnsupportedError(f"{describe(function)} cannot be called")
        target = function.value
        name = getattr(target, "__name__", function.name)
        if identity(target) in FUNCTIONS:
            return self._lower(FUNCTIONS[identity(target)], name, args, keywords)
        if is_record_class(target):
            return new_instance(self, target, *args, **keywords)
        receiver: Value | None = None
        if isinstance(target, MethodDescriptorType) and target.__objclass__ is str and args:
            receiver, args = expect(self, args[0], "text"), args[1:]
        elif inspect.isbuiltin(target) and not inspect.ismodule(owner := target.__self__):
            receiver = capture(self, owner, function.name)
        if receiver and (operators.family(receiver), name) in METHODS:
            return self._builtin(Method(receiver, name), args, keywords)
        raise UnsupportedError(f"{name}() is not compiled; {_INSTEAD.get(name, _GENERAL_HINT)}")

    def _lower(
        self, lowering: Lowering, name: str, args: tuple[Value, ...], keywords: dict[str, Value]
    ) -> Value:
        if isinstance(lowering, FunctionType) and lowering.__module__ in _PRELUDES:
            return inline(self, self._closure(lowering), args, keywords, None)
        try:
            _signature(lowering).bind(self, *args, **keywords)
        except TypeError as error:
            raise UnsupportedError(
                f"{name}() is not compiled with these arguments: {error}"
            ) from None
        result: Value = lowering(self, *args, **keywords)
        return result


def _is_standard(function: FunctionType) -> bool:
    """Such a function would be refused somewhere inside it, which tells its caller nothing."""
    package = (function.__module__ or "").partition(".")[0]
    places = os.path.dirname(os.__file__), "<frozen"
    return package in sys.stdlib_module_names and function.__code__.co_filename.startswith(places)


_signature = cache(inspect.signature)
