"""Seeded inputs for the benchmarks, made once and kept in `build/data` or `$REDLIB_DATA`."""

import gzip
import os
import random
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

GCIDE = Path("/usr/share/dictd/gcide.dict.dz")
"""The Collaborative International Dictionary of English, from Debian's `dict-gcide`."""

_ROWS_AT_ONCE = 1_000_000
_SYLLABLES = [a + b for a in "bdfghklmnprstvz" for b in ("a", "e", "i", "o", "u", "an", "or")]

Column = Callable[[np.random.Generator, int], np.ndarray]
"""Gives that many random fields, as an array of bytes."""


def cached(name: str, blocks: Callable[[], Iterable[bytes]]) -> Path:
    """The data file of this name, written from `blocks()` if it is not there yet."""
    path = Path(os.environ.get("REDLIB_DATA", Path(__file__).parents[1] / "build/data"), name)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{name}.{os.getpid()}")
        with partial.open("wb") as file:
            file.writelines(blocks())
        partial.replace(path)
    return path


def table(name: str, rows: int, columns: Callable[[], Sequence[Column]], separator: str) -> Path:
    """A file of lines with a field from each column."""

    def blocks() -> Iterable[bytes]:
        generator, makers = np.random.default_rng(0), columns()
        ends = [*[separator.encode()] * (len(makers) - 1), b"\n"]
        for start in range(0, rows, _ROWS_AT_ONCE):
            count = min(_ROWS_AT_ONCE, rows - start)
            parts = [
                part
                for make, end in zip(makers, ends, strict=True)
                for part in (make(generator, count), np.full(count, end))
            ]
            # NumPy pads each field with zeros to the width of the longest.
            padded = np.hstack([part.view(np.uint8).reshape(count, -1) for part in parts])
            yield padded[padded != 0].tobytes()

    return cached(name, blocks)


def choice(values: Iterable[object]) -> Column:
    """Any of these, evenly."""
    fields = np.array([str(value).encode() for value in values])
    return lambda generator, count: fields[generator.integers(len(fields), size=count)]


def decimals(places: int | None, spread: float = 15) -> Column:
    """Normally distributed numbers with this many decimals, or with all that `repr` gives."""
    numbers = np.random.default_rng(1).normal(15, spread, 200_000).tolist()
    return choice(repr(x) if places is None else f"{x:.{places}f}" for x in numbers)


def names(count: int, words: int = 1, alphabet: str = "latin") -> list[str]:
    """Distinct made-up place names. Of the Latin ones, some have two words or an accent."""
    rng = random.Random(count)
    syllables = _SYLLABLES
    if alphabet == "cyrillic":
        syllables = [a + b for a in "бвгдзклмнпрст" for b in "аеиоуя"]

    def word() -> str:
        return "".join(rng.choices(syllables, k=rng.choice((2, 3, 3, 3, 4, 5)))).capitalize()

    found: dict[str, None] = {}
    while len(found) < count:
        name = " ".join(word() for _ in range(words + (rng.random() < 0.12)))
        found[name.replace("e", "é", 1) if rng.random() < 0.1 else name] = None
    return list(found)


def weather(rows: int = 50_000_000) -> Path:
    """`name;12.3` for 413 stations: 720 MB at the usual size."""
    return table(f"weather-{rows}.txt", rows, lambda: [choice(names(413)), decimals(1)], ";")


def edges(rows: int = 20_000_000) -> Path:
    """`from,to,weight`, over a million pairs of towns."""

    def columns() -> list[Column]:
        return [choice(names(1000)), choice(names(1000)), choice(range(1, 10_000))]

    return table(f"edges-{rows}.txt", rows, columns, ",")


def english(copies: int = 25) -> Path:
    """A dictionary's text, 40 MB a copy."""

    def blocks() -> Iterable[bytes]:
        return [gzip.decompress(GCIDE.read_bytes()).decode("latin-1").encode()] * copies

    return cached(f"english-{copies}.txt", blocks)
