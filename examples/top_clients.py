"""Who was sent the most, by a web server's access logs: `python top_clients.py LOG...`."""

import re
import sys
from collections import Counter
from collections.abc import Iterator

from redlib import IntegerSum, Job, Lines, MapUnion

REQUEST = re.compile(r'(?P<client>\S+) \S+ \S+ \[[^]]*\] "[^"]*" \d{3} (?P<size>\d+)')


def transfers(line: str) -> Iterator[tuple[str, int]]:
    if request := REQUEST.match(line):
        yield request["client"], int(request["size"])


job = Job(transfers, MapUnion(IntegerSum()))

if __name__ == "__main__":
    for client, size in Counter(job.run(Lines(sys.argv[1:]))).most_common(10):
        print(f"{size:>15,} {client}")
