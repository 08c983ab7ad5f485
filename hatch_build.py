"""The build hook: compiles java/core with the JDK alone and puts the jar in the wheel."""

import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent
SOURCES = ROOT / "java/core/src/main/java"
JAR = ROOT / "redlib/jvm/redlib-core.jar"


def find_javac() -> str:
    home = os.environ.get("JAVA_HOME")
    javac = (home and shutil.which("javac", path=Path(home, "bin"))) or shutil.which("javac")
    if not javac:
        raise SystemExit(
            "RedLib needs a JDK 17 or later to build its Java half, and found no javac in "
            "JAVA_HOME or on PATH. Install one, or set REDLIB_PYTHON_ONLY=1 to build without "
            "the JVM engines."
        )
    return javac


def build_jar() -> None:
    """Write the core jar, unless it is newer than everything it is made from."""
    if JAR.exists() and all(p.stat().st_mtime < JAR.stat().st_mtime for p in SOURCES.rglob("*")):
        return
    with tempfile.TemporaryDirectory() as classes:
        # Inline concatenation spares each new JVM the bootstrap of invokedynamic.
        options = ["--release", "11", "-encoding", "UTF-8", "-XDstringConcat=inline"]
        sources = [path.relative_to(SOURCES) for path in sorted(SOURCES.rglob("*.java"))]
        subprocess.run([find_javac(), *options, "-d", classes, *sources], cwd=SOURCES, check=True)
        partial = JAR.with_suffix(f".{os.getpid()}.jar")
        with zipfile.ZipFile(partial, "w") as jar:
            for path in sorted(Path(classes).rglob("*.class")):
                # The fixed date makes equal sources give equal bytes, which key the class cache.
                entry = zipfile.ZipInfo(path.relative_to(classes).as_posix())
                jar.writestr(entry, path.read_bytes())
        partial.replace(JAR)


class JarHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if os.environ.get("REDLIB_PYTHON_ONLY") != "1":
            build_jar()
            build_data["artifacts"].append(JAR.relative_to(ROOT).as_posix())


if __name__ == "__main__":
    build_jar()
