"""How many words of each length text files have: `python word_length.py FILE...`."""

import re
import sys
from collections.abc import Iterator

from redlib import IntegerSum, Job, Lines, MapUnion

WORD = re.compile(r"[A-Za-z][A-Za-z']*")


def lengths(line: str) -> Iterator[tuple[int, int]]:
    for word in WORD.findall(line):
        yield len(word), 1


job = Job(lengths, MapUnion(IntegerSum()))

if __name__ == "__main__":
    for length, count in sorted(job.run(Lines(sys.argv[1:])).items()):
        print(length, count)
