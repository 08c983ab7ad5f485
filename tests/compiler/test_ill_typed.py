"""Expressions given values of the wrong types: each is refused, or does what it does in Python."""

import ast
import random
from datetime import date

import numpy as np
import pytest

from redlib import MapUnion, Maximum, SkipNone
from redlib.compiler import CompileError
from tests.compiler.harness import compare, define
from tests.compiler.test_expressions import DOMAINS, EXPRESSIONS, NAMES, cases

VALUES = """
n ; n / 2 ; n > 1 ; text ; None ; (n or None) ; (n if n > 1 else 0.5) ; (n, text) ; (n, 2) ; [n, 2]
[] ; () ; text.split() ; {n} ; {n: 2} ; {'a': n} ; range(n) ; len ; iter([n]) ; {n: 2}.items()
Decimal(n) ; ARRAY ; ARRAY[1] ; (ARRAY[0] > n) ; fields ; row ; re.match('a', text) ; THING
(lambda: n) ; (text and n) ; 2 ; 'a' ; 1.5 ; True ; DAY ; DAY - DAY ; urlsplit(text)
"""
RECORDS = [(n, n, text, {"a": n}, ["b", n]) for n, text in enumerate(["a", "", "a b", "12", "é,a"])]


def check(seed):
    """Whether the mapper compiled."""
    rng = random.Random(seed)
    expression = rng.choice(cases(EXPRESSIONS))
    used = {node.id for node in ast.walk(ast.parse(expression)) if isinstance(node, ast.Name)}
    lines = [f"{name} = {rng.choice(cases(VALUES))}" for name in DOMAINS if name in used]
    lines = ["index, n, text, fields, row = record", *lines, f"yield index, ({expression})"]
    source = "def mapper(record):\n" + "".join(f"    {line}\n" for line in lines)
    print(source)
    mapper = define(
        source, **NAMES, ARRAY=np.array([1.0, 2.0]), THING=object(), DAY=date(2024, 1, 2)
    )
    try:
        compare(mapper, MapUnion(SkipNone(Maximum())), RECORDS)
    except CompileError:
        return False
    return True


pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::DeprecationWarning")


def test_ill_typed_mappers():
    assert 20 < sum(map(check, range(250))) < 200


@pytest.mark.slow
def test_many_ill_typed_mappers():
    assert sum(map(check, range(1000, 2000))) > 100
