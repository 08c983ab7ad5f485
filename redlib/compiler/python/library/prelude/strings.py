"""The methods of text and of patterns."""

from __future__ import annotations

import operator
import re
from typing import Any

from redlib.compiler.python.library.registry import method


@method("text", "splitlines")
def splitlines(text: Any, /) -> Any:
    lines = re.split("\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]", text)
    return lines if lines[-1] else lines[:-1]


@method("match", "span")
def span(match: Any, group: Any = 0, /) -> Any:
    return match.start(group), match.end(group)


def substitute(pattern: Any, replace: Any, text: Any, count: Any) -> Any:
    pieces, kept, left = [], 0, operator.index(count)
    for match in pattern.finditer(text):
        if count and left <= 0:
            break
        pieces.append(text[kept : match.start()])
        pieces.append(replace(match))
        kept, left = match.end(), left - 1
    return "".join(pieces) + text[kept:]


def substitute_parts(pattern: Any, parts: Any, text: Any, count: Any) -> Any:
    def expand(match: Any) -> Any:
        return "".join(part if isinstance(part, str) else match[part] or "" for part in parts)

    return substitute(pattern, expand, text, count)


def has_any_affix(test: Any, text: Any, affixes: Any, *bounds: Any) -> Any:
    return any(test(text, affix, *bounds) for affix in affixes)


def rsplit_on_whitespace(text: Any, limit: Any) -> Any:
    return [word[::-1] for word in reversed(text[::-1].split(None, limit))]
