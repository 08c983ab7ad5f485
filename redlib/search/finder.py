"""Finds the matches that start on one page."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from redlib.search.patterns import Match, Patterns
from redlib.search.text import plain, readings, without_running_lines

Excerpt = tuple[int, str, str, str]
"""A match's position on its page, and the text before, in and after it."""

_MARGIN = 200
"""How far a regular expression can see into the next page."""

_plain_page = lru_cache(maxsize=32)(plain)
"""A page is needed three times: as the next one, as itself, and as the previous one."""


class Finder:
    def __init__(
        self,
        patterns: str | Iterable[str],
        ignore_case: bool = False,
        whole_words: bool = False,
        regex: bool = False,
        context: int | None = None,
    ) -> None:
        if context is not None and context < 0:
            raise ValueError(f"context cannot be negative, but is {context}")
        self.patterns = [patterns] if isinstance(patterns, str) else list(dict.fromkeys(patterns))
        for pattern in self.patterns:
            if not isinstance(pattern, str):
                raise TypeError(f"a pattern must be a str, not {pattern!r}")
        self.context = context
        self._matcher = Patterns(self.patterns, ignore_case, whole_words, regex)
        self._margin = max(_MARGIN if regex else 0, 2 * self._matcher.longest + 3, context or 0)

    def find(self, text: str, previous: str = "", following: str = "") -> dict[str, list[Excerpt]]:
        """The matches of each pattern that has any. No two matches of one pattern overlap."""
        found: dict[str, list[Excerpt]] = defaultdict(list)
        previous, text, following = map(_plain_page, (previous, text, following))
        tail = previous[-self._margin :] + "\n"
        window = f"{tail}{text}\n{following[: self._margin]}"
        taken: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for index, start, end in self._matches(window):
            start, end = start - len(tail), end - len(tail)
            if _claim(taken[index], start, end) and 0 <= start < len(text):
                found[self.patterns[index]].append(self._excerpt(window, len(tail), start, end))

        # Once more at the turn of the page, for a phrase that a footer or a header interrupts.
        body, next_body = without_running_lines(text, following)
        if len(body) + len(next_body) < len(text) + len(following):
            skipped = max(len(body) - self._margin, 0)
            window = f"{body[skipped:]}\n{next_body[: self._margin]}"
            for index, start, end in self._matches(window):
                start, end = start + skipped, end + skipped
                if start < len(body) < end - 1 and _claim(taken[index], start, len(body)):
                    found[self.patterns[index]].append(self._excerpt(window, -skipped, start, end))
        return found

    def _matches(self, window: str) -> Iterator[Match]:
        for reading in readings(window, self._matcher.may_match_hyphen):
            for index, start, end in self._matcher.find(reading.text):
                start, end = reading.in_source(start), reading.in_source(end - 1) + 1
                # A match that needs no kept hyphen had its chance in the first reading.
                if not reading.hyphens or any(start <= at < end for at in reading.hyphens):
                    yield index, start, end

    def _excerpt(self, window: str, offset: int, start: int, end: int) -> Excerpt:
        if self.context is None:
            return start, "", "", ""
        first, last = start + offset, end + offset
        page_start = max(first - self.context, offset, 0)
        parts = window[page_start:first], window[first:last], window[last : last + self.context]
        before, match, after = (part.replace("-\n", "-").replace("\n", " ") for part in parts)
        return start, before, match, after.rstrip()


def _claim(taken: list[tuple[int, int]], start: int, end: int) -> bool:
    """Add a span to a sorted list, unless it overlaps one that is there."""
    at = bisect_left(taken, (start, end))
    if (at and taken[at - 1][1] > start) or (at < len(taken) and taken[at][0] < end):
        return False
    insort(taken, (start, end), lo=at)
    return True
