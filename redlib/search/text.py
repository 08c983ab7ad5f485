"""Printed text as a reader takes it: one form for each character, and lines that run on."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

_LOOK_ALIKES = {
    **dict.fromkeys("‘’ʼ", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("\u2010\u2212", "-"),
    "\xad\n": "-\n",
    **dict.fromkeys("\xad\u200b\u2060\ufeff", ""),
}
_UNSPACED = "\u0e00-\u0eff\u3001-\u30ff\u3400-\u9fff"
"""Thai, Lao, Japanese and Chinese, where a line end is not a space."""
_LINE_END = re.compile(rf"\n(?:(?<=\w-\n)(?=\w)|(?<=[{_UNSPACED}]\n)(?=[{_UNSPACED}]))")
_NUMBER = re.compile(r"(?<!\d)\d{1,6}(?!\d)")


def plain_characters(text: str) -> str:
    """Spell out ligatures, compose accents, and make quotes and hyphens the ones on a keyboard."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text)
    for old, new in _LOOK_ALIKES.items():
        text = text.replace(old, new)
    return text


def plain(text: str) -> str:
    """Plain characters, with one space or one line end between words."""
    text = plain_characters(text)
    if "\t" in text or "\r" in text or "\f" in text or "  " in text.replace("\n", " "):
        return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
    return text.strip()


class Reading:
    """One way to read a text, with the way back to positions in it."""

    def __init__(self, source: str, cuts: list[tuple[int, int]], hyphens: list[int]) -> None:
        self.hyphens = hyphens
        """Where line-end hyphens were kept, though they may only divide a word."""
        self.text, self._starts, self._offsets = source, [0], [0]
        if not cuts:
            return
        starts = [0, *(end for _, end in cuts)]
        ends = [*(start for start, _ in cuts), len(source)]
        pieces = [source[start:end] for start, end in zip(starts, ends, strict=True)]
        self.text = "".join(pieces)
        self._starts = starts
        self._offsets = [0, *accumulate(map(len, pieces[:-1]))]

    def in_source(self, position: int) -> int:
        piece = bisect_right(self._offsets, position) - 1
        return self._starts[piece] + position - self._offsets[piece]


def readings(text: str, keep_hyphens: bool) -> Iterator[Reading]:
    """First with `gar-⏎den` as `garden`; then, if asked, with `well-⏎known` as `well-known`.

    Which a hyphen is cannot be told, so every choice for two in a row is among the readings.
    """
    ends = [found.start() for found in _LINE_END.finditer(text)]
    if not ends:
        yield Reading(text, [], [])
        return
    doubtful = [
        end - 1
        for end in ends
        if text[end - 1] == "-" and text[end - 2].isalpha() and text[end + 1].isalpha()
    ]
    choices = [[], doubtful, doubtful[::2], doubtful[1::2]] if keep_hyphens else [[]]
    for kept in dict.fromkeys(map(tuple, choices)):
        dropped = set(doubtful).difference(kept)
        yield Reading(text, [(end - (end - 1 in dropped), end + 1) for end in ends], list(kept))


def without_running_lines(first: str, second: str) -> tuple[str, str]:
    """Two pages in a row, less the footer and header between them, if those number the pages."""
    first_head, second_head = first.partition("\n"), second.partition("\n")
    first_foot, second_foot = first.rpartition("\n"), second.rpartition("\n")
    if first_foot[0] and _count_up(first_foot[2], second_foot[2]):
        first = first_foot[0]
    if second_head[2] and _count_up(first_head[0], second_head[0]):
        second = second_head[2]
    return first, second


def _count_up(line: str, next_line: str) -> bool:
    later = set(map(int, _NUMBER.findall(next_line)))
    return any(int(number) + 1 in later for number in _NUMBER.findall(line)) if later else False
