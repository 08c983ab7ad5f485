"""Matches any number of patterns against a text in about the time of one."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from importlib.util import find_spec
from itertools import accumulate
from typing import Any

from redlib.search.text import plain, plain_characters, readings

Match = tuple[int, int, int]
"""A pattern's index, and where its match starts and ends."""

_FEW_NEEDLES = 4
_SPECIAL = re.compile(r"[][\\.^$*+?{}|()]")
_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^]\\])*\]| +|[^\x00-\x7f]", re.DOTALL)
_PREFIX = re.compile(r"(?:\\b|\^)?([A-Za-z0-9]{2,})(?![?*{])")
_FLAGS = re.compile(r"(?:\(\?[a-zA-Z]+\))*")
_POSIX_CLASSES = {
    "[:alpha:]": "a-zA-ZÀ-ÖØ-öø-ɏ",
    "[:alnum:]": "0-9a-zA-ZÀ-ÖØ-öø-ɏ",
    "[:digit:]": "0-9",
    "[:xdigit:]": "0-9a-fA-F",
    "[:lower:]": "a-zß-öø-ÿ",
    "[:upper:]": "A-ZÀ-ÖØ-Þ",
    "[:space:]": r"\s",
    "[:blank:]": r" \t",
    "[:punct:]": r"!-/:-@\[-`{-~",
}
_GREP_SYNTAX = re.compile(r"\\.|\[:[a-z]+:\]", re.DOTALL)


class Needles:
    """Fixed strings. Many are found in one pass, by an Aho-Corasick automaton."""

    def __init__(self, needles: Iterable[tuple[int, str]], ignore_case: bool) -> None:
        self._ignore_case = ignore_case
        owners = defaultdict(list)
        for index, needle in needles:
            owners[needle.casefold() if ignore_case else needle].append(index)
        self._needles, self._owners = list(owners), list(owners.values())

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_automaton"}

    @cached_property
    def _automaton(self) -> Any:
        """None for a few needles, and on a Python for which the library has no wheel yet."""
        if len(self._needles) <= _FEW_NEEDLES or find_spec("ahocorasick_rs") is None:
            return None
        from ahocorasick_rs import AhoCorasick

        return AhoCorasick(self._needles)

    def find(self, text: str) -> list[Match]:
        """Every match, overlapping or not. A line end matches a space."""
        if not self._needles:
            return []
        haystack = (text.casefold() if self._ignore_case else text).replace("\n", " ")
        if self._automaton is None:
            found = list(self._one_by_one(haystack))
        else:
            found = self._automaton.find_matches_as_indexes(haystack, overlapping=True)
        if found and len(haystack) != len(text):  # As when ß becomes ss.
            ends = list(accumulate(len(letter.casefold()) for letter in text))
            found = [(n, bisect_right(ends, a), bisect_right(ends, b - 1) + 1) for n, a, b in found]
        return [(index, start, end) for n, start, end in found for index in self._owners[n]]

    def _one_by_one(self, haystack: str) -> Iterator[Match]:
        for number, needle in enumerate(self._needles):
            start = -1
            while (start := haystack.find(needle, start + 1)) >= 0:
                yield number, start, start + len(needle)


class Patterns:
    def __init__(
        self, patterns: Sequence[str], ignore_case: bool, whole_words: bool, regex: bool
    ) -> None:
        self._whole_words = whole_words
        literals: dict[int, str] = {}
        self._expressions: dict[int, re.Pattern[str]] = {}
        for index, pattern in enumerate(patterns):
            if regex and _SPECIAL.search(pattern):
                self._expressions[index] = _compile(pattern, ignore_case, whole_words)
            else:
                literals[index] = _literal(pattern)
        self._literals = Needles(literals.items(), ignore_case)
        self.longest = max(map(len, literals.values()), default=0)
        self.may_match_hyphen = bool(self._expressions) or "-" in "".join(literals.values())

        # An expression that starts with fixed text is tried only where that occurs.
        prefixes = {
            index: prefix[1]
            for index in self._expressions
            if "|" not in patterns[index] and (prefix := _PREFIX.match(patterns[index]))
        }
        self._prefixes = Needles(prefixes.items(), ignore_case)
        self._unprefixed = [index for index in self._expressions if index not in prefixes]

    def find(self, text: str) -> Iterator[Match]:
        """Matches in order for each pattern. They may overlap."""
        for index, start, end in self._literals.find(text):
            if not self._whole_words or not (_in_word(text, start - 1) or _in_word(text, end)):
                yield index, start, end
        for index, start, _ in self._prefixes.find(text):
            if match := self._expressions[index].match(text, start):
                yield index, *match.span()
        for index in self._unprefixed:
            for found in self._expressions[index].finditer(text):
                if found.end() > found.start():
                    yield index, *found.span()


def _in_word(text: str, position: int) -> bool:
    letter = text[position : position + 1] if position >= 0 else ""
    return letter == "_" or (letter != "" and unicodedata.category(letter)[0] in "LNM")


def _literal(pattern: str) -> str:
    words = next(readings(plain(pattern), False)).text.replace("\n", " ")
    if not words:
        raise ValueError(f"the pattern {pattern!r} is empty")
    return " " * pattern[0].isspace() + words + " " * pattern[-1].isspace()


def _compile(pattern: str, ignore_case: bool, whole_words: bool) -> re.Pattern[str]:
    source = _GREP_SYNTAX.sub(_from_grep, unicodedata.normalize("NFC", pattern))
    head = _FLAGS.match(source)
    flags = head[0] if head else ""
    source = source.removeprefix(flags)
    if "x" not in flags:
        source = _TOKEN.sub(_as_printed, source)
    if whole_words:
        source = rf"(?<!\w)(?:{source})(?!\w)"
    try:
        return re.compile(flags + source, re.MULTILINE | (re.IGNORECASE if ignore_case else 0))
    except (re.error, OverflowError, RecursionError) as error:
        reason = getattr(error, "msg", error)
        raise ValueError(f"{pattern!r} is not a regular expression: {reason}") from error


def _from_grep(token: re.Match[str]) -> str:
    """Python would take these for something else, and silently find nothing."""
    return r"\b" if token[0] in (r"\<", r"\>") else _POSIX_CLASSES.get(token[0], token[0])


def _as_printed(token: re.Match[str]) -> str:
    """Let a space match a line end, and a character match its plain form."""
    text = token[0]
    if text[0] == " " or text == r"\ ":
        return r"\s"
    if text.isascii() or text[0] == "[":
        return text
    letters = plain_characters(text[-1])
    return re.escape(letters) if len(letters) == 1 else f"(?:{re.escape(letters)})"
