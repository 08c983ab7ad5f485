import bz2
import gzip
import io
import lzma
import os
import random
import shutil
import threading

import pytest

from redlib.sources import Line, Lines, SourceError, as_source, files, formats, pieces
from tests.sources.reading import errors, events, records

COMPRESSORS = {".gz": gzip.compress, ".bz2": bz2.compress, ".XZ": lzma.compress}


def random_text(seed):
    choose = random.Random(seed).choices
    return "".join(
        choose(["a", "bc", "é", "𝄞", "\n", "\r", "\r\n", "\0", "\x85", "\u2028", "\f"], k=25)
    )


def as_io_reads(text):
    return list(enumerate((line.removesuffix("\n") for line in io.StringIO(text, newline=None)), 1))


@pytest.mark.parametrize("seed", range(20))
def test_a_file_cut_at_every_byte_reads_as_io_reads_it(save, seed):
    text = random_text(seed)
    path = save("\ufeff" * (seed % 2) + text)
    for size in range(1, path.stat().st_size + 2):
        assert events(Lines(path, split_size=size)) == as_io_reads(text)


@pytest.mark.parametrize("block", [1, 2, 3, 7])
def test_streams_may_arrive_in_any_pieces(save, monkeypatch, block):
    monkeypatch.setattr("redlib.sources.decoding.BLOCK", block)
    monkeypatch.setattr(pieces, "BLOCK", 2 * block)
    monkeypatch.setattr(pieces, "_TAIL", 1)
    for seed in range(10):
        text = random_text(seed)
        path = save(gzip.compress(text.encode("utf-16")), "data.gz")
        assert events(Lines(path, "utf-16"), size=5) == as_io_reads(text)


@pytest.mark.parametrize(
    ("text", "lines"), [("", []), ("\ufeff", []), ("\n", [""]), ("a\n\n", ["a", ""])]
)
def test_empty_files_and_lines(save, text, lines):
    assert records(Lines(save(text))) == records(Lines(save(text), split_size=1)) == lines


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_every_member_of_a_compressed_file_is_read(save, suffix):
    compress = COMPRESSORS[suffix]
    path = save(compress(b"a\nb") + compress(b"c\nd\n"), "log" + suffix)
    assert records(Lines(path)) == ["a", "bc", "d"]


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_a_damaged_compressed_file_is_named(save, suffix):
    whole = COMPRESSORS[suffix](random.Random(0).randbytes(3000).hex().encode())
    for damaged in (whole[:-20], b"plain text\n", whole[:99] + b"?" * 50 + whole[149:]):
        with pytest.raises(SourceError, match=f"log{suffix} cannot be decompressed"):
            records(Lines(save(damaged, "log" + suffix)))


def test_one_large_compressed_file_is_shared_out_locally_and_named_to_a_cluster(save):
    lines = [str(number) for number in range(100_000)]
    path = save(gzip.compress("\n".join(lines).encode(), 1), "big.gz")
    splits = list(Lines(path).splits(100_000))
    assert len(splits) > 3
    assert sum(split.size for split in splits) == path.stat().st_size
    assert events(Lines(path), 100_000) == list(enumerate(lines, 1))
    assert len(list(Lines(path).cluster_splits(100_000))) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_encodings(save, encoding):
    path = save("café\r\n€\r\n".encode(encoding))
    assert records(Lines(path, encoding=encoding, split_size=3)) == ["café", "€"]


def test_a_bad_byte_names_its_line_and_the_option_and_reading_goes_on(save):
    path = save(b"a\ncaf\xe9\nb")
    for encoding in ("utf-8", "ascii"):
        assert [number for number, _ in events(Lines(path, encoding))] == [1, 2, 3]
        assert 'encoding="latin-1"' in errors(Lines(path, encoding))[2]
        for handler in ("replace", "ignore", "surrogateescape"):
            assert records(Lines(path, encoding, handler))[1] == b"caf\xe9".decode(
                encoding, handler
            )


def test_bad_options_are_refused_at_once():
    for options in ({"encoding": "utf-9"}, {"encoding": "hex"}, {"errors": "shrug"}):
        with pytest.raises(LookupError):
            Lines("x", **options)
    with pytest.raises(ValueError, match="split_size"):
        Lines("x", split_size=0)


def test_located_records(save):
    path = save("a\n")
    assert records(Lines(path, located=True)) == [Line(path=str(path), text="a")]


def test_a_record_past_the_limit_is_refused_with_its_line(save, monkeypatch):
    monkeypatch.setattr(formats, "MAX_RECORD", 1 << 20)
    text = b"a\nb\n" + b"x" * (3 << 20) + b"\nc\n"
    for path in (save(text), save(gzip.compress(text), "data.gz")):
        for size in (100, 10 << 20):
            with pytest.raises(SourceError, match="line 3: a record is longer than 1 MiB"):
                records(Lines(path), size)
    assert len(records(Lines(save(b"x" * 1_000_000 + b"\n" * 100_000)), 100)) == 100_000


def test_numbering_many_bad_lines_reads_the_file_a_bounded_number_of_times(save, monkeypatch):
    path = save((b"x" * 20_000 + b"\r\n\xff\r\n") * 200)
    total = 0
    read = files.OpenFile.read

    def counted(self, count):
        nonlocal total
        data = read(self, count)
        total += len(data)
        return data

    monkeypatch.setattr(files.OpenFile, "read", counted)
    assert list(errors(Lines(path), 10_000)) == list(range(2, 401, 2))
    assert total < 10 * path.stat().st_size


@pytest.mark.parametrize("first_bad", [0, 150])
def test_bad_lines_far_down_a_compressed_file(save, first_bad):
    good, bad = b"x" * 20_000 + b"\r\n", b"\xff\r\n"
    path = save(gzip.compress(good * first_bad + (good + bad) * 100), "log.gz")
    numbers = [*range(first_bad + 2, first_bad + 201, 2)]
    splits = list(Lines(path).splits(100))
    places = [item.place for split in splits for item in split.read() if hasattr(item, "error")]
    assert [place.number for place in reversed(places)] == numbers[::-1]
    assert list(errors(Lines(shutil.copy(path, path.with_name("again.gz"))), 100)) == numbers


def test_a_pipe_loses_nothing_to_examples(tmp_path):
    lines = [str(number) for number in range(50_000)]
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_text, args=["\n".join(lines)])
    writer.start()
    source = Lines(tmp_path / "pipe")
    assert as_source(source).one_shot
    assert as_source(source).size() is None
    assert as_source(source).examples()[:2] == ["0", "1"]
    assert events(source, 1000) == list(enumerate(lines, 1))
    writer.join()
