import csv
import io
import json
from pathlib import Path

import pytest


@pytest.fixture
def reduce(redlib):
    def reduce(spec, text, *options, name="in.json"):
        Path(name).write_text(text, encoding="utf-8")
        return redlib("reduce", spec, name, *options)

    return reduce


@pytest.mark.parametrize(
    ("spec", "text", "result"),
    [
        ("MapUnion(Sum())", '{"a": 1}\n\n{"a": 2, "b": 3}', '{"a": 3, "b": 3}'),
        ("MapUnion(Sum())", '\ufeff{\r\n "a": 1\r\n}{"a": 2}', '{"a": 3}'),
        ("MapUnion(Sum())", '[{"a": 1}, ["a", 2]]', '{"a": 3}'),
        ("MapUnion(Sum())", '["a", 2]', '{"a": 2}'),
        ("MapUnion(MapUnion(Sum()))", '[1, "b", 2]\n[1, {"b": 3}]', '{"1": {"b": 5}}'),
        ("MapUnion(SetUnion())", '{"a": [2, [1]]}\n{"a": [1, 2]}', '{"a": [1, 2, [1]]}'),
        ("Sum()", "[1, 2, 3]", "6"),
        ("Sum()", "", "0"),
        ("Sum()", "Infinity 1", '"Infinity"'),
        ("SetUnion()", "[2, 1]", "[1, 2]"),
        ("ListJoin()", '[2, {"a": null}]\n[2]', '[2, {"a": null}, 2]'),
        (
            "Each(BigDecimalSum(), FloatSum())",
            "[0.10, 0.1]\n[0.20, 0.2]",
            "[0.30, 0.30000000000000004]",
        ),
        ("IntegerMultiplication()", f"{10**3000}\n" * 2, "1" + "0" * 6000),
    ],
    ids=range(13),
)
def test_values_are_merged(reduce, spec, text, result):
    assert reduce(spec, text, "--json") == (0, result + "\n", "")


def test_json_lines_are_values_even_if_there_is_one(reduce):
    assert reduce("Count()", "[1, 2]", name="in.jsonl").out == "1\n"
    assert reduce("MapUnion(Sum())", '[{"a": 1}, {"a": 2}]', name="in.jsonl").out == "a\t3\n"
    assert reduce("MapUnion(Sum())", "[]", name="in.jsonl") == (0, "", "")


@pytest.mark.parametrize("odd", ["1.5", "NaN", "[1]", "1" + "0" * 400, '"=x"'])
def test_a_long_table_with_one_odd_value(reduce, odd):
    text = "".join(f"[{number}, {odd if number == 5000 else -number}]\n" for number in range(9000))
    rows = reduce("MapUnion(Last())", text).out.splitlines()
    assert rows[4999:5002] == ["4999\t-4999", "5000\t" + odd.strip('"'), "5001\t-5001"]
    assert (len(rows), rows[-1]) == (9000, "8999\t-8999")
    whole = json.loads(reduce("MapUnion(Last())", text, "--json").out)
    assert whole["5000"] == ("NaN" if odd == "NaN" else json.loads(odd))
    top = reduce("MapUnion(Last())", text, "--top", "2").out.split()[::2]
    assert top == (["0", "1"] if odd == "NaN" else ["5000", "0"])


def test_values_longer_than_a_block_keep_their_lines(reduce):
    value = json.dumps({str(number): number for number in range(20_000)}, indent=1)
    assert json.loads(reduce("MapUnion(Sum())", value * 2, "--json").out)["19999"] == 39998
    assert "line 40005:" in reduce("MapUnion(Sum())", f"{value}\n{value}\ntrue").err


@pytest.mark.parametrize(
    ("spec", "text", "message"),
    [
        ("Sum(", "1", "Sum("),
        ("Sum()", '1\n\n"x"', "in.json, line 3: Sum()"),
        ("Sum()", '[1, "x"]', "line 1, index 1"),
        ("Sum()", "1\n2024-01-02", "line 2: not JSON"),
        ("Sum()", "1\n1,5", "line 2: not JSON"),
        ("Count()", '1\n{"a":\n', "line 2: not JSON"),
        ("Count()", "[" * 100_000, "line 1"),
        ("Average()", "", "no values, and Average() needs some"),
        ("Sum()", "1\n" * 300_000 + "null", "line 300001: Sum()"),
        ("Sum()", "1\n// two", "line 2: not JSON at '// two'"),
    ],
    ids=range(10),
)
def test_errors_name_the_place(reduce, spec, text, message):
    status, out, err = reduce(spec, text)
    assert (status, out) == (1, "")
    assert message in err


def test_users_text_stays_text(reduce):
    keys = ["=1+1", " @x", "-2+3", "-5", "\ta", "a\nb", "\x1b[0m", "\x9b\u202e", "\ud800", 'q",']
    text = json.dumps(dict.fromkeys(keys, -1.5))
    outputs = [reduce("MapUnion(Sum())", text, *form).out for form in ([], ["--csv"], ["--json"])]
    assert not set("".join(outputs)) & set("\x1b\x9b\u202e")
    table, as_csv, as_json = outputs
    assert [line.count("\t") for line in table.splitlines()] == [1] * len(keys)
    cells = dict(csv.reader(io.StringIO(as_csv)))
    assert {"'=1+1", "' @x", "'-2+3", "-5", "'\ta", "a\nb", 'q",'} <= cells.keys()
    assert cells["-5"] == "-1.5"
    assert json.loads(as_json) == json.loads(text)
