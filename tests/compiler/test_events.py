"""Mappers over events of several shapes: `match`, `json.loads` and classes of the user's own."""

import json
import logging
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest

from redlib import Job, MapUnion, Sum
from redlib.compiler import CompileError, compile_mapper
from tests.compiler.harness import assert_same, compare, define

SUMS = MapUnion(Sum())
EVENTS = [
    {"type": "buy", "user": {"geo": {"land": "NO"}}, "items": [{"sku": "a"}, {"sku": "b"}], "n": 2},
    {"type": "view", "user": {"geo": None}, "items": [], "n": 0.5},
    {"type": "click", "user": {"geo": {"land": "SE"}}, "n": None},
    {"type": "ping", "n": 1},
]
LINES = ["", "go north", "go", "take 3 red apples", "drop 2", "say hello there", "take x"]


def matches_mappings(event):
    match event:
        case {"type": "buy", "items": [{"sku": sku}, *others]}:
            yield sku, len(others)
        case {"type": "click" | "view" as kind, "user": {"geo": {"land": str(land)}}}:
            yield kind + land, 1
        case {"n": int(n) | float(n)} if n < 1:
            yield "small", n
        case {"n": None} | {"items": []}:
            yield "empty", 1


def reads_a_field_that_only_some_have(event):
    if event["type"] == "buy":
        yield event["items"][0]["sku"], 1


def defaults_to_an_empty_dict(event):
    user = event.get("user", {})
    yield (user.get("geo") or {}).get("land", "?"), 1 if user else 2
    yield user["geo"]["land"], 1


def catches_what_none_raises(event):
    try:
        yield event["user"]["geo"]["land"], int(event["n"])
    except TypeError:
        yield "none", 1
    except KeyError:
        yield "missing", 1


@pytest.mark.parametrize(
    "mapper",
    [
        matches_mappings,
        reads_a_field_that_only_some_have,
        defaults_to_an_empty_dict,
        catches_what_none_raises,
    ],
)
def test_events_stay_compiled(mapper):
    assert_same(mapper, SUMS, EVENTS)
    lines = [f"12:00 {json.dumps(event)}" for event in EVENTS]
    assert_same(lambda line: mapper(json.loads(line[6:])), SUMS, lines)


def test_json_that_is_not_one_usual_document_is_left_to_python():
    def mapper(row):
        try:
            yield "n", json.loads(row["data"])["n"]
        except (ValueError, KeyError):
            yield "bad", 1

    usual = ['{"n": 1}', ' {"n": 2} \n', "{}"]
    odd = ['{"n": 1}\n{"n": 2}', '{"n": 1', "", '{"n":\n3}', '{"n": 1.5}']
    rows = [{"data": text} for text in usual + odd]
    assert compare(mapper, SUMS, rows, rows[:1]) == rows[len(usual) :]


def test_sequence_patterns():
    def mapper(line):
        verb = "none"
        match line.split():
            case []:
                return
            case [verb, "north" | "south"]:
                yield "moves", 1
            case ["take", count, *things] | ["drop", count, *things] if count.isdigit():
                yield " ".join(things), int(count)
            case [_, *_, last]:
                yield last, 1
        yield verb, 1
        match len(line) % 3, line[:1]:
            case 0, _:
                yield "zero", 1
            case n, "g" | "t":
                yield "other", n
        match line:
            case [*letters]:
                yield "never", len(letters)

    assert_same(mapper, SUMS, LINES)


def test_a_missing_match_raises_what_python_raises():
    def mapper(line):
        try:
            yield re.search(r"\d", line).group(), 1
        except AttributeError:
            yield "no digit", 1

    assert_same(mapper, SUMS, LINES)


@dataclass(frozen=True, slots=True)
class Command:
    verb: str
    words: list
    weight: int = 3

    @classmethod
    def parse(cls, line):
        verb, *words = line.split() or [""]
        return cls(verb, words=words) if verb else None

    @property
    def size(self):
        return len(self.words) * self.weight


class Limits(NamedTuple):
    low: int
    high: int

    def count(self, n):
        return self.low <= n < self.high


def test_dataclasses_and_named_tuples_keep_their_methods():
    def mapper(line):
        if command := Command.parse(line):
            yield command.verb, command.size + captured.count(2) + Limits(1, 4).count(command.size)

    captured = Limits(0, 9)
    assert_same(mapper, SUMS, LINES)


@dataclass
class Checked:
    n: int

    def __post_init__(self):
        self.n += 1


@dataclass
class Fresh:
    n: int
    seen: list = field(default_factory=list)


class Derived(Fresh):
    pass


@pytest.mark.parametrize("cls", [Checked, Fresh, Derived])
def test_a_dataclass_that_does_more_than_hold_its_arguments_is_refused(cls):
    with pytest.raises(CompileError, match="is not compiled"):
        compile_mapper(lambda n: cls(n).n, Sum(), [1])


def test_a_handler_that_logs_is_run_by_python(caplog):
    def mapper(line):
        try:
            yield "sum", int(line)
        except ValueError as error:
            log.warning("%s", error)

    log = logging.getLogger("events")
    assert Job(mapper, SUMS).run(["1", "x", "2"], engine="jvm") == {"sum": 3}
    assert caplog.messages == ["invalid literal for int() with base 10: 'x'"]
    with pytest.raises(CompileError, match="exception"):
        compile_mapper(mapper, SUMS, ["1"], "standalone")


@pytest.mark.parametrize("handler", ["print(line); SEEN.append(line)", "print(SEEN.pop())"])
def test_a_handler_cannot_hide_a_change_behind_a_print(handler):
    source = f"def mapper(line):\n try: return int(line) + len(SEEN)\n except ValueError: {handler}"
    with pytest.raises(CompileError, match="cannot change"):
        compile_mapper(define(source, SEEN=["a"]), Sum(), ["1"])


def test_what_the_library_does_with_none_is_left_to_python():
    def mapper(event):
        try:
            yield "length", len(urlsplit(event.get("url")).path or "")
        except AttributeError:
            yield "none", 1

    assert compare(mapper, SUMS, [{"url": "/a"}, {}]) == [{}]


def test_suppress_and_a_message_with_names_in_it():
    def second(words, line):
        if len(words) < 2:
            raise ValueError(f"too few words in {line!r}")
        return words[1]

    def mapper(line):
        with suppress(ValueError, KeyError):
            yield "before", 1
            yield "count", int(second(line.split(), line))

    assert_same(mapper, SUMS, LINES)


def test_a_captured_dict_of_patterns():
    rules = {"digit": re.compile(r"\d"), "go": re.compile("^GO", re.IGNORECASE)}
    assert_same(lambda line: ((n, 1) for n, p in rules.items() if p.search(line)), SUMS, LINES)
