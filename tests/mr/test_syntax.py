"""Spellings that mean the same, errors, limits, and a fuzzer."""

import random
import re

import pytest

import redlib
from redlib import JobError, ProgramError
from redlib.compiler.mr.program import Translation
from redlib.compiler.mr.source import MAX_BYTES, ProgramText
from redlib.program.job import ProgramJob
from tests.mr.cases import ALL

HEAD = "@MapReduce<Job, long, text, string, int>"


def job(text):
    return ProgramJob(Translation(ProgramText("p.mr", text)), {})


def around(body, before=""):
    return f"{before}\n{HEAD}{{\n@Map(key, line){{\n{body}\n}}\n@SumReducer\n}}"


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "{@Map(k,v){toupper(v); tokenize(v){emit(token,1);}} @SumReducer}",
        HEAD + "\n@Map(k, v)\n\ttoUpper(v)\n\ttokenize(v)\n\t\temit(token, 1)\n@SumReducer",
        HEAD
        + "\r\n @Map(k, v)\r\n  toupper(v) \\\\ é\r\n  tokenize(v) emit(token, 1)\r\n @SumReducer",
        HEAD + "\n{\n@Map(k, v)\n{\ntoupper(v)\ntokenize(v)\nemit(token, 1)\n}\n@SumReducer()\n}",
        HEAD
        + "{\n @Map(k, v)\n  tokenize(v)\n   toupper(token)\n   emit(token, 1)\n @SumReducer\n}",
        '@mapreduce<\nJob,\nlong, Text,\nString, unsigned long long,\n" * : 8 "\n>\n'
        "  @Map(long k, text text)\n    /* both */ tokenize(toupper(text))\n      emit(token,\n1)\n"
        "  @Reduce(word, ones)\n    int n = 0\n    for (one in ones) n++\n    emit(word, n)",
        HEAD
        + "\n @Map(k, v)\n  tokenize(toupper(v))\n   emit(token, N)\n    @SumReducer\nN: int = 1",
        "@Type box(n: int) {\n int get() { return n; }\n}\n"
        + around("const Box b = new BOX(1)\ntoupper(line)\ntokenize(line) emit(token, b.get())"),
    ],
)
def test_spellings(text):
    assert job(text).run(["a b", "A"]) == {"A": 2, "B": 1}


def test_else_goes_with_the_if_above_it():
    body = 'if (key > 0)\n  if (key > 1)\n    emit("two", 1)\nelse\n  emit("zero", 1)'
    assert job(around(body)).run(["", "", ""]) == {"zero": 1, "two": 1}


POINT = "@type point(x: int, y: int, grow(): void { x++ }, again(): int { 1 })"


@pytest.mark.parametrize(
    ("body", "before", "message", "marked"),
    [
        ("emit(lin, 1)", "", "'lin' is not declared; did you mean 'line'?", "lin"),
        ("emit(line, p.z)", f"{POINT}\npoint p", "point has no field 'z'; did you mean", "z"),
        ("point p\np.gro()", POINT, "no method 'gro'; did you mean 'grow'?", "gro"),
        ("pont p", POINT, "no type 'pont'; did you mean 'point'?", "pont"),
        ("toUper(line)", "", "did you mean 'toupper'?", "toUper"),
        ("", "@type t(a: int, f(): int { b })", "'b' is not declared", "b"),
        ("n += 1", "int n = 0", "'n' is a global", "n"),
        ("seen = false", "boolean seen", "'seen' is a global", "seen"),
        ("p.grow()", f"{POINT}\npoint p", "'p' is a global", "grow"),
        ("v[0] = 1", "vector<int> v", "'v' is a global", "v[0]"),
        ("toupper(s)", "string s", "'s' is a global", "s"),
        ("emit(1, 1)", "", "of type int, and string is needed", "1"),
        ("emit(line)", "", "emit takes 2 arguments, not 1", "emit"),
        ("int a = line * 2", "", "'*' does not apply to string and int", "*"),
        ("int a\nint a", "", "'a' is already declared", "a"),
        ("emit(line, 1", "", "'(' is never closed", "("),
        ('emit("line, 1)', "", "string is never closed", '"'),
        ("int a = 1 2", "", "unexpected '2'", "2"),
        ("log(2)", "", "no function 'log'; there are abs, ceil, emit", "log"),
        ("emit(token, 1)", "", "outside the body of tokenize", "token"),
        ("if (true or false) {}", "", "the logical operators are &&", "or"),
        ("", "int twice(int n) { 2 * n }", "has to be a method of a @type", "n"),
        ("break", "", "inside a loop", "break"),
        ("", "@type t(a: vector<t>)", "holds itself", "t"),
        ("", "@type t(a: int, f(): int { this.f() })", "cannot call itself", "f"),
        ("", "@type t(a: int, f(): int { if (a > 0) 1 })", "must end with a value", "f"),
        ("", "@Typ t(a: int)", "did you mean '@type'?", "@Typ"),
        ("    if (true)\n\tint a", "", "width of a tab", "int"),
    ],
)
def test_errors(body, before, message, marked):
    with pytest.raises(ProgramError, match=re.escape(message)) as caught:
        job(text := around(body, before))
    at = caught.value.location
    assert (at.filename, text.split("\n")[at.line - 1][at.start : at.stop]) == ("p.mr", marked)


def test_an_error_shows_its_line():
    with pytest.raises(ProgramError) as caught:
        job(around("  emit(lin, 1)"))
    assert str(caught.value).endswith('File "p.mr", line 4\n    emit(lin, 1)\n         ^^^')


@pytest.mark.parametrize("engine", ["serial", "jvm"])
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("vector<int> v(2)\nemit(line, v[key - 1])", IndexError),
        ("emit(line, 1 / key)", ZeroDivisionError),
    ],
)
def test_undefined_in_c_is_an_error(body, cause, engine):
    with pytest.raises(JobError) as caught:
        job(around(body)).run([""], engine=engine)
    assert isinstance(caught.value.__cause__, cause)


@pytest.mark.parametrize("engine", ["serial", "jvm"])
def test_nothing_wraps(engine):
    body = "short n = 1\nfor (int i = 0; i < 70; i++) n *= 2\nemit(line, n)"
    assert job(around(body)).run(["a", "a"], engine=engine) == {"a": 2**71}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("int a = " + "(" * 20_000 + "1" + ")" * 20_000, "nested at most 40"),
        ("if (true) " * 5000, "nested at most 40"),
        ("while (true) " * 17 + "break", "nested at most 16"),
        ("int a = 1" + " + 1" * 20_000, "150 operations"),
        ("int a = " + "!" * 20_000 + "1", "150 operations"),
        ("vector<" * 5000 + "int" + ">" * 5000 + " v", "150 operations"),
        ("if (true) {}" + " else if (true) {}" * 300, "at most 200 branches"),
        ("int a = " + "9" * 20_000, "too large"),
    ],
    ids=range(8),
)
def test_limits(body, message):
    with pytest.raises(ProgramError, match=message) as caught:
        job(around(body))
    assert len(str(caught.value)) < 800


def test_a_translation_has_a_limit_too():
    wide = f"@type wide({', '.join(f'f{n}: int' for n in range(900))})"
    with pytest.raises(ProgramError, match="too large to translate"):
        job(around("wide w\n" + "w.f0++\n" * 10_000, wide))


def test_a_loop_sees_its_limit_move():
    loop = "for (int i = 0; i < %s; i++) if (i < 3) v.push_back(i)"
    for limit in ("v.size()", "count()"):
        bag = f"@type bag(v: vector<int>, count(): int {{ v.size() }}, fill() {{ {loop % limit} }})"
        body = "bag b = {{1}}\nb.fill()\nemit(line, b.count())"
        assert job(around(body, bag)).run([""]) == {"": 4}


def test_what_is_within_the_limits_runs():
    chain = "if (key == 0) {}" + "".join(f" else if (key == {n}) n = {n}" for n in range(1, 190))
    body = f"int n = 0\n{chain}\n" + "if (true) " * 30 + "emit(line, n" + " + 1" * 70 + ")"
    assert job(around(body)).run(["", ""]) == {"": 141}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" " * (MAX_BYTES + 1), "at most 128 KiB"),
        (HEAD.encode("utf-16"), "is UTF-16"),
        (b"\n// caf\xe9", "line 2: this is not UTF-8"),
        (b"", "empty"),
        (b";", "no @MapReduce"),
    ],
    ids=range(5),
)
def test_files_that_are_refused(data, message, tmp_path):
    (tmp_path / "p.mr").write_bytes(data)
    with pytest.raises(ProgramError, match=message):
        redlib.load(tmp_path / "p.mr")


def mutated(rng):
    pieces = re.findall(r"\w+|\s+|.", rng.choice(PROGRAMS))
    for _ in range(rng.choice([1, 1, 1, 2, 5])):
        at = rng.randrange(len(pieces) + 1)
        new = rng.choices(rng.choice([pieces or [""], ODDITIES]), k=rng.choice([0, 1, 1, 2]))
        pieces[at : at + rng.choice([0, 1, 1, 3, 50, 1000])] = new
    return "".join(pieces)


PROGRAMS = [case.program for case in ALL.values()]
ODDITIES = [
    *"{}()[]<>,;:.@\"'\\\n\t\0é²=+-!?",
    *["if", "else", "for", "void", "this", "return", "rand()", "[]", "++", "/*"],
]


@pytest.mark.parametrize("count", [1500, pytest.param(20_000, marks=pytest.mark.slow)])
def test_mutated_programs_are_translated_or_refused(count):
    rng, refused = random.Random(count), 0
    for _ in range(count):
        try:
            Translation(ProgramText("p.mr", text := mutated(rng)))
        except ProgramError as error:
            refused += 1
            assert "nested too deeply; split" not in error.reason, text  # noqa: PT017
            assert "^" in str(error), text  # noqa: PT017
    assert count // 2 < refused < count
