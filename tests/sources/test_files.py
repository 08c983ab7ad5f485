import os

import pytest

from redlib.sources import Lines, SourceError, as_source
from tests.sources.reading import records


def test_a_folder_is_every_file_under_it_in_order_less_clutter(save, tmp_path):
    for name in ("b", "a", "_c", "sub/d", ".hidden", ".git/x", "_SUCCESS", "~$lock.csv"):
        save(name, name)
    os.symlink(tmp_path, tmp_path / "sub" / "loop")
    assert records(Lines(tmp_path)) == ["_c", "a", "b", "sub/d"]
    assert records(Lines(tmp_path / ".hidden")) == [".hidden"]


def test_globs_and_lists(save, tmp_path):
    for name in ("a.log", "b.txt", "sub/c.log", "odd[1].txt"):
        save(name, name)
    assert records(Lines(tmp_path / "**" / "*.log")) == ["a.log", "sub/c.log"]
    assert records(Lines(tmp_path / "**")) == ["a.log", "b.txt", "odd[1].txt", "sub/c.log"]
    assert records(Lines([tmp_path / "odd[1].txt", f"{tmp_path}/a*"])) == ["odd[1].txt", "a.log"]
    assert records(Lines(f"file://{tmp_path}/b.txt")) == ["b.txt"]


def test_each_path_must_match_something(save, tmp_path):
    (tmp_path / "empty").mkdir()
    for paths in (tmp_path / "no", tmp_path / "*.no", tmp_path / "empty", [save("a"), "no"], []):
        with pytest.raises(FileNotFoundError):
            as_source(Lines(paths))


def test_unknown_storage_and_open_files_are_refused(save):
    with pytest.raises(SourceError, match="gopher://"):
        as_source(Lines("gopher://nowhere/x"))
    with save("a").open() as file, pytest.raises(TypeError, match="path"):
        Lines(file)


def test_a_source_sees_the_files_as_they_are_at_each_run(save, tmp_path):
    source = Lines(tmp_path)
    save("a\n", "1")
    assert records(source) == ["a"]
    save("b\n", "1")
    save("c\n", "2")
    assert records(source) == ["b", "c"]


def test_a_run_does_not_depend_on_the_working_folder(save, tmp_path, monkeypatch):
    save("a\n")
    monkeypatch.chdir(tmp_path)
    run = as_source(Lines("data.txt", located=True))
    monkeypatch.chdir("/")
    assert records(run) == [("data.txt", "a")]


@pytest.mark.parametrize("size", [2, 100])
@pytest.mark.parametrize("change", ["shorten", "replace", "rewrite", "remove"])
def test_a_file_that_changes_during_a_run_is_an_error(save, change, size):
    path = save("a\nb\nc\n")
    *_, split = as_source(Lines(path)).splits(size)
    if change == "shorten":
        save("a\n")
    elif change == "replace":
        save("x\ny\nz\nmore\n", "other").replace(path)
    elif change == "rewrite":
        save("x\ny\nz\nmore\n")
    else:
        path.unlink()
    for reading in (split.read(), split.chunks("text")):
        with pytest.raises(SourceError, match=r"data\.txt was shortened, replaced or removed"):
            list(reading)


def test_a_rewritten_file_is_told_from_a_grown_one_among_many(save, tmp_path):
    for number in range(1100):
        save("1\n", f"{number}")
    run = as_source(Lines(tmp_path))
    save("1\n2\n", "7")
    assert records(run) == ["1"] * 1100
    save("345\n", "7")
    with pytest.raises(SourceError, match="7 was shortened, replaced or removed"):
        records(run)


@pytest.mark.parametrize("name", ["logs.tar.gz", "logs.ZIP", "log.zst", "sales.parquet"])
def test_what_is_plainly_not_text_is_refused(save, name):
    with pytest.raises(SourceError, match=f"{name} is .*; .* (first|as CSV)"):
        records(Lines(save("text", name)))


def test_a_source_can_be_looked_at(save):
    lines = iter(Lines(save(b"a\n\xff\n")))
    assert next(lines) == "a"
    with pytest.raises(SourceError, match=r"data\.txt, line 2: .*encoding="):
        next(lines)


def test_a_log_that_grows_is_read_as_it_was(save):
    path = save("a\nb\n")
    run = as_source(Lines(path))
    with path.open("a") as log:
        log.write("c\n")
    assert records(run) == records(run, 1) == ["a", "b"]


def test_small_files_share_a_split_and_a_chunk(save, tmp_path):
    for number in range(100):
        save(f"{number}\r\nlast", f"{number:03}")
    (split,) = as_source(Lines(tmp_path)).splits()
    (chunk,) = split.chunks("text")
    data = bytes(chunk.data)
    assert data == b"".join(b"%d\r\nlast" % number for number in range(100))
    (batch,) = chunk.replay(data.index(b"42\r\n") + 4, b"last")
    assert str(batch.place(0)) == f"{tmp_path / '042'}, line 2"
