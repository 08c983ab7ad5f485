"""The Python code that Streaming tasks start from."""

from __future__ import annotations

import json
import os
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from redlib.engines.reach import Reach

_BOOTSTRAP = Path(__file__).with_name("bootstrap.py")
_PACKAGE = Path(__file__).parents[2]
PYTHON_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


def pack_for_this_machine(archive: Path) -> None:
    """Tasks get the caller's folder, import path and environment, as local workers do."""
    surroundings = {"folder": os.getcwd(), "path": sys.path, "environment": dict(os.environ)}
    _pack(archive, surroundings, {})


def pack_for_nodes(archive: Path, mapper: object) -> None:
    """Tasks get this very RedLib, and every module of the user's that the caller has imported."""
    files = [*_PACKAGE.rglob("*.py"), *_PACKAGE.glob("jvm/*.jar")]
    own = {file.relative_to(_PACKAGE.parent).as_posix(): file for file in files}
    _pack(archive, {}, dict(_users_modules(Reach(mapper))) | own)


def _pack(archive: Path, surroundings: dict[str, Any], files: dict[str, Path]) -> None:
    with zipfile.ZipFile(archive, "w", strict_timestamps=False) as packed:
        packed.write(_BOOTSTRAP, "__main__.py")
        text = json.dumps({"version": PYTHON_VERSION, **surroundings}, default=os.fspath)
        packed.writestr("surroundings.json", text)
        for name, file in files.items():
            packed.write(file, name)


def _users_modules(reach: Reach) -> Iterator[tuple[str, Path]]:
    files = {
        name: Path(file)
        for name, module in sys.modules.copy().items()
        if isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str)
        and not name.startswith("__")
        and reach.is_users(name)
        and not {"site-packages", "dist-packages"}.intersection(Path(file).parts)
    }
    # Half of a package that has compiled modules would hide the whole one on the node.
    compiled = {name.partition(".")[0] for name, file in files.items() if file.suffix != ".py"}
    for name, file in files.items():
        if name.partition(".")[0] not in compiled and file.is_file():
            ending = "/__init__.py" if file.name == "__init__.py" else ".py"
            yield name.replace(".", "/") + ending, file
