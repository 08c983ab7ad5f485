"""Imports point one way, and `import redlib` stays light."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import redlib

PACKAGE = Path(redlib.__file__).parent
LAYERS = [
    {"__main__"},
    {"cli"},
    {"generate"},
    {"search", "program", "spark"},
    {"job"},
    {"engines"},
    {"compiler", "sources"},
    {"jvm"},
    {"reducible", "testing"},
    {"reductions"},
]
"""A module may import from its own part and from lower layers."""
MODULES = [path for path in sorted(PACKAGE.rglob("*.py")) if path != PACKAGE / "__init__.py"]


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def layer_of(part):
    return next(depth for depth, parts in enumerate(LAYERS) if part in parts)


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def may_import(part, other):
    if any(other in parts for parts in LAYERS):
        return layer_of(other) > layer_of(part)
    # The package's own names gather all the layers, and only the command line lies above those.
    return part == "cli"


def test_imports_point_one_way():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {'.'.join(name)}"
        for path in MODULES
        for name in imports_of(path)
        if name[0] == "redlib" and name[1:2] != [part_of(path)]
        if not may_import(part_of(path), "".join(name[1:2]))
    ]
    assert upward == []


def test_only_the_jvm_package_imports_jpype():
    users = {part_of(path) for path in MODULES for name in imports_of(path) if name[0] == "jpype"}
    assert users == {"jvm"}


@pytest.mark.parametrize(
    "code", ["import redlib", "import redlib as r; r.Job(lambda n: n, r.Sum()).run(range(1000))"]
)
def test_importing_and_small_jobs_load_nothing_heavy(code):
    script = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=PACKAGE.parent, text=True)
    heavy = {"jpype", "numpy", "pypdfium2", "pyspark", "loky", "lark", "tqdm"}
    assert heavy.isdisjoint(loaded.split())
