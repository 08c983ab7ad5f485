import gzip

import pytest

from redlib.sources import CsvRows, SourceError, formats, pieces
from tests.sources.random_csv import as_csv_reads, random_csv
from tests.sources.reading import comparable, events, records


@pytest.mark.parametrize("seed", range(24))
def test_a_file_cut_at_every_byte_reads_as_csv_reads_it(save, seed):
    text, delimiter = random_csv(seed, rows=6)
    path = save(text)
    for size in range(1, path.stat().st_size + 1):
        assert events(CsvRows(path), size) == as_csv_reads(text, delimiter)


@pytest.mark.parametrize("seed", range(24))
def test_a_damaged_file_has_the_same_rows_and_errors_wherever_it_is_cut(save, seed):
    text, delimiter = random_csv(seed, damaged=True)
    source = CsvRows(save(text), delimiter=delimiter, skip=0)
    whole = comparable(events(source))
    assert {event for event in map(repr, whole) if "bad" not in event} <= set(
        map(repr, as_csv_reads(text, delimiter))
    )
    for size in range(1, len(text), 2):
        assert comparable(events(source, size)) == whole


@pytest.mark.parametrize("block", [1, 5, 40])
def test_a_stream_may_arrive_in_any_pieces(save, monkeypatch, block):
    monkeypatch.setattr("redlib.sources.decoding.BLOCK", block)
    monkeypatch.setattr(pieces, "BLOCK", 2 * block)
    monkeypatch.setattr(pieces, "_TAIL", 1)
    for seed in range(8):
        text, delimiter = random_csv(seed, rows=60)
        path = save(gzip.compress(text.encode()), "data.gz")
        monkeypatch.setattr("redlib.sources.csv_rows.unread.SAMPLE_ROWS", 2)
        assert events(CsvRows(path), 9) == as_csv_reads(text, delimiter)


@pytest.mark.parametrize(
    "row",
    [
        'x,"",y\n',
        '"\n","\n",y\n',
        'x,"' + "a,b,c\n" * 30_000 + '",y\n',
        'x,"' + 'a,"",c\r' * 3000 + '",y\r',
        'x,5" nail,' + "y" * 2000 + "\n",
    ],
    ids=["even", "only line ends", "a table in a field", "escaped", "stray"],
)
def test_cuts_where_the_quotes_nearby_settle_nothing(save, row):
    text = "a,b,c\n" + row * (400_000 // len(row))
    for size in (50_001, 10**9):
        assert events(CsvRows(save(text)), size) == as_csv_reads(text, ",")


def test_an_open_quote_is_refused_at_the_limit(save, monkeypatch):
    monkeypatch.setattr(formats, "MAX_RECORD", 1 << 20)
    path = save('a,b\n1,2\n3,"4\n' + "5,6\n" * 1_000_000)
    for size in (1000, 10**9):
        with pytest.raises(SourceError, match=r"line 3: a record is longer than 1 MiB.*quote"):
            records(CsvRows(path), size)
