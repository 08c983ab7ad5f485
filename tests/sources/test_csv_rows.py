import csv
import gzip
import pickle

import pytest

from redlib.sources import CsvRows, MissingColumnError, Row, SourceError
from tests.sources.reading import errors, events, records

CLEAN = 'city,price\nParis,1.5\n"Köln, DE",2\n'
EXPECTED = [("Paris", "1.5"), ("Köln, DE", "2")]

SAVED = {
    "clean": CLEAN,
    "bom": "\ufeff" + CLEAN,
    "bom and quotes": '\ufeff"city","price"\n"Paris","1.5"\n"Köln, DE","2"',
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "cr cr lf": CLEAN.replace("\n", "\r\r\n"),
    "semicolons": "city;price\nParis;1.5\nKöln, DE;2\n",
    "tabs": "city\tprice\nParis\t1.5\nKöln, DE\t2\n",
    "bars": "city|price\nParis|1.5\nKöln, DE|2\n",
    "sep line": "sep=;\ncity;price\nParis;1.5\nKöln, DE;2\n",
    "empty rows": '\n\ncity,price\n\nParis,1.5\n  \n,\n"Köln, DE",2\n,,,\n"",""\n\n',
    "title": "Prices\n" + CLEAN,
    "title with a comma": "Prices, January\n\ncity;price\nParis;1.5\nKöln, DE;2\n",
    "title with a comma, close": "Prices, January\ncity;price\nParis;1.5\nKöln, DE;2\n",
    "title with the delimiter": "Prices, January, all shops\n\n" + CLEAN,
    "title from a spreadsheet": "Price list,\n,\n" + CLEAN,
    "comments": "# Exported: 2024-01-01\n# Shops: a, b\n# By: c, d\n# To: e, f\n" + CLEAN,
    "details": 'Shop,12\nFrom,2024-01-01\n\ncity,price,x\nParis,1.5,a\n"Köln, DE",2,b\n',
    "group names": 'Place,Sale,\ncity,price,x\nParis,1.5,a\n"Köln, DE",2,b\n',
    "header case": CLEAN.replace("city,price", "City,PRICE"),
    "header spaces": CLEAN.replace("city,price", " city\xa0,price "),
    "space after commas": 'price, city\n1.5, Paris\n2, "Köln, DE"\n',
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "trailing delimiter on rows": 'city,price\nParis,1.5,\n"Köln, DE",2,\n',
    "trailing delimiter on the header": CLEAN.replace("price", "price,"),
    "index column": ',city,price\n0,Paris,1.5\n1,"Köln, DE",2\n',
    "line break in a name": 'city,"note\nto self",price\nParis,,1.5\n"Köln, DE",,2\n',
    "space after commas in the rows": 'n,price,city\n1, 1.5, Paris\n2, 2, "Köln, DE"\n',
    "joined": 'city,price\nParis,1.5\ncity,price\n"Köln, DE",2\ncity,price',
    "joined, with marks": '\ufeff"city","price"\nParis,1.5\n\ufeff"city","price"\n"Köln, DE",2\n',
    "joined, with spaces": 'price, city\n1.5, Paris\nprice, city\n2, "Köln, DE"\n',
    "commas in every line": "city;price;a, b\nParis;1.5;1,5\nKöln, DE;2;2,5\n",
}


@pytest.mark.parametrize("size", [None, 1])
@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them(save, way, size):
    rows = records(CsvRows(save(SAVED[way])), size)
    assert [(row["city"], row["price"]) for row in rows] == EXPECTED


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("", []),
        ("\n \n", []),
        ("a,b\n", []),
        ("a,b", []),
        ("name\nAda\nx;y\nBo\n", [{"name": "Ada"}, {"name": "x;y"}, {"name": "Bo"}]),
        ('name\n"Ada, B"\n"Bo, C"\n', [{"name": "Ada, B"}, {"name": "Bo, C"}]),
        ("name,\nAda,\n", [{"name": "Ada"}]),
        (",n\n0,5\n", [{"": "0", "n": "5"}]),
        ("a,b\nx,\n", [{"a": "x", "b": ""}]),
        ("a,b\n x , y\n", [{"a": " x ", "b": " y"}]),
        ("a,b\nx, y\nx,y\n", [{"a": "x", "b": " y"}, {"a": "x", "b": "y"}]),
        ("id,token\n1, a\n2, of\n", [{"id": "1", "token": " a"}, {"id": "2", "token": " of"}]),
        ("word\nword\n", [{"word": "word"}]),
        ("a,b\na,b\nb,a\n", [{"a": "a", "b": "b"}, {"a": "b", "b": "a"}]),
        ("from,to\nto,to\n", [{"from": "to", "to": "to"}]),
        ("#,name\n1,x\n", [{"#": "1", "name": "x"}]),
        ("# x,y\n1,2\n3,4\n", [{"# x": "1", "y": "2"}, {"# x": "3", "y": "4"}]),
        ("land,2020\nFR,3\n", [{"land": "FR", "2020": "3"}]),
        ("Births\nland,2020,2021\nFR,3,4\n", [{"land": "FR", "2020": "3", "2021": "4"}]),
        ("Our staff\nname,town\nAda,Ely\n", [{"name": "Ada", "town": "Ely"}]),
        ("a;b\nx;1,5\n", [{"a": "x", "b": "1,5"}]),
        ("a,b\nTotal,1\nx,2\n", [{"a": "Total", "b": "1"}, {"a": "x", "b": "2"}]),
    ],
)
def test_unusual_tables(save, text, rows):
    assert records(CsvRows(save(text))) == records(CsvRows(save(text)), 1) == rows


@pytest.mark.parametrize(
    ("text", "message", "options", "rows"),
    [
        (
            "a,b;c\nw,x;y\n",
            "line 1: .*delimiter=';'",
            {"delimiter": ";"},
            [{"a,b": "w,x", "c": "y"}],
        ),
        ("1,2\n", "line 1: .*header=", {"header": ["x", "y"]}, [{"x": "1", "y": "2"}]),
        ("Ely,1.5\n", "line 1: .*header=", {"header": ["x", "y"]}, [{"x": "Ely", "y": "1.5"}]),
        ("1;2\n", "line 1: .*header=", {"header": False}, [{"1": "1", "2": "2"}]),
        ("1,2\n3,4\n", "line 1: .*header=", {"header": True}, [{"1": "3", "2": "4"}]),
        ("tags\na|b\nc|d\n", "line 2: .*skip=1", {"skip": 1}, [{"a": "c", "b": "d"}]),
        ("tags\na|b\nc|d\n", "line 2: .*skip=0", {"skip": 0}, [{"tags": "a|b"}, {"tags": "c|d"}]),
        ("a,b\nx,1\nTotal,1\n,\n", "totals=", {"totals": "drop"}, [{"a": "x", "b": "1"}]),
        (
            "a,b\nx,1\nTotal,1",
            "totals=",
            {"totals": "keep"},
            [{"a": "x", "b": "1"}, {"a": "Total", "b": "1"}],
        ),
        (
            "from,to\nto,from\n",
            "line 2: .*header=",
            {"header": True},
            [{"from": "to", "to": "from"}],
        ),
        ('"a\tb\nx\ty\n', "quote=None", {"quote": None}, [{'"a': "x", "b": "y"}]),
        (
            b"caf\xe9,b\n1,2\n",
            "line 1: .*encoding=",
            {"encoding": "latin-1"},
            [{"café": "1", "b": "2"}],
        ),
        ("a,b\n1,2".encode("utf-16"), "encoding=", {"encoding": "utf-16"}, [{"a": "1", "b": "2"}]),
        (
            "a,b\n1,2".encode("utf-16-le"),
            "encoding=",
            {"encoding": "utf-16-le"},
            [{"a": "1", "b": "2"}],
        ),
    ],
)
@pytest.mark.parametrize("size", [None, 1])
def test_a_doubtful_file_names_the_option_that_reads_it(save, text, message, options, rows, size):
    path = save(text, "sales.csv")
    with pytest.raises(SourceError, match=rf"sales\.csv.*{message}"):
        records(CsvRows(path), size)
    assert records(CsvRows(path, **options), size) == rows


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("a,b\n1,2\n3\n", 3, "1 field where 2"),
        ("a,b,c\n1,2\n3,4\n", 2, "2 fields where 3"),
        ("a,b\nx,y,z\np,q,r\n", 2, "3 fields where 2"),
        ('a,b\n"x\ny",1\nz,1,5\n', 4, "decimal comma"),
        ("a,b\nx,1,5\ny,2,5\n", 2, "decimal comma"),
        ("price\n1,5\n2,5\n", 2, "decimal comma"),
        ("a,b,note\nx,1,5,\ny,2,5,\n", 2, "decimal comma"),
        ('a,b\n1,"2\n3,4\n', 2, "never closed, so 2 lines"),
        ('a,b\n"x,1\n"y",2\n', 2, "text after its closing quote"),
        ("a,b,\n" + "1,2,\n" * 100 + "1,2,3\n", 102, "no name"),
        (b"a,b\n1,2\n\xe9,3\n", 3, "encoding="),
    ],
)
def test_a_bad_row_names_its_line(save, text, line, message):
    found = errors(CsvRows(save(text)))
    assert min(found) == line
    assert message in found[line]


def test_each_file_has_its_own_header_and_delimiter(save, tmp_path):
    save("a,b\n1,2", "1.csv")
    save(gzip.compress(b"B;A\r\n4;3\r\n"), "2.csv.gz")
    assert [(row["a"], row["b"]) for row in records(CsvRows(tmp_path))] == [("1", "2"), ("3", "4")]


def test_long_fields_wide_headers_and_long_preambles(save):
    assert records(CsvRows(save(f'a,b\n1,"{"x" * 500_000}"\n')))[0]["b"] == "x" * 500_000
    names = [f"column{number}" for number in range(20_000)]
    (row,) = records(CsvRows(save(",".join(names) + "\n" + ",".join(["1"] * len(names)))))
    assert list(row) == names
    path = save('junk,"\n' * 20_001 + "a,b\n1,2\n")
    assert events(CsvRows(path, skip=20_001)) == [(20_003, {"a": "1", "b": "2"})]


@pytest.mark.parametrize(
    "label", ["Sum:", "TOTALS", "Grand TOTAL", "GRAND  Total", " Grand total "]
)
def test_a_total_is_known_however_it_is_typed(save, label):
    path = save(f"a,b\nx,1\n{label},1\n")
    assert records(CsvRows(path, totals="drop")) == [{"a": "x", "b": "1"}]


def test_long_fields_neither_need_nor_change_the_csv_modules_limit(save):
    before = csv.field_size_limit(10)
    try:
        assert records(CsvRows(save("a,b\n1," + "x" * 200_000)))[0]["b"] == "x" * 200_000
        assert csv.field_size_limit() == 10
    finally:
        csv.field_size_limit(before)


def test_rows_typed_with_spaces_need_no_header_to_show_it(save):
    rows = records(CsvRows(save("39, Clerk, Ely\n50, Cook, Rye\n"), header=["age", "job", "town"]))
    assert [row["job"] for row in rows] == ["Clerk", "Cook"]


def test_a_header_past_the_limits_is_refused(save):
    with pytest.raises(SourceError, match="more than 250,000 columns"):
        records(CsvRows(save("a," * 300_000)))
    with pytest.raises(SourceError, match="no whole row was found in the first 4 MiB"):
        records(CsvRows(save("a," * 3_000_000)))
    assert len(records(CsvRows(save("a,b\n1," + "x" * 5_000_000)))[0]["b"]) == 5_000_000


def test_a_workbook_is_named_as_one(save):
    with pytest.raises(SourceError, match="save it as CSV"):
        records(CsvRows(save(b"PK\x03\x04\x14\0\0")))


def test_a_row_finds_columns_loosely_and_lists_them_when_it_cannot():
    row = pickle.loads(pickle.dumps(Row({"Unit  Price": "3", "n": "1", "N": "2"})))
    assert (row["unit price"], row.get("UNIT PRICE"), row["n"], row["N"]) == ("3", "3", "1", "2")
    assert "unit price" in row
    assert "cost" not in row
    assert row.get("cost", "0") == "0"
    with pytest.raises(
        MissingColumnError, match="no column 'cost'; the columns are 'Unit  Price', 'n'"
    ):
        row["cost"]


def test_a_repeated_name_loses_no_column_and_picks_none(save):
    (row,) = records(CsvRows(save("id,x,x\n1,2,3\n")))
    assert row == {"id": "1", "x (column 2)": "2", "x (column 3)": "3"}
    with pytest.raises(ValueError, match=r"ambiguous: use 'x \(column 2\)' or"):
        row.get("x")


@pytest.mark.parametrize(
    "options",
    [
        {"delimiter": "::"},
        {"quote": ","},
        {"header": "a"},
        {"header": 0},
        {"skip": -1},
        {"totals": 1},
    ],
)
def test_bad_options_are_refused_at_once(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        CsvRows("x", **options)
