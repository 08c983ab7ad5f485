"""`python -m redlib`, the same as the `redlib` command."""

import sys

from redlib.cli import main

if __name__ == "__main__":
    sys.exit(main())
