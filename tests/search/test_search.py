import os
import random
import re

import pytest

from redlib.search import Hit, search
from redlib.search.finder import Finder
from tests.search.pdfs import IMAGE, drawn, pdf, show

R_MANUAL = "/usr/share/R/doc/manual/fullrefman.pdf"


@pytest.fixture
def pages_with(tmp_path):
    """The page of each hit for one pattern."""

    def pages_with(pattern, *pages, **options):
        hits = search(pattern, pdf(tmp_path / "a.pdf", *pages), **options).hits
        return [hit.page for hit in hits]

    return pages_with


def count(pattern, text, **options):
    return len(Finder(pattern, **options).find(text).get(pattern, []))


def test_ligatures(pages_with):
    assert pages_with("office", "the oﬃce", "an office") == [1, 2]
    assert pages_with("ﬁt", "ﬁt", "fit") == [1, 2]


@pytest.mark.parametrize(
    ("word", "operators"),
    [
        ("café", f"{show('un café noir')} Tj"),
        ("café", f"[{show('un cafe')} 445 {show('´')} -112 {show(' noir')}] TJ"),
        ("café", f"[{show('un caf')} -112 {show('´')} 445 {show('e noir')}] TJ"),
        ("café", f"{show('un cafe noir')} Tj 33.9 0 Td {show('´')} Tj"),
        ("café", f"{show('un cafe' + chr(0x301) + ' noir')} Tj"),
        ("naïf", f"[{show('un na')} 27 {show('¨')} 305 {show('ıf noir')}] TJ"),
        ("Été", f"[{show('un ')} -167] TJ 3 Ts {show('´')} Tj 0 Ts [500 {show('Eté noir')}] TJ"),
    ],
    ids=["whole", "after", "before", "last", "combining", "dotless", "raised"],
)
def test_an_accent_drawn_apart(word, operators, pages_with):
    assert pages_with(f"un {word} noir", drawn(operators)) == [1]


def test_an_accent_beside_a_letter_stays_apart(pages_with):
    assert pages_with("x^a y~n `e` it´s", "x^a y~n `e` it´s") == [1]


@pytest.mark.parametrize("regex", [False, True])
def test_hyphens_at_a_line_end(regex, pages_with):
    def pages(pattern, *texts, **options):
        return pages_with(f"({pattern})" if regex else pattern, *texts, regex=regex, **options)

    assert pages("garden", "a gar-\nden", "gar-den", "the gar-", "den") == [1, 3]
    assert pages("well-known", "well-\nknown", "well known", "a well-", "known") == [1, 3]
    assert pages("well-known garden", "well-\nknown gar-\nden") == [1]
    assert pages("well", "well-\nknown") == [1]
    assert pages("den", "gar-\nden gar-", "den", "a den", whole_words=True) == [3]
    assert pages("10-20", "10-\n20") == [1]
    assert pages("1020", "10-\n20") == []


def test_a_phrase_is_one_hit_on_the_page_where_it_starts(pages_with):
    assert pages_with("green tea", "green\ntea", "some green", "tea", "green", b"", "tea") == [1, 2]
    assert pages_with(r"gre+n +tea", "green\ntea", "some green", "tea", regex=True) == [1, 2]


def test_a_phrase_runs_past_a_footer_and_a_header(pages_with):
    assert pages_with("green tea", "Drinks 7\ngreen", "8 Drinks\ntea") == [1]
    assert pages_with("garden", "the gar-\n- 1 -", "den\n- 2 -") == [1]
    assert pages_with("green tea", "Drinks 7\ngreen", "3 cups of\ntea") == []


def test_blank_pages_are_numbered(pages_with):
    assert pages_with("b", "a", b"", "b") == [3]


def test_what_was_not_searched_is_said(tmp_path):
    plain = str(pdf(tmp_path / "plain.pdf", "an owl here"))
    pdf(tmp_path / "locked.pdf", "owl", password="x")
    pdf(tmp_path / "scan.pdf", IMAGE, IMAGE)
    (tmp_path / "torn.pdf").write_bytes(b"%PDF-1.4\n1 0 obj")
    results = search("owl", tmp_path)
    assert results.hits == [Hit(plain, 1, "owl", "an ", "owl", " here")]
    assert [(os.path.basename(path), *rest) for path, *rest in results.notices] == [
        ("locked.pdf", "locked: it needs a password", True),
        ("scan.pdf", "no text on pages 1-2", False),
        ("torn.pdf", "damaged, or not a PDF file", True),
    ]


def test_pages_that_a_file_only_claims_are_one_notice(tmp_path):
    path = pdf(tmp_path / "a.pdf", "owl", "owl")
    path.write_bytes(path.read_bytes().replace(b"/Count 2 ", b"/Count 500 "))
    results = search("owl", path)
    assert results.counts == {"owl": 2}
    assert [notice.message for notice in results.notices] == ["pages 3-500: damaged page"]


def test_twenty_files_on_four_threads(tmp_path):
    for number in range(20):
        pdf(tmp_path / f"{number}.pdf", "owl")
    for _ in range(10):
        assert search("owl", tmp_path, engine="threads", workers=4).counts == {"owl": 20}


@pytest.mark.parametrize("engine", ["serial", "threads", "processes"])
@pytest.mark.parametrize("context", [None, 5])
def test_counts_and_index(engine, context, tmp_path):
    a = str(pdf(tmp_path / "a.pdf", "owl fox owl", "fox green", "tea owl"))
    b = str(pdf(tmp_path / "b.pdf", "owl"))
    results = search(["owl", "green tea", "elk", "owl"], tmp_path, engine=engine, context=context)
    assert results.counts == {"owl": 4, "green tea": 1, "elk": 0}
    assert results.index == {"owl": {a: [1, 3], b: [1]}, "green tea": {a: [2]}, "elk": {}}
    assert len(results.hits) == (5 if context else 0)


@pytest.mark.parametrize(
    ("pattern", "text", "options", "expected"),
    [
        ("a.c", "abc a.c", {}, 1),
        ("aa", "aaaaa", {}, 2),
        ("a a", "ba a a", {"whole_words": True}, 1),
        ("cat", "cat cats _cat écat (cat)", {"whole_words": True}, 2),
        ("c++", "c++ c++x", {"whole_words": True}, 1),
        ("cat|cats", "cats", {"whole_words": True, "regex": True}, 1),
        ("STRASSE", "ßßß Straße", {"ignore_case": True, "whole_words": True}, 1),
        ("don't", "don’t", {}, 1),
        ("don’t.", "don't!", {"regex": True}, 1),
        ("cafe\u0301", "café", {}, 1),
        ("cafe", "café", {}, 0),
        ("garden", "gar\xad\nden gar\xadden", {}, 2),
        ("日本語", "日本\n語", {}, 1),
        ("a  b", "a\xa0b a \n b", {}, 2),
        ("^a.*b$", "a b\na\nb\nacb", {"regex": True}, 2),
        ("x*", "a x", {"regex": True}, 1),
        (r"\<[[:digit:]]+\>", "12 a3 4", {"regex": True}, 2),
        ("(?i)[ ]OWL", "an owl", {"regex": True, "whole_words": False}, 1),
    ],
)
def test_matching(pattern, text, options, expected):
    assert count(pattern, text, **options) == expected


@pytest.mark.parametrize("few", [0, 10_000], ids=["in one pass", "one by one"])
@pytest.mark.parametrize("ignore_case", [False, True])
def test_many_patterns_agree_with_re(ignore_case, few, monkeypatch):
    monkeypatch.setattr("redlib.search.patterns._FEW_NEEDLES", few)
    rng = random.Random(0)

    def word():
        return "".join(rng.choices("abcA", k=rng.randint(1, 4)))

    text = " ".join(word() for _ in range(400))
    patterns = list({word() + rng.choice(["", "", "?", "+", r"\b", "{0}a", "|cc"]) for _ in text})
    found = Finder(patterns, ignore_case, regex=True).find(text)
    for pattern in patterns:
        matches = re.findall(pattern, text, re.IGNORECASE if ignore_case else 0)
        assert len(found.get(pattern, [])) == len(list(filter(None, matches))), pattern


@pytest.mark.parametrize(("pattern", "regex"), [("", False), (" ", False), ("(", True)])
def test_bad_patterns(pattern, regex):
    with pytest.raises(ValueError, match=re.escape(repr(pattern))):
        Finder(pattern, regex=regex)


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists(R_MANUAL), reason="needs Debian's r-doc-pdf")
def test_the_r_manual():
    assert search("matrix", R_MANUAL).counts["matrix"] >= 1296
