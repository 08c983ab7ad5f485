"""The commonest words in text files: `python word_count.py FILE...`."""

import re
import sys
from collections import Counter
from collections.abc import Iterator

from redlib import IntegerSum, Job, Lines, MapUnion

WORD = re.compile(r"[A-Z][A-Z']*")


def words(line: str) -> Iterator[tuple[str, int]]:
    for word in WORD.findall(line.upper()):
        yield word, 1


job = Job(words, MapUnion(IntegerSum()))

if __name__ == "__main__":
    for word, count in Counter(job.run(Lines(sys.argv[1:]))).most_common(10):
        print(count, word)
