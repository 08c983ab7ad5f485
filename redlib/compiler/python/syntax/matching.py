"""The patterns of a `match` statement."""

from __future__ import annotations

import ast
from functools import partial

from redlib.compiler.ir.nodes import Expr
from redlib.compiler.python.conversions import held, present, require_whole
from redlib.compiler.python.flow import Meeting
from redlib.compiler.python.iteration import length_of
from redlib.compiler.python.library import comparisons, sequences, tables
from redlib.compiler.python.syntax.expressions import Expressions
from redlib.compiler.python.syntax.source import bound_names
from redlib.compiler.python.values import Known, UnsupportedError, Value, const, describe, kind_of

Captures = list[tuple[str, Value]]
"""Python binds a pattern's names only once all of it has matched."""


def match_pattern(
    visitor: Expressions, pattern: ast.pattern, subject: Value, mismatch: Meeting
) -> Captures:
    """Write the tests of a pattern, which jump to `mismatch` if one fails."""
    require_whole(subject)
    return _Matcher(visitor, mismatch).match(pattern, subject)


class _Matcher:
    def __init__(self, visitor: Expressions, mismatch: Meeting) -> None:
        self._visitor = visitor
        self._flow = visitor.flow
        self._mismatch = mismatch

    def match(self, pattern: ast.pattern, subject: Value) -> Captures:
        with self._visitor.at(pattern):
            captures: Captures = getattr(self, f"_{type(pattern).__name__}")(pattern, subject)
        return captures

    def _need(self, condition: Expr) -> None:
        self._flow.branch(condition, tuple, partial(self._flow.jump, self._mismatch))

    def _container(self, subject: Value, *kinds: str) -> Value:
        flow = self._flow
        self._need(comparisons.negate(flow, comparisons.is_none(flow, subject)))
        subject = present(flow, subject)
        if isinstance(subject, Known):
            raise UnsupportedError(f"matching {describe(subject)} is not compiled")
        self._need(const(kind_of(subject) in kinds))
        return subject

    def _MatchValue(self, pattern: ast.MatchValue, subject: Value) -> Captures:
        wanted = self._visitor.value(pattern.value)
        self._need(comparisons.compare(self._flow, "eq", subject, wanted))
        return []

    def _MatchSingleton(self, pattern: ast.MatchSingleton, subject: Value) -> Captures:
        self._need(comparisons.identical(self._flow, subject, const(pattern.value)))
        return []

    def _MatchAs(self, pattern: ast.MatchAs, subject: Value) -> Captures:
        inner = self.match(pattern.pattern, subject) if pattern.pattern else []
        return [*inner, (pattern.name, subject)] if pattern.name else inner

    def _MatchStar(self, pattern: ast.MatchStar, subject: Value) -> Captures:
        return [(pattern.name, subject)] if pattern.name else []

    def _MatchOr(self, pattern: ast.MatchOr, subject: Value) -> Captures:
        flow = self._flow
        results = {name: flow.result_key() for name in sorted(bound_names([pattern]))}

        def attempt(choice: ast.pattern, matched: Meeting, mismatch: Meeting) -> None:
            for name, value in match_pattern(self._visitor, choice, subject, mismatch):
                flow.bind(results[name], value)
            flow.jump(matched)

        def write(matched: Meeting) -> None:
            for choice in pattern.patterns:
                flow.region("choice", partial(attempt, choice, matched))
            flow.jump(self._mismatch)

        flow.region("choices", write)
        return [(name, flow.take(key)) for name, key in results.items()]

    def _MatchSequence(self, pattern: ast.MatchSequence, subject: Value) -> Captures:
        flow, parts = self._flow, pattern.patterns
        subject = self._container(subject, "list", "tuple", "row", "range")
        star = next((at for at, part in enumerate(parts) if isinstance(part, ast.MatchStar)), None)
        op, count = ("eq", len(parts)) if star is None else ("ge", len(parts) - 1)
        self._need(comparisons.compare(flow, op, length_of(flow, subject), const(count)))
        items = [held(flow, item) for item in sequences.unpack(flow, subject, len(parts), star)]
        return [each for found in map(self.match, parts, items) for each in found]

    def _MatchMapping(self, pattern: ast.MatchMapping, subject: Value) -> Captures:
        if pattern.rest:
            raise UnsupportedError("** is not compiled in a pattern; name the keys that you need")
        flow, subject = self._flow, self._container(subject, "dict")
        captures = []
        for key, part in zip(map(self._visitor.value, pattern.keys), pattern.patterns, strict=True):
            is_there, value = tables.find(flow, subject, key)
            self._need(is_there)
            captures += self.match(part, held(flow, value()))
        return captures

    def _MatchClass(self, pattern: ast.MatchClass, subject: Value) -> Captures:
        if pattern.kwd_attrs or pattern.patterns[1:]:
            raise UnsupportedError("a class pattern is compiled for built-in types, as in int(n)")
        flow, cls = self._flow, self._visitor.value(pattern.cls)
        self._need(comparisons.truth(flow, flow.invoke(isinstance, subject, cls)))
        return self.match(pattern.patterns[0], present(flow, subject)) if pattern.patterns else []
