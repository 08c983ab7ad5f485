"""Java's identifiers and literals. A user's text reaches the source only through here."""

from __future__ import annotations

import math
import re
from collections.abc import Hashable
from typing import Any

_RESERVED = """
    abstract assert boolean break byte case catch char class const continue default do double else
    enum extends false final finally float for goto if implements import instanceof int interface
    long native new null package private protected public return short static strictfp super switch
    synchronized this throw throws transient true try var void volatile while yield
    memory constants records captured from to index eachRecord
"""


class Names:
    """Gives each thing one name, which nothing else in the class has."""

    def __init__(self) -> None:
        self._taken = set(_RESERVED.split())
        self._given: dict[Hashable, str] = {}

    def of(self, thing: Hashable, wish: str) -> str:
        if thing not in self._given:
            self._given[thing] = self.fresh(wish)
        return self._given[thing]

    def fresh(self, wish: str) -> str:
        name = stem = camel_case(wish) or "value"
        number = 1
        while name in self._taken:
            number += 1
            name = f"{stem}{number}"
        self._taken.add(name)
        return name


def camel_case(name: str) -> str:
    """ASCII that starts in lower case, so that it hides no class."""
    words = re.findall("[A-Za-z0-9]+", name.lower() if name.isupper() else name)
    joined = "".join(word[0].upper() + word[1:] for word in words).lstrip("0123456789")[:60]
    return joined[:1].lower() + joined[1:]


def class_name(name: str) -> str:
    stem = camel_case(name) or "generated"
    return f"{stem[0].upper()}{stem[1:]}Mapper"


def literal(value: Any) -> str:
    """A bool, int, float or str, or a list of those."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return {2**63 - 1: "Long.MAX_VALUE", -(2**63): "Long.MIN_VALUE"}.get(value, f"{value}L")
    if isinstance(value, float):
        if math.isinf(value):
            return f"Double.{'POSITIVE' if value > 0 else 'NEGATIVE'}_INFINITY"
        return "Double.NaN" if math.isnan(value) else repr(value)
    if isinstance(value, list):
        return f"List.of({', '.join(map(literal, value))})"
    return '"' + "".join(map(_escaped, value)) + '"'


def _escaped(character: str) -> str:
    # Java reads a Unicode escape before all else, so one for a quote or a line end would end the
    # string. Those, and the backslash that could start one, are written in octal.
    if character in '"\\' or character < " ":
        return f"\\{ord(character):03o}"
    if character <= "~":
        return character
    units = character.encode("utf-16-be").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in units)
