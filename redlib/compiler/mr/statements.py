"""A method for each kind of statement. Each says whether control can go on after it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from lark import Token, Tree

from redlib.compiler.mr.calls import Calls
from redlib.compiler.mr.source import Node
from redlib.compiler.mr.types import BOOLEAN, INTEGER, STRING, VOID, Type, Vector
from redlib.compiler.mr.writer import Code, Module, Variable

MAX_LOOPS = 16
"""Python nests no more than 20."""
MAX_BRANCHES = 200
LINE_MARK = re.compile(r"  # line (\d+)$")
"""Ends each line of Python that a statement was translated to."""


class Statements(Calls):
    def __init__(self, module: Module, owner: object) -> None:
        super().__init__(module, owner)
        self.result_type: Type = VOID
        self._steps: list[list[str]] = []
        """For each open loop, what `continue` must do first."""

    def leave(self, value: Code | None) -> None:
        self.line("return")

    def run(self, nodes: list[Node], is_last: bool = False) -> bool:
        """With `is_last`, a final expression is the routine's value."""
        goes_on = True
        for node in nodes:
            with self._marked(node):
                gives = is_last and node is nodes[-1] and self.result_type != VOID
                goes_on &= self._statement(node, gives)
        return goes_on

    def _statement(self, node: Node, gives_result: bool = False) -> bool:
        if gives_result and node.data == "evaluation":
            *others, last = node.children
            self._evaluation(node, *others)
            return self._result(node, None, last)
        if node.data == "block":
            with self.scoped():
                return self.run(node.children, gives_result)
        if node.data == "choice":
            return self._branches(node, gives_result)
        goes_on: bool = getattr(self, f"_{node.data}")(node, *node.children)
        return goes_on

    @contextmanager
    def _marked(self, node: Node) -> Iterator[None]:
        with self.apart() as lines:
            yield
        self.lines += [
            line if LINE_MARK.search(line) else f"{line}  # line {node.meta.line}" for line in lines
        ]

    def initialize(self, name: Token, type: Type, value: Code, is_given: bool) -> None:
        text = self.owned(value)
        self.module.spend(len(text), name)
        self.line(f"{self.declare(name, type).name} = {text}")

    def _declaration(self, node: Node, written: Node, *declarators: Node) -> bool:
        infers = written.children[0] in ("auto", "var")
        for declarator in declarators:
            name, detail = declarator.children
            if infers and declarator.data == "declarator" and detail:
                value = self.value(detail)
            elif declarator.data == "sized":
                value = self.construct(Vector(self.declared.value_type(written)), [detail], name)
            elif declarator.data == "declarator" and detail:
                value = self.typed(detail, self.declared.value_type(written))
            else:
                arguments = detail.children if detail else []
                value = self.construct(self.declared.value_type(written), arguments, name)
            self.initialize(name, value.type, value, detail is not None)
        return True

    def _annotated(self, node: Node, name: Token, written: Node, value: Node | None) -> bool:
        return self._declaration(node, written, Node("declarator", [name, value]))

    def _evaluation(self, node: Node, *expressions: Node) -> bool:
        for expression in expressions:
            if expression.data == "step_after":
                self._step_before(expression, *reversed(expression.children))
            else:
                self.evaluate(expression)
        return True

    def _jump(self, node: Node, word: Token) -> bool:
        if not self._steps:
            raise self.error(f"{word} must be inside a loop", word)
        self.lines += [*self._steps[-1], "continue"] if word == "continue" else ["break"]
        return False

    def _result(self, node: Node, word: Token | None, value: Node | None) -> bool:
        if self.in_setup:
            raise self.error("there is nothing to return from here", node)
        if (value is None) != (self.result_type == VOID):
            wanted = "no value" if value else f"a value of type {self.result_type}"
            raise self.error(f"{wanted} is to be returned here", node)
        self.leave(self.typed(value, self.result_type) if value else None)
        return False

    def _branches(self, node: Node, is_last: bool) -> bool:
        parts = node.children
        if len(parts) > 2 * MAX_BRANCHES:
            raise self.error(f"an if may have at most {MAX_BRANCHES} branches", parts[0])
        goes_on = len(parts) % 2 == 0
        word = "if"
        for at in range(0, len(parts), 2):
            with self.apart() as effects:
                test = self.typed(parts[at], BOOLEAN) if parts[at + 1 :] else None
            if effects and at:
                # What a condition does must wait until those before it have failed.
                with self.apart() as rest:
                    goes_on |= self._branches(Node("choice", parts[at:]), is_last)
                self.suite("else:", rest)
                break
            self.lines += effects
            with self.apart() as body:
                goes_on |= self.run([parts[at + bool(test)]], is_last)
            with self._marked(parts[at]):
                self.suite(f"{word} {test.text}:" if test else "else:", body)
            word = "elif"
        return goes_on

    @contextmanager
    def _loop(self, node: Node, step: list[str]) -> Iterator[list[str]]:
        if len(self._steps) == MAX_LOOPS:
            raise self.error(f"loops may be nested at most {MAX_LOOPS} deep", node)
        self._steps.append(step)
        with self.apart() as lines, self.scoped():
            yield lines
        self._steps.pop()

    def _while_loop(self, node: Node, condition: Node, body: Node) -> bool:
        return self._for_loop(node, None, condition, None, body)

    def _for_loop(
        self, node: Node, start: Node | None, condition: Node | None, step: Node | None, body: Node
    ) -> bool:
        with self.scoped():
            with self.apart() as first:
                if start:
                    self._statement(start)
            reads = len(self.reads)
            with self.apart() as effects:
                test = self.typed(condition, BOOLEAN) if condition else Code("True", BOOLEAN)
            bounds = set(self.reads[reads:])
            with self.apart() as last:
                self.run([step] if step else [])
            counter = None if effects or len(first) != 1 else self._counter(condition, step)
            if counter and counter.declared.start_pos not in self.facts.uneven:
                assert condition
                return self._counted(node, counter, first[0], condition, bounds, body)
            with self._loop(node, last) as lines:
                if effects:
                    self.lines += effects
                    self.suite(f"if not {test}:", ["break"])
                self.run([body])
            self.lines += first
            self.suite(f"while {'True' if effects else test.text}:", lines + last)
        return test.text != "True" or any(line.split()[0] == "break" for line in lines)

    def _counter(self, condition: Node | None, step: Node | None) -> Variable | None:
        """The loop's own variable, if the loop reads `i < limit; i++`."""
        own = list(self.scope.maps[0].values())
        if len(own) != 1 or own[0].type != INTEGER or not condition or not step:
            return None
        name = Tree("name", [own[0].declared])
        steps = [Tree("step_after", [name, "++"])], [Tree("step_before", ["++", name])]
        counts = condition.children[:2] in ([name, "<"], [name, "<="]) and step.children in steps
        if not counts or condition.data != "binary":
            return None
        reads = len(self.reads)
        limit = self.value(condition.children[2])
        return own[0] if limit.type == INTEGER and own[0] not in self.reads[reads:] else None

    def _counted(
        self,
        node: Node,
        counter: Variable,
        first: str,
        condition: Node,
        bounds: set[Variable],
        body: Node,
    ) -> bool:
        """A `range`. If the body moves the counter or the limit, the next pass knows better."""
        start = first.partition(" = ")[2]
        limit = self.value(condition.children[2])
        stop = limit.text if condition.children[1] == "<" else f"{limit} + 1"
        if start.isdecimal():
            self.naturals.add(counter)
        writes = len(self.writes)
        with self._loop(node, []) as lines:
            self.run([body])
        if not bounds.isdisjoint(self.writes[writes:]):
            self.facts.uneven.add(counter.declared.start_pos)
        span = stop if start == "0" else f"{start}, {stop}"
        self.suite(f"for {counter.name} in range({span}):", lines)
        return True

    def _each_loop(
        self, node: Node, written: Node | None, name: Token, listed: Node, body: Node
    ) -> bool:
        items = self.value(listed)
        if not isinstance(items.type, Vector):
            raise self.error(f"a loop goes through a vector, not {items.type}", listed)
        item = Code(self.names.fresh("item"), items.type.item)
        is_typed = written and written.children[0] not in ("auto", "var")
        type = self.declared.value_type(written) if written and is_typed else item.type
        with self._loop(node, []) as lines:
            self.initialize(name, type, self.convert(item, type, listed), True)
            self.run([body])
        self.suite(f"for {item} in {self.owned(items)}:", lines)
        return True

    def _tokenize(self, node: Node, text: Node, body: Node) -> bool:
        code = self.typed(text, STRING)
        with self._loop(node, []) as lines:
            token = self.declare(Token("NAME", "token", node.meta.start_pos), STRING)
            self.run([body])
        self.suite(f"for {token.name} in words({code.text}):", lines)
        return True
