"""Java's readers give what Python's give, and hand back only what is odd."""

import json
import random
import sys
from collections import Counter

import numpy
import pytest

from redlib import ArrayRows, Count, CsvRows, Job, JobError, JsonLines, Lines, MapUnion, SourceError
from redlib.sources.csv_rows.format import CsvFormat
from redlib.sources.json_lines import JsonFormat
from tests.sources.random_csv import as_csv_reads, random_csv
from tests.sources.test_csv_rows import EXPECTED, SAVED
from tests.sources.test_lines import as_io_reads, random_text


def whole(record):
    yield record, 1


def fields(row):
    yield (row["c"], row["a"], row["b"]), 1


def sale(row):
    yield (row["city"], row["price"]), 1


def only(row):
    yield row["a"], 1


def ends(row):
    yield (row[0], row[-1]), 1


def counted(mapper, source, engine="jvm"):
    """How often each record came, and the numbers of those that failed."""
    failed = []
    job = Job(mapper, MapUnion(Count()))
    result = job.run(source, engine=engine, on_error=lambda error: failed.append(error.number))
    return result, sorted(failed)


def expected(text, delimiter):
    rows = (row for _, row in as_csv_reads(text, delimiter))
    return Counter((row["c"], row["a"], row["b"]) for row in rows)


@pytest.mark.parametrize("seed", range(4))
def test_lines_cut_at_every_byte(save, seed):
    text = random_text(seed)
    path = save("\ufeff" + text)
    for size in range(1, path.stat().st_size + 2):
        found = counted(whole, Lines(path, split_size=size))
        assert found == (Counter(line for _, line in as_io_reads(text)), [])


@pytest.mark.parametrize("seed", range(4))
def test_csv_cut_at_every_byte(save, seed):
    text, delimiter = random_csv(seed, rows=4)
    path = save(text)
    for size in range(1, path.stat().st_size + 1):
        assert counted(fields, CsvRows(path, split_size=size)) == (expected(text, delimiter), [])


@pytest.mark.parametrize("seed", range(40))
def test_damaged_csv_has_the_same_rows_and_errors_in_both_languages(save, seed):
    text, delimiter = random_csv(seed, rows=200, damaged=True)
    data = text.encode().replace("é".encode(), b"\xe9", 2)
    source = CsvRows(save(data), delimiter=delimiter, skip=0, split_size=[40, 300, None][seed % 3])
    assert counted(fields, source) == counted(fields, source, "serial")


@pytest.mark.parametrize("stray", [0, 0.001])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_long_files_stay_in_java(save, monkeypatch, end, stray):
    rng = random.Random(end)
    values = ["", "x", "é" * 9, '""', '"a,b"', '"say ""hi"""', '"\r\n"', '"\r"', '""""', " "]
    cells = ('5"' if rng.random() < stray else rng.choice(values) for _ in range(80_000))
    rows = [f"{next(cells)},b{number % 7},{next(cells)}" for number in range(40_000)]
    rows[20_000] = f'x,"{"long," * 60_000}",y'
    text = end.join(["a,b,c", *rows])
    parsed = []
    parse = CsvFormat.parse
    monkeypatch.setattr(CsvFormat, "parse", lambda *given: parsed.append(1) or parse(*given))
    assert counted(fields, CsvRows(save(text))) == (expected(text, ","), [])
    assert len(parsed) <= 4  # For examples.


@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them(save, way):
    assert counted(sale, CsvRows(save(SAVED[way]))) == (Counter(EXPECTED), [])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ('a\nx\n\n""\n \ny\r\n\r\nz,z\n" "\n""""', {}),
        ('a\tb\n"x\t"y\n""\t\n', {"quote": None}),
        ("a;b\n'x;''y';\"\n", {"quote": "'"}),
        ('a,b,\nx,y,\nx,y,""\nx,y, \n' + "x,y,\n" * 70 + 'x,y,z\nx,y,"""\n",",",",\n', {}),
        ("a b\nx y\n y\n  \n", {"delimiter": " "}),
        ("a," + ",".join(f"c{n}" for n in range(9000)) + ("\nx" + ",1" * 9000) * 3, {}),
    ],
    ids=["one column", "no quotes", "other quotes", "unnamed", "spaces", "wide"],
)
def test_other_shapes_of_csv(save, text, options):
    source = CsvRows(save(text), **options)
    assert counted(only, source) == counted(only, source, "serial")


def test_a_header_that_comes_again_far_down(save):
    table = "city,price\n" + "Ely,1\nprice,price\n" * 2000
    sales = {("Ely", "1"): 6000, ("price", "price"): 6000}
    assert counted(sale, CsvRows(save(table * 3))) == (sales, [])
    with pytest.raises(SourceError, match=r"line 4002: the header comes again.*another order"):
        counted(sale, CsvRows(save(table + '"price","city"\n1,Ely\n')))


def test_a_column_missing_from_one_file_names_it(save, tmp_path):
    save("a,b\n1,2\n", "1.csv")
    save("x,y\n1,2\n", "2.csv")
    with pytest.raises(
        JobError, match=r"2\.csv, line 2: .*no column 'a'; the columns are 'x', 'y'"
    ):
        Job(only, MapUnion(Count())).run(CsvRows(tmp_path), engine="jvm")


@pytest.mark.parametrize(
    "code", ["?", "i1", "u1", "i2", ">u2", "i4", "u4", "i8", "u8", "f2", "f4", ">f8"]
)
def test_arrays_of_every_type(code):
    bits = numpy.random.default_rng(0).integers(0, 2**64, 3000, dtype="u8")
    items = (bits % 999 / 8 - 50 if "f" in code else bits * (bits % 3 > 0)).astype(code)
    assert counted(whole, ArrayRows(items[::-1])) == (Counter(items.tolist()), [])
    for rows in (items.reshape(-1, 3), items.reshape(3, -1).T):
        assert counted(ends, ArrayRows(rows)) == (Counter((a, c) for a, _, c in rows.tolist()), [])


def test_a_failing_row_of_an_array_names_its_index():
    def inverse(row):
        yield 1 / row[1], 1

    rows = numpy.ones((5000, 2))
    rows[4321, 1] = 0
    assert counted(inverse, ArrayRows(rows, split_size=3000)) == ({1.0: 4999}, [4321])


def order(record):
    for tag in record["tags"]:
        yield (record["id"], tag, record["user"]["name"], record["paid"], record.get("note")), 1
    yield (record["price"], float(record["weight"])), 1


def random_order(rng):
    def text():
        return "".join(rng.choices('ab"\\/\n\té€𝄞\0 ', k=rng.choice([0, 1, 3, 20])))

    members = {
        "id": rng.choice([0, -1, 2**62, rng.randrange(10**9)]),
        "tags": [text() for _ in range(rng.randrange(1, 4))],
        "user": {"name": text(), "unused": [{"x": [None, True, -1.5e-9, {}, []]}, text()]},
        "paid": rng.random() < 0.5,
        "price": rng.choice([-0.0, 1e300, rng.random(), 12.5]),
        "weight": rng.choice([1, 2.5]),
        **rng.choice([{}, {"note": None}, {"note": text()}]),
    }
    shuffled = dict(rng.sample(list(members.items()), len(members)))
    separators = rng.choice([(",", ":"), (", ", ": "), (" ,\t", " : ")])
    return json.dumps(shuffled, ensure_ascii=rng.random() < 0.5, separators=separators)


def test_json_stays_in_java(save, monkeypatch):
    rng = random.Random(0)
    lines = [random_order(rng) + rng.choice(["\n", "\r\n", " \r", "\n\n"]) for _ in range(3000)]
    source = JsonLines(save("".join(lines).rstrip()))
    in_python = counted(order, source, "serial")
    parsed = []
    parse = JsonFormat.parse
    monkeypatch.setattr(JsonFormat, "parse", lambda *given: parsed.append(1) or parse(*given))
    assert counted(order, source) == in_python
    assert len(parsed) <= 4  # For examples.


def test_json_members_that_differ_only_slightly_from_the_last_lines(save):
    names = [
        "a",
        "ab",
        "a ",
        "é",
        *("k" * n + end for n in (5, 13, 14, 21, 22, 200) for end in "ab"),
    ]
    rng = random.Random(0)
    lines = [json.dumps({"a": n % 7, rng.choice(names): 7, "k" * 22 + "a": 8}) for n in range(3000)]
    lines += ['{"a": 1, "a": 2}', '{"a":  3}', '{"\\u0061": 4}', '{"a": 5,}', '{"a": 05}', "{}"]
    source = JsonLines(save("\n".join(lines)))
    assert counted(only, source) == counted(only, source, "serial")


@pytest.mark.parametrize("size", [200, None])
def test_damaged_json_has_the_same_values_and_errors_in_both_languages(save, size):
    rng = random.Random(size or 0)
    lines = [random_order(rng).encode() for _ in range(6000)]
    damage = [b"", b"\xff", b"\\ud800", b"\\u00", b"NaN", b"9" * 30, b"null", b"[" * 200]
    damage += [bytes([mark]) for mark in b'"\\{}[],:0-+.eE \t\n\x01']
    for at in range(50, len(lines)):
        cut = rng.randrange(len(lines[at]))
        lines[at] = lines[at][:cut] + rng.choice(damage) + lines[at][cut + rng.randrange(2) :]
    source = JsonLines(save(b"\n".join(lines)), split_size=size)
    assert counted(order, source) == counted(order, source, "serial")


def noted(row):
    yield (row["a"], row.get("Note", "none")), 1


def test_an_optional_column_may_be_in_some_files(save, tmp_path):
    save("a,note\n1,x\n", "1.csv")
    save("b,a\n1,2\n", "2.csv")
    assert counted(noted, CsvRows(tmp_path)) == ({("1", "x"): 1, ("2", "none"): 1}, [])


def test_a_quote_left_open_does_not_reach_into_the_next_file(save, tmp_path):
    save('a,b\n1,2\n3,"4', "1.csv")
    save('a,b\n5,6\n7,8"\n', "2.csv")
    assert counted(only, CsvRows(tmp_path)) == ({"1": 1, "5": 1, "7": 1}, [3])


def located(line):
    yield line.path, 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs names that are any bytes")
@pytest.mark.parametrize("name", ["café", "caf\udce9"])
def test_names_that_java_cannot_spell(save, monkeypatch, name):
    monkeypatch.setattr("locale.getencoding", lambda: "ANSI_X3.4-1968")
    path = save("a\nb\n", name)
    source = Lines(path, split_size=2)
    chunks = [chunk for split in source.splits() for chunk in split.chunks("text")]
    assert [chunk.data for chunk in chunks] == [b"a\n", b"b\n"]
    assert counted(whole, source) == ({"a": 1, "b": 1}, [])
    assert counted(located, Lines(path, located=True)) == ({str(path): 2}, [])


def test_small_files_in_one_chunk_keep_their_own_paths_and_lines(save, tmp_path):
    paths = [str(save(b"a\n\xff\r" + b"b\n" * n + b"c", f"{n:02}")) for n in range(50)]
    source = Lines(tmp_path, located=True)
    assert len([chunk for split in source.splits() for chunk in split.chunks("text")]) == 1
    assert counted(located, source) == ({path: n + 2 for n, path in enumerate(paths)}, [2] * 50)


def test_only_arrays_need_numpy(save, monkeypatch):
    frozen = numpy.frombuffer(b"aab", "u1")
    assert counted(whole, ArrayRows(frozen)) == ({97: 2, 98: 1}, [])
    monkeypatch.setitem(sys.modules, "numpy", None)
    assert counted(whole, Lines(save("a\n"))) == ({"a": 1}, [])
