import json

import pytest

from redlib.cli import main
from tests.search.pdfs import IMAGE, pdf


@pytest.fixture
def redlib_search(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder of two files, and gives its status, output and errors."""
    pdf(tmp_path / "a.pdf", "the Owl and the owls", "green", "tea")
    pdf(tmp_path / "b.pdf", "a fox, an owl")
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(["search", *arguments]), *capsys.readouterr())


def test_hits_show_file_page_and_context(redlib_search):
    assert redlib_search("owl", "a.pdf", "b.pdf", "--context", "4") == (
        0,
        "a.pdf:1: the owls gr\nb.pdf:1: an owl\n",
        "",
    )
    _, output, _ = redlib_search("fox", "b.pdf", "--json")
    hit = {"path": "b.pdf", "page": 1, "pattern": "fox", "match": "fox"}
    assert json.loads(output) == [hit | {"before": "a ", "after": ", an owl"}]


@pytest.mark.parametrize(
    ("options", "counts"),
    [
        (["owl"], {"owl": 2}),
        (["-i", "owl"], {"owl": 3}),
        (["-iw", "owl"], {"owl": 2}),
        (["-E", "owl.?"], {"owl.?": 2}),
        (["-e", "owl.?", "-e", "green tea"], {"owl.?": 0, "green tea": 1}),
    ],
)
def test_counts(redlib_search, options, counts):
    status, output, _ = redlib_search("--count", "--json", *options, ".")
    assert (status, json.loads(output)) == (0, counts)


def test_patterns_from_a_file_as_windows_saves_it(redlib_search, tmp_path):
    (tmp_path / "terms.txt").write_bytes(b"\xef\xbb\xbfowl \r\n\r\nelk\r\n")
    status, output, _ = redlib_search("-f", "terms.txt", "-e", "fox", "--count", ".")
    assert (status, output) == (0, "fox\t1\nowl\t2\nelk\t0\n")


def test_the_habits_of_grep(redlib_search):
    assert redlib_search("-rnH", "fox", "b.pdf") == redlib_search("fox", "b.pdf")
    assert redlib_search("-l", "-e", "owl", "-e", "tea", "*.pdf")[1] == "a.pdf\nb.pdf\n"
    assert redlib_search("-l", "--json", "fox", "*.pdf")[1] == '["b.pdf"]\n'


def test_index(redlib_search):
    _, output, _ = redlib_search("--index", "--json", "-e", "owl", "-e", "e", "*.pdf")
    assert json.loads(output) == {"owl": {"a.pdf": [1], "b.pdf": [1]}, "e": {"a.pdf": [1, 2, 3]}}
    assert redlib_search("--index", "e", "a.pdf")[1] == "e\ta.pdf\t1, 2, 3\n"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["elk", "."], 1, ""),
        (["owl"], 2, "at least one path"),
        (["owl", "missing.pdf"], 2, "missing.pdf"),
        (["-E", "(", "."], 2, "not a regular expression"),
        (["-f", "missing.txt", "."], 2, "missing.txt"),
    ],
)
def test_exit_status(redlib_search, arguments, status, message):
    actual, output, errors = redlib_search(*arguments)
    assert (actual, output) == (status, "")
    assert message in errors


def test_it_goes_on_after_what_it_cannot_search(redlib_search, tmp_path):
    pdf(tmp_path / "locked.pdf", "fox", password="sesame")
    pdf(tmp_path / "scan.pdf", IMAGE)
    status, output, errors = redlib_search("-c", "fox", "gone", ".")
    assert (status, output) == (2, "fox\t1\n")
    assert errors.splitlines() == [
        "redlib: gone: No file matches",
        "redlib: ./locked.pdf: locked: it needs a password",
        "redlib: ./scan.pdf: no text on page 1",
    ]
    assert redlib_search("-c", "fox", ".", "--password", "sesame")[:2] == (0, "fox\t2\n")


def test_a_file_name_cannot_control_the_terminal(redlib_search, tmp_path):
    pdf(tmp_path / "\x1b[2J.pdf", "elk")
    assert redlib_search("elk", ".")[1] == "./\\x1b[2J.pdf:1: elk\n"
