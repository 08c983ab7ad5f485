"""The name of a generated program, which is that of its main class and of its files."""

from __future__ import annotations

import re

from redlib.compiler.java.names import Names

_TAKEN = """
    CompiledJob Program Rows Stage ToolRunner List String System Exception Override Object Math
    Long Double Boolean Integer Class Runtime Thread InterruptedException ClassNotFoundException
    IllegalArgumentException MapTask ReduceTask Split Lines record sealed permits
""".split()  # noqa: SIM905
"""What the main class imports, inherits or uses from `java.lang`, and Java's newer keywords."""


def class_name(wish: str) -> str:
    """
    >>> class_name("WordCount"), class_name("Lines"), class_name("class"), class_name("2é")
    ('WordCount', 'LinesJob', 'classJob', 'Job')
    """
    name = re.sub(r"\W", "", wish, flags=re.ASCII).lstrip("0123456789_")[:60]
    is_keyword = name.islower() and name.isalpha() and Names().fresh(name) != name
    is_free = name and name not in _TAKEN and not is_keyword and not name.endswith("Mapper")
    return name if is_free else f"{name}Job"
