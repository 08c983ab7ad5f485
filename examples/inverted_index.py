"""Which files each word is in: `python inverted_index.py WORD FILE...`."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from redlib import MapUnion, SetUnion

INDEX = MapUnion(SetUnion())


def build(paths: Iterable[Path]) -> dict[str, set[Path]]:
    return INDEX.reduce_all(
        (word, {path})
        for path in paths
        for word in re.findall(r"\w+", path.read_text(encoding="utf-8").casefold())
    )


if __name__ == "__main__":
    word, *names = sys.argv[1:]
    for path in sorted(build(map(Path, names)).get(word.casefold(), ())):
        print(path)
