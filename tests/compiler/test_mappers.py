"""Whole mappers: control flow, helpers, containers and the shapes of what is yielded."""

import functools
import marshal
import math
import re
import time
from collections import Counter, defaultdict
from contextlib import closing, suppress
from decimal import Decimal
from typing import NamedTuple

import pytest

import redlib
from redlib import MapUnion, Maximum, SetUnion, Sum
from redlib.compiler import compile_mapper
from redlib.jvm.kernel import KernelError, LocalRun, plan_bytes
from tests.compiler.harness import assert_same, compare, define

LINES = [
    "owl 3 4.5",
    "fox 10 -2",
    "",
    "owl x y z owl",
    "héron 7",
    "#note 1 2",
    "fox 0 0",
    "ёж 12 0.25 ёж fox",
]
MAPPERS = []


def case(spec="MapUnion(Sum())"):
    def register(mapper):
        MAPPERS.append(pytest.param(mapper, spec, id=mapper.__name__))
        return mapper

    return register


@case()
def breaks_and_continues(line):
    for word in line.split():
        if word.startswith("#"):
            break
        if word.isdigit():
            continue
        for letter in word:
            if letter == "w":
                break
            yield letter, 1
        else:
            yield "no w", 1
    else:
        yield "no note", 1


@case()
def collatz(line):
    n, steps = len(line), 0
    while n > 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
        if steps > 15:
            break
    else:
        yield "ended", steps
    while True:
        steps -= 4
        if steps < 0:
            return
        yield "left", steps


@case()
def rebinds_to_other_types(line):
    value = line.split()
    value = len(value)
    if value > 2:
        value = value / 4
    total = 0
    for _ in line:
        total += value
    yield line, total


@case()
def starts_from_none(line):
    previous = longest = None
    for word in line.split():
        if previous is not None:
            yield (previous, word), 1
        if longest is None or len(word) > len(longest):
            longest = word
        previous = word
    yield longest, 1


@case()
def may_be_unbound(line):
    for at, word in enumerate(line.split()):
        if at > 0:
            yield before + word, 1  # noqa: F821
        before = word
    yield before, 100


@case()
def keeps_the_last_split_that_worked(line):
    for word in line.split():
        with suppress(ValueError):
            fields = word.upper().split(word[1:2])
            pieces = word.split("o", int(word[1:] or "x") if word < "a" else 1)
        yield fields[0] + pieces[0], len(fields)


@case()
def swaps(line):
    a, b = 0, 1
    pair = (len(line), 2)
    for _ in line.split():
        a, b = b, a + b
        pair = pair[1], pair[0]
    yield pair, a + (a := 100) + a


@case()
def catches(line):
    stage = 0
    try:
        name, count, *rest = line.split()
        stage = 1
        count = int(count)
        stage = 2.5
        try:
            share = float(rest[0]) / count
        except IndexError:
            share = -1
    except ValueError:
        yield "bad", stage
    except (KeyError, ArithmeticError):
        yield "zero", stage
    else:
        yield name, share


def checked(word):
    if not word.isalpha():
        raise ValueError("not a word")
    return word.upper()


@case()
def catches_what_a_helper_raises(line):
    for word in line.split():
        try:
            yield checked(word), 1
        except Exception:
            continue


def numbers_in(line):
    for word in line.split():
        try:
            yield int(word)
        except ValueError:
            yield -1


@case()
def is_not_caught_by_its_generator(line):
    for number in numbers_in(line):
        yield number, math.isqrt(number - 2)


def pairs(words, gap=1, *, weight=2):
    for at in range(len(words) - gap):
        yield words[at] + words[at + gap], weight
    return


@case()
def yields_from_helpers(line):
    def short(word, limit=len(line) // 3):  # noqa: B008
        return len(word) <= limit

    words = line.split()
    yield from pairs(words)
    yield from pairs([word for word in words if short(word)], weight=0.5, gap=0)
    yield from [("a", 1), ("b", 2.5)]


@functools.lru_cache
def size(thing):
    if not thing:
        return -1
    return len(thing)


@case()
def specialises_helpers(line):
    return line[:1], size(line) + size(tuple(line.split())) * 100


@case()
def returns_an_iterator_or_a_value(line):
    if "fox" in line:
        return "foxes", 1
    return ((word, len(word)) for word in line.split())


@case()
def changes_lists(line):
    lengths, grid = [], [[0] * 3 for _ in range(2)]
    alias = lengths
    for word in line.split() * 4:
        lengths.append(len(word))
        grid[len(word) % 2][len(word) % 3] += 0.5
    copy = lengths[:]
    alias += [9, 8]
    lengths.sort(reverse=True)
    lengths.extend(n + 1 for n in copy)
    last = lengths.pop()
    lengths.reverse()
    for n in copy:
        if n == 3:
            copy.append(4)
    yield line, last + lengths.pop(0) + sum(n * at for at, n in enumerate(alias + copy))
    yield "grid", grid[1][0] + sum(grid[0])


@case("MapUnion(MapUnion(Sum()))")
def builds_dicts(line):
    counts, places, seen = {}, defaultdict(list), set()
    for at, letter in enumerate(line):
        counts[letter] = counts.get(letter, 0) + 1
        places[letter].append(at)
        if letter not in seen:
            seen.add(letter)
            yield "first", letter, at
    if counts:
        yield "counts", counts
    for letter, found in places.items():
        yield {"last": {letter: found[-1]}}
    groups = {}
    groups.setdefault(len(line) % 2, []).append(line)
    yield "groups", ("size", len(groups[len(line) % 2]))


def is_data(line):
    if len(line) > 15:
        return False
    return line and line[0] != "#"


@case()
def uses_what_has_no_one_type(line):
    wanted = is_data(line) or len(line) % 2
    yield line, 1 if wanted else 2


@case()
def returns_a_counter(line):
    return Counter(line.lower().split())


@case()
def goes_through_a_set(line):
    long = 0
    for word in set(line.split()):
        folded = word.lower()
        if len(folded) > 2:
            long += 1
        yield folded, 1
    yield "long", long


class Entry(NamedTuple):
    name: str
    count: int = 1


def parse(line):
    name, _, rest = line.partition(" ")
    if not rest[:1].isdigit():
        return None
    return {"entry": Entry(name, count=int(rest.split()[0])), "size": len(line)}


@case()
def uses_small_records(line):
    if (parsed := parse(line)) is not None:
        yield parsed["entry"].name, parsed["entry"].count * parsed["size"]
    yield Entry(line)


FIELDS = re.compile(r"(?P<name>\w+) (?P<count>\d+)(?: (-?[\d.]+))?")


@case("MapUnion(Each(Sum(), SkipNone(Maximum()), Count()))")
def matches(line):
    if found := FIELDS.match(line):
        name, count, rest = found.groups()
        yield name, (int(count), rest, found.groupdict()["name"])


@case("MapUnion(Together(total=Sum(), low=Minimum(), mean=Average()))")
def money(line):
    name, count, price = line.split(" ")
    yield name, Decimal(price) * int(count)


@case("MapUnion(SetUnion())")
def index(line):
    for word in line.split():
        yield word, {line, word[0]}
        yield len(word), [(word, 1.5)]


@case("Largest(3, by=1)")
def ranked(line):
    yield line, len(line) / 2, line.split()


@case("Each(Sum(), Average(), BooleanOR(), Sum())")
def ints_or_floats(line):
    n = len(line)
    return (n if n % 2 else n / 2), (1 if n % 3 else 0.25), n > 12, n > 5


@case("MapUnion(Count())")
def keys_of_every_kind(line):
    words = line.split()
    yield tuple(words[:2]), line
    yield (line[:3], len(words) > 2, None, 0.5), 1
    yield ("owl", "3"), 2
    yield words[0] if words else None, words


@case("SkipNone(MapUnion(Maximum()))")
def returns_none(line):
    if line:
        return line[0], len(line)


@case("Each(MapUnion(Sum()), MapUnion(MapUnion(Maximum())), MapUnion(Sum()))")
def maps_side_by_side(line):
    return {len(line): 1}, (line[:1], len(line) % 2, line), {"a": 1, line: 2}


@case("Together(n=Count(), total=MapUnion(Sum()), top=MapUnion(Maximum()))")
def one_entry_for_several_maps(line):
    for word in line.split():
        yield word[0], len(word) if word.isalpha() else 0.5
    yield {"a": 1, "b": 2}


@case("MapIntersection(Sum())")
def whole_maps(line):
    return {"length": len(line), line: 1}


@pytest.mark.parametrize(("mapper", "spec"), MAPPERS)
def test_a_mapper_gives_what_it_does_in_python(mapper, spec):
    assert_same(mapper, redlib.parse(spec), LINES)


def test_a_long_mapper_is_cut_into_methods_that_hotspot_compiles():
    steps = "".join(
        f"""
                if word.endswith("{n % 10}") and total % 7 == {n % 7}:
                    total += int(word) * {n} + at
                    {("continue", "break", "return", "yield word, total")[n % 4]}"""
        for n in range(150)
    )
    mapper = define(
        f"""
        def mapper(line):
            total = len(line)
            for at, word in enumerate(line.split()):{steps}
                yield line, at
            yield "total", total
        """
    )
    lines = [" ".join(str(n * k) for k in range(1, 9)) for n in range(200)]
    assert compile_mapper(mapper, MapUnion(Sum()), lines).source.count("private int part") > 5
    assert_same(mapper, MapUnion(Sum()), lines)


def test_a_long_display_compiles():
    mapper = define(f"def mapper(n): return {list(range(3000))}[n] + [{'n, ' * 100}][n % 100]")
    assert_same(mapper, Sum(), [1, 5, 2999, 3000])


def test_a_users_text_stays_text_in_java():
    text = '"); System.exit(1); // \\u0022 \\ \n\r\0 */ 🙂'
    mapper = define(
        f"""
        def class_é(row):
            new, memory, View, 名前 = row[{text!r}], 1, 2, 3
            yield new + {text!r} + {"é" * 70000!r}[:2], memory + View + 名前
            yield from ((part, 1) for part in new.split("'") + new.split("\\\\"))
        """,
        name="class_é",
    )
    assert_same(mapper, MapUnion(Sum()), [{text: "a'b\\c"}])


def test_indexing_a_long_text_takes_linear_time():
    def trigrams(line):
        for at in range(len(line) - 2):
            yield line[at : at + 3], line.find(line[at], at) - at + 1

    assert_same(trigrams, MapUnion(Sum()), ["añb日" * 100_000])


@pytest.mark.timeout(60)
@pytest.mark.parametrize(
    "loop", ["while n: pass", "for a in range(n): n = sum(b % 3 for b in range(n)) + a"]
)
def test_closing_a_run_stops_a_loop_that_would_not_end(loop):
    program = compile_mapper(define(f"def mapper(n):\n    {loop}\n    return n"), Sum(), [1])
    data = marshal.dumps([2**30], 2)
    with closing(LocalRun(plan_bytes(program, Sum()), 1, None)) as java:
        ticket = java.submit(["values", program.layout], data, 0, len(data))
        time.sleep(0.2)
        assert not ticket.isDone()
    with pytest.raises(KernelError, match="CancellationException"):
        java.wait(ticket)


def test_a_record_that_fails_late_counts_for_nothing():
    def mapper(line):
        yield "before", 1
        yield "number", int(line) * 2**62

    assert compare(mapper, MapUnion(Sum()), ["1", "x", "3", "0"]) == ["3"]


@pytest.mark.parametrize(
    ("mapper", "reduction"),
    [
        (str.split, SetUnion()),
        (len, Maximum()),
        (functools.partial(pairs, weight=3), MapUnion(Sum())),
        (FIELDS.findall, SetUnion()),
        (lambda line: map(len, line.split()), Sum()),
    ],
)
def test_any_callable_may_be_a_mapper(mapper, reduction):
    assert_same(mapper, reduction, LINES)
