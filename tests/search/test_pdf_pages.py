import gzip
import os
import signal
import threading

import pytest

from redlib import Count, Job, JobError, ListJoin, MapUnion, PdfPages
from redlib.sources import pdfium_client
from redlib.sources.pdf import PdfError
from tests.search.pdfs import ENDLESS, pdf


def read(source, **options):
    return Job(lambda page: [page], ListJoin()).run(source, **options)


def read_what_can_be(source):
    errors = []
    pages = read(source, engine="serial", on_error=errors.append)
    return [page.text for page in pages], [str(error) for error in errors]


@pytest.mark.parametrize("engine", ["serial", "auto", "threads", "processes"])
def test_pages_come_in_order_for_any_split_size(engine, tmp_path):
    first = str(pdf(tmp_path / "a.pdf", "one\ntwo", b"", "gar-\nden ﬁt"))
    second = str(pdf(tmp_path / "b.pdf", "last"))
    pages = [(first, 1, "one\ntwo"), (first, 2, ""), (first, 3, "gar-\nden fit")]
    for size in (1, 2, 3, None):
        source = PdfPages(tmp_path, split_size=size)
        assert read(source, engine=engine) == [*pages, (second, 1, "last")]


def test_neighbours_cross_splits_but_not_files(tmp_path):
    pdf(tmp_path / "a.pdf", "1", "2", "3")
    pdf(tmp_path / "b.pdf", "4")
    pages = read(PdfPages(tmp_path, neighbours=True, split_size=1))
    assert [page.previous + page.text + page.next for page in pages] == ["12", "123", "23", "4"]


def test_one_file_is_cut_for_every_worker(tmp_path):
    source = PdfPages(pdf(tmp_path / "a.pdf", *"abcdefg"))
    assert source.size() == 7
    assert [split.size for split in source.splits(3)] == [3, 3, 1]


def test_a_folder_means_its_pdf_files(tmp_path):
    pdf(tmp_path / "deep" / "Übung 1.PDF", "a")
    plain = pdf(tmp_path / "no-suffix", "b")
    (tmp_path / "c.pdf.gz").write_bytes(gzip.compress(plain.read_bytes()))
    (tmp_path / "notes" / "empty").mkdir(parents=True)
    (tmp_path / "notes" / "notes.txt").write_text("c")
    assert read_what_can_be(PdfPages([tmp_path, plain])) == (["b", "a", "b"], [])
    for nothing in (tmp_path / "notes", tmp_path / "missing.pdf", []):
        with pytest.raises(FileNotFoundError):
            read(PdfPages(nothing))


def test_a_failing_mapper_names_the_page(tmp_path):
    source = PdfPages(pdf(tmp_path / "a.pdf", "1", "2", "x"))
    with pytest.raises(JobError, match=r"a\.pdf, page 3: ValueError"):
        Job(lambda page: int(page.text), Count()).run(source)


def test_passwords(tmp_path):
    locked = pdf(tmp_path / "a.pdf", "secret", password="sésame")
    pdf(tmp_path / "b.pdf", "no printing", password="", owner_password="owner")
    with pytest.raises(JobError, match=r"a\.pdf: PdfError: locked: it needs a password") as raised:
        read(PdfPages(locked))
    assert type(raised.value.__cause__) is PdfError
    assert read_what_can_be(PdfPages(tmp_path, password="sésame"))[0] == ["secret", "no printing"]
    assert read_what_can_be(PdfPages(tmp_path, password="guess")) == (
        ["no printing"],
        [f"{locked}: PdfError: locked: wrong password"],
    )


def test_a_file_that_is_replaced_is_read_anew(tmp_path):
    source = PdfPages(tmp_path / "a.pdf")
    for text in ("old", "new"):
        pdf(tmp_path / "a.pdf", text)
        assert read_what_can_be(source) == ([text], [])


def test_a_page_that_hangs_pdfium_costs_that_page(tmp_path):
    path = pdf(tmp_path / "a.pdf", "before", ENDLESS, "after")
    pdf(tmp_path / "b.pdf", "next file")
    assert read_what_can_be(PdfPages(tmp_path, timeout=1, neighbours=True, split_size=1)) == (
        ["before", "after", "next file"],
        [f"{path}, page 2: PdfError: pdfium took more than 1 s"],
    )


def test_a_file_that_keeps_crashing_pdfium_is_given_up(tmp_path, monkeypatch):
    path = pdf(tmp_path / "a.pdf", *[ENDLESS] * 9)
    pdf(tmp_path / "b.pdf", "next file")
    read_pages = pdfium_client._Client.read

    def read_and_crash(client, document, *request):
        if document.file.path == str(path):
            threading.Timer(0.05, os.kill, (client._process.pid, signal.SIGKILL)).start()
        read_pages(client, document, *request)

    monkeypatch.setattr(pdfium_client._Client, "read", read_and_crash)
    texts, errors = read_what_can_be(PdfPages(tmp_path))
    assert texts == ["next file"]
    assert errors == [
        *(f"{path}, page {number}: PdfError: pdfium crashed" for number in (1, 2, 3)),
        f"{path}, pages 4-9: PdfError: not tried, after 3 pages had stopped pdfium",
    ]


def test_many_small_files(tmp_path):
    content = pdf(tmp_path / "0.pdf", "word").read_bytes()
    for number in range(1, 250):
        (tmp_path / f"{number}.pdf").write_bytes(content)
    job = Job(lambda page: (page.text, 1), MapUnion(Count()))
    assert job.run(PdfPages(tmp_path), engine="threads") == {"word": 250}
