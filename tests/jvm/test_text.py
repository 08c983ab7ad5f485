"""Java's number parsing, splitting and regular expressions, against Python's own."""

import math
import random
import re
import struct
import sys
from decimal import Decimal

import pytest

from redlib.compiler.regex import translate
from redlib.jvm.runtime import java_class

HANDED_BACK = object()


def runtime(name):
    return java_class(f"redlib.runtime.{name}")


class Memory:
    def __init__(self):
        self.java = runtime("Memory")()
        self.floor = 0

    def text(self, text):
        """A view of the text, with digits and letters after it that must not be read."""
        self.java.release(self.floor)
        data = text.encode()
        return self.java.pushText(data + b"7.e5a; " * 3) >> 32 << 32 | len(data)

    def regex(self, pattern):
        program = translate(pattern)
        self.java.release(0)
        self.java.reserveCells(len(program))
        self.java.cells[: len(program)] = program
        return runtime("Regex")(self.java, len(program))

    def cells(self, view):
        return list(self.java.cells[view >> 32 : (view >> 32) + (view & 0xFFFFFFFF)])

    def read(self, view):
        if view == runtime("Regex").NO_MATCH:
            return None
        start, length = view >> 32, view & 0xFFFFFFFF
        return bytes(self.java.bytes[start : start + length]).decode() if length else ""

    def read_all(self, view):
        return (
            None
            if view == runtime("Regex").NO_MATCH
            else [self.read(cell) for cell in self.cells(view)]
        )


@pytest.fixture
def memory():
    return Memory()


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (ValueError, runtime("Raised")):
        return ValueError
    except runtime("Unusual"):
        return HANDED_BACK


def ordinary_floats(rng):
    for _ in range(4000):
        number = rng.uniform(-1, 1) * 10.0 ** rng.randint(-6, 12)
        yield f"{number:.{rng.randint(0, 25)}f}"
        yield repr(number)
        any_double = struct.unpack("d", rng.randbytes(8))[0]
        yield f"{any_double:.{rng.randint(0, 22)}e}"
        # Halfway between two doubles, and near it, is where rounding goes wrong.
        halfway = (Decimal(number) + Decimal(math.nextafter(number, 0))) / 2
        yield f"{halfway:.{rng.randint(15, 27)}e}"
    yield from ["0", "-0", "-0.0", ".5", "5.", "-.5", "+1", " 1\t", "1e400", "1e-400", "0e999"]
    yield from ["inf", "-Infinity", "NaN", "9007199254740993", "4.9e-324", "0." + "0" * 40 + "1"]


def scraps(rng, alphabet):
    return ["".join(rng.choices(alphabet, k=rng.randint(0, 11))) for _ in range(8000)]


def test_floats_are_parsed_to_the_same_bits(memory):
    for text in ordinary_floats(random.Random(1)):
        parsed = float(runtime("Parsing").toFloat(memory.java, memory.text(text)))
        assert repr(parsed) == repr(float(text)), text


def test_ints_are_parsed_up_to_64_bits(memory):
    rng = random.Random(2)
    numbers = [rng.randrange(-(2**bits), 2**bits) for bits in range(63) for _ in range(20)]
    for number in [*numbers, 2**63 - 1, 1 - 2**63]:
        assert runtime("Parsing").toInt(memory.java, memory.text(str(number))) == number
    for number in [2**63, 2**64 + 5, -(10**19), 10**40]:
        assert (
            outcome(runtime("Parsing").toInt, memory.java, memory.text(str(number))) is HANDED_BACK
        )


@pytest.mark.parametrize(("name", "function"), [("toInt", int), ("toFloat", float)])
def test_any_text_gives_pythons_number_or_error_or_is_handed_back(memory, name, function):
    rng = random.Random(3)
    parse = getattr(runtime("Parsing"), name)
    for text in scraps(rng, "0123456789" * 2 + "..--+eE ,/:"):
        parsed = outcome(parse, memory.java, memory.text(text))
        assert parsed == outcome(function, text) or len(text) > 10, text
    for text in scraps(rng, "0123456789.-_ \x1c\0٣é\u2003infa"):
        parsed = outcome(parse, memory.java, memory.text(text))
        assert parsed is HANDED_BACK or parsed == outcome(function, text), text


def test_splits_match_pythons(memory):
    rng = random.Random(4)
    splits, fields, texts = map(runtime, ("Splits", "Fields", "Texts"))
    for _ in range(1500):
        text = "".join(rng.choices("aab;; \té\u00a0語\u3000𝄞", k=rng.choice((3, 30, 200))))
        limit = rng.choice((-1, -1, -2, 0, 1, 5, 13, 2**40))
        view = memory.text(text)
        separator = rng.choice((";", ";", ";", "aa", "; ", "é", "a;a"))
        mark = memory.java.pushText(separator.encode())
        memory.java.separators.expect(rng.choice((mark, mark, memory.java.pushText(b"a"))))
        memory.java.separators.cover(memory.java.bytes, view)
        words = splits.onWhitespace(memory.java, view, limit)
        assert memory.read_all(words) == text.split(None, limit)
        parts = text.split(separator, limit)
        assert memory.read_all(splits.on(memory.java, view, mark, limit)) == parts
        wanted = rng.choice((1, 3, 12, 13, 2**31 - 1))
        cuts = fields.cut(memory.java, view, mark, limit, wanted)
        assert fields.count(memory.java, cuts) == len(parts)
        for index in (0, rng.randrange(min(wanted, 20)), *[-1] * (wanted > len(parts))):
            if index < len(parts):
                assert memory.read(fields.get(memory.java, view, mark, cuts, index)) == parts[index]
            else:
                with pytest.raises(runtime("Raised")):
                    fields.get(memory.java, view, mark, cuts, index)
        for last, partition in enumerate((text.partition, text.rpartition)):
            cut = texts.cut(memory.java, view, mark, bool(last))
            assert memory.read(texts.beforeCut(view, cut)) == partition(separator)[0]


def test_white_space_is_what_python_says(memory):
    characters = [chr(code) for code in range(0x20000) if not 0xD800 <= code < 0xE000]
    text = "".join(characters)
    words = runtime("Splits").onWhitespace(memory.java, memory.text(text), -1)
    assert memory.read_all(words) == text.split()
    assert not any(chr(code).isspace() for code in range(0x20000, sys.maxunicode + 1))


ATOMS = ["a", "b", "é", " ", ".", r"\w", r"\W", r"\d", r"\s", "[ab]", "[^a]", "[a-zé']", "[ace1_']"]
ANCHORS = ["^", "$", r"\b", r"\A", r"\Z", "(?=a)", "(?!b)", "(?<=a)", r"(?<!\w)"]
REPEATS = ["", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{1,3}?", "{2,}", "*+"]
RUNS = [r"\w+", r"\b\w+\b", "[a-z][a-z']*", r"[^\W\d]\w*", r"\S+", "[ace1_']+", r"\b[a-z]+\b"]


def random_pattern(rng, depth=0):
    parts = []
    for _ in range(rng.randint(1, 3)):
        choice = rng.random()
        if choice < 0.12:
            parts.append(rng.choice(ANCHORS))
        elif choice < 0.4 and depth < 2:
            body = "|".join(random_pattern(rng, depth + 1) for _ in range(rng.randint(1, 2)))
            parts.append(f"({rng.choice(('', '', '?:'))}{body}){rng.choice(REPEATS)}")
        else:
            parts.append(rng.choice(ATOMS) + rng.choice(REPEATS))
    return "".join(parts)


def check_pattern(memory, pattern, texts):
    regex = memory.regex(pattern)
    for text in texts:
        view, context = memory.text(text), (pattern, text)
        for method in ("match", "search", "fullmatch"):
            match = getattr(pattern, method)(text)
            groups = memory.read_all(getattr(regex, method)(memory.java, view))
            assert groups == (match and [match[0], *match.groups()]), context
        found = regex.findAll(memory.java, view)
        if pattern.groups > 1:
            tuples = [tuple(memory.read_all(cell)) for cell in memory.cells(found)]
            assert tuples == pattern.findall(text), context
        else:
            assert memory.read_all(found) == pattern.findall(text), context
        replaced = regex.replaceAll(memory.java, view, memory.java.pushText(b"<>"))
        assert memory.read(replaced) == pattern.sub("<>", text), context
        if not pattern.groups:
            assert memory.read_all(regex.split(memory.java, view)) == pattern.split(text), context


def test_random_patterns_match_as_pythons_do(memory):
    rng = random.Random(5)
    checked = 0
    for _ in range(500):
        flags = rng.choice((0, 0, re.IGNORECASE, re.MULTILINE | re.DOTALL, re.ASCII))
        pattern = re.compile(random_pattern(rng), flags)
        if outcome(translate, pattern) is not ValueError:
            texts = ["".join(rng.choices("aaabbAÉé 1٣\n'𝐀", k=rng.randint(0, 9))) for _ in range(6)]
            check_pattern(memory, pattern, texts)
            checked += 1
    assert checked > 350


@pytest.mark.parametrize("pattern", RUNS)
def test_runs_are_scanned_across_long_texts(memory, pattern):
    rng = random.Random(6)
    alphabets = ["abc '1", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa' ", "aéя語𝐀 ,'"]
    texts = ["".join(rng.choices(a, k=rng.randint(0, 200))) for a in alphabets for _ in range(25)]
    check_pattern(memory, re.compile(pattern), texts)


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [(r"(a)\1", "back references"), ("(a*)*", "can be empty"), ("(ab){9999}", "steps long")],
)
def test_a_pattern_that_cannot_be_compiled_says_why(pattern, reason):
    with pytest.raises(ValueError, match=reason):
        translate(re.compile(pattern))
