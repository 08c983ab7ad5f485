"""The code that a cluster's nodes need, as files by the names that they have in an archive."""

from __future__ import annotations

import shutil
import sys
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from redlib.engines.errors import EngineError
from redlib.engines.shipping.reach import Reach
from redlib.jvm import javac, runtime

_PACKAGE = Path(__file__).parents[2]


def own_files() -> dict[str, Path]:
    """This very RedLib."""
    files = [*_PACKAGE.rglob("*.py"), *_PACKAGE.glob("jvm/*.jar")]
    return {file.relative_to(_PACKAGE.parent).as_posix(): file for file in files}


def users_files(mapper: object) -> dict[str, Path]:
    """Every module of the user's that this process has imported."""
    return dict(_users_modules(Reach(mapper)))


def java_sources(adapter: str, *patterns: str) -> dict[str, str]:
    """Sources of the "hadoop" or the "spark" adapter, which is compiled on first use."""
    in_wheel = _PACKAGE / "engines" / adapter / "java"
    root = in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "java" / adapter / "src/main/java"
    files = (file for pattern in patterns for file in root.glob(pattern))
    return {file.relative_to(root).as_posix(): file.read_text(encoding="utf-8") for file in files}


def build_adapter(cluster: str, sources: Mapping[str, str], jars: Sequence[Path]) -> bytes:
    """The jar of an adapter's sources, compiled against the cluster's own."""
    if obstacle := runtime.obstacle():
        raise EngineError(f"{cluster} needs Java, but {obstacle}")
    try:
        return javac.compile_jar(sources, [jar for jar in jars if jar.is_file()])
    except (javac.JavacError, runtime.JavaUnavailableError) as error:
        raise EngineError(f"RedLib could not be built for this {cluster}: {error}") from error


def pack(archive: Path, files: Mapping[str, Path]) -> None:
    with zipfile.ZipFile(archive, "w", strict_timestamps=False) as packed:
        for name, file in files.items():
            packed.write(file, name)


def copy_as_jar(entry: Path, jar: Path) -> None:
    """Copy a jar, or pack a folder of classes."""
    if entry.is_dir():
        Path(shutil.make_archive(str(jar), "zip", entry)).rename(jar)
    else:
        shutil.copyfile(entry, jar)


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
