import json
import math

import pytest

from redlib.sources import JsonLines
from tests.sources.reading import errors, events, records

VALUES = [{"a": [1, 2.5, None]}, "é\u2028𝄞", 2**70, -math.inf, [], True, {"NaN": "\n"}]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_cut_at_every_byte_reads_as_json_reads_it(save, end):
    text = "\ufeff" + end.join(json.dumps(value, ensure_ascii=False) for value in VALUES)
    for size in range(1, len(text) + 10):
        assert events(JsonLines(save(text)), size) == list(enumerate(VALUES, 1))


def test_blank_lines_are_skipped_and_nan_is_a_float(save):
    assert events(JsonLines(save("\n1\n \t\n 2 \n\n"))) == [(2, 1), (4, 2)]
    assert math.isnan(records(JsonLines(save("[NaN]")))[0][0])


@pytest.mark.parametrize(
    "lines",
    [["[1", "2]", "3,4,5"], ["[1", "2],3,4"], ['"a', 'b",1,2'], ["1,2"], ["1]"], ["[" * 100_000]],
)
def test_lines_that_are_json_only_together_are_each_an_error(save, lines):
    path = save("\n".join(["0", *lines, "9"]))
    assert list(errors(JsonLines(path))) == list(range(2, len(lines) + 2))
    assert events(JsonLines(path))[-1] == (len(lines) + 2, 9)


def test_indented_json_is_told_the_rule(save):
    assert "one whole value on each line" in errors(JsonLines(save('{\n  "a": 1\n}\n')))[1]
