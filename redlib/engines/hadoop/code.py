"""The Python code that Streaming tasks start from."""

from __future__ import annotations

import json
import os
import sys
import zipfile
from pathlib import Path
from typing import Any

from redlib.engines.cluster.code import own_files, pack, users_files

_BOOTSTRAP = Path(__file__).with_name("bootstrap.py")
PYTHON_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


def pack_for_this_machine(archive: Path) -> None:
    """Tasks get the caller's folder, import path and environment, as local workers do."""
    surroundings = {"folder": os.getcwd(), "path": sys.path, "environment": dict(os.environ)}
    _pack(archive, surroundings, {})


def pack_for_nodes(archive: Path, mapper: object) -> None:
    """Tasks get this very RedLib, and every module of the user's that the caller has imported."""
    _pack(archive, {}, users_files(mapper) | own_files())


def _pack(archive: Path, surroundings: dict[str, Any], files: dict[str, Path]) -> None:
    pack(archive, files | {"__main__.py": _BOOTSTRAP})
    with zipfile.ZipFile(archive, "a") as packed:
        text = json.dumps({"version": PYTHON_VERSION, **surroundings}, default=os.fspath)
        packed.writestr("surroundings.json", text)
