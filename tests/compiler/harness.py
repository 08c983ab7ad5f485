"""Runs a mapper compiled and in Python, and compares the two."""

import linecache
import marshal
import textwrap
from collections.abc import Iterator
from contextlib import closing
from itertools import count

from redlib.compiler import compile_mapper
from redlib.jvm.kernel import LocalRun, plan_bytes

_numbers = count()


def define(source, name="mapper", **names):
    """A function from text, with its source where the compiler looks, as in a notebook."""
    source = textwrap.dedent(source).lstrip("\n")
    filename = f"<mapper {next(_numbers)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    exec(compile(source, filename, "exec"), names)
    return names[name]


def run_compiled(mapper, reduction, records, examples=None):
    """The accumulator of the records that Java counted, and the indexes of the others."""
    program = compile_mapper(mapper, reduction, records[:32] if examples is None else examples)
    data = marshal.dumps(records, 2)
    with closing(LocalRun(plan_bytes(program, reduction), 1, None)) as java:
        mapped = java.wait(java.submit(["values", program.layout], data, 0, len(data)))
        return reduction.load(java.save()), {index for index, _ in mapped.handed_back}


def values_of(mapper, record):
    result = mapper(record)
    return list(result) if isinstance(result, Iterator) else [result]


def exactly(value):
    """Equal only for the same types and bits, in any order of keys."""
    if isinstance(value, dict):
        return {repr(key): exactly(item) for key, item in value.items()}
    return sorted(map(repr, value)) if isinstance(value, set | frozenset) else repr(value)


def compare(mapper, reduction, records, examples=None):
    """Check what Java counted against Python, and give the records that it need not have left."""
    state, handed_back = run_compiled(mapper, reduction, records, examples)
    expected, needless = reduction.accumulator(), []
    for index, record in enumerate(records):
        try:
            values = values_of(mapper, record)
            reduction.accumulator().add_all(values)
        except Exception as error:
            if index not in handed_back:
                raise AssertionError(f"Java counted {record!r}, on which Python fails") from error
            continue
        if index in handed_back:
            needless.append(record)
        else:
            expected.add_all(values)
    found, wanted = exactly(reduction.finish(state)), exactly(expected.result())
    if isinstance(wanted, dict) and found != wanted:
        key = next(key for key in found | wanted if found.get(key) != wanted.get(key))
        about = [r for r in records if isinstance(r, tuple) and repr(r[:1]) == f"({key},)"]
        raise AssertionError(f"{found.get(key)} is not {wanted.get(key)}: key {key}, {about[:1]}")
    assert found == wanted
    return needless


def assert_same(mapper, reduction, records, examples=None):
    """As `compare`, for ordinary records: Java may leave only those that fail in Python."""
    assert compare(mapper, reduction, records, examples) == []
