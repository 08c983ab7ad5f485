"""The `__main__.py` of a Streaming task. It runs before RedLib is known to be importable."""

import json
import os
import struct
import sys
import traceback
from typing import Any


def main() -> None:
    # From here on, what a mapper prints goes to the task's log, and it has nothing to read.
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    try:
        enter_surroundings()
        from redlib.engines.hadoop import task
    except Exception as error:
        traceback.print_exc()
        text = (
            f"{sys.executable} on a node cannot run the job: {error}; name another Python with "
            "Hadoop(python=...), or ship one with Hadoop(environment=...)"
        )
        for field in (b"error text", text.encode(errors="replace")):
            sink.write(struct.pack(">i", len(field)) + field)
        sink.flush()
        sys.exit(1)
    task.main(sys.argv[1], source, sink)


def enter_surroundings() -> None:
    loader: Any = sys.modules[__name__].__loader__  # It reads from a folder or from a zip file.
    path = os.path.join(os.path.dirname(__file__), "surroundings.json")
    caller = json.loads(loader.get_data(path))
    version = f"{sys.version_info[0]}.{sys.version_info[1]}"
    if version != caller["version"]:
        raise RuntimeError(f"it is Python {version}, and the caller is {caller['version']}")
    if "folder" in caller:
        os.chdir(caller["folder"])
        sys.path[:] = caller["path"]
        os.environ.update(caller["environment"])


if __name__ == "__main__":
    main()
