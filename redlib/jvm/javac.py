"""Compiles Java source to a jar, once: jars are cached for the user by a hash of their inputs."""

import hashlib
import io
import os
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from redlib.jvm.runtime import CORE_JAR, JavaUnavailableError, java_class, java_home

# Java 11 bytecode runs on every cluster. Naming source and target spares javac the slow load of
# `--release`, and inline concatenation spares each new JVM the bootstrap of invokedynamic.
_OPTIONS = (
    *("-source", "11", "-target", "11", "-encoding", "UTF-8"),
    *("-proc:none", "-implicit:none", "-nowarn", "-Xlint:-options", "-XDstringConcat=inline"),
)
_MOST_CACHED = 2000


class JavacError(RuntimeError):
    """The Java compiler refused the source."""


def cache_folder() -> Path:
    """Where compiled classes are kept. It is safe to delete at any time."""
    if chosen := os.environ.get("REDLIB_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("redlib")


def obstacle() -> str | None:
    """What keeps a usable Java from compiling, if anything."""
    home = java_home()
    if home is not None and not any(home.glob("bin/javac*")):
        return f"the Java in {home} has no compiler; install a JDK 17 or later, or set JAVA_HOME"
    return None


def cached_jar(sources: Mapping[str, str], class_path: Sequence[Path] = ()) -> bytes | None:
    """The jar that `compile_jar` would give, if a sound copy is in the cache."""
    try:
        data = _cache_file(sources, class_path).read_bytes()
    except OSError:
        return None
    jar, checksum = data[:-32], data[-32:]
    return jar if hashlib.sha256(jar).digest() == checksum else None


def compile_jar(sources: Mapping[str, str], class_path: Sequence[Path] = ()) -> bytes:
    """The classes of these sources, given by file name, built against the core jar and others."""
    jar = cached_jar(sources, class_path)
    if jar is None:
        jar = _run_javac(sources, class_path)
        with suppress(OSError):  # A cache that cannot be written only costs time.
            _store(_cache_file(sources, class_path), jar + hashlib.sha256(jar).digest())
    return jar


@cache
def _core_digest() -> str:
    return hashlib.sha256(CORE_JAR.read_bytes()).hexdigest()


def _cache_file(sources: Mapping[str, str], class_path: Sequence[Path]) -> Path:
    jars = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in class_path]
    inputs = ascii((_core_digest(), _OPTIONS, sorted(sources.items()), jars))
    return cache_folder() / "classes" / hashlib.sha256(inputs.encode()).hexdigest()


def _store(path: Path, data: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent.parent) as scratch:
        whole = Path(scratch, path.name)
        whole.write_bytes(data)
        whole.replace(path)
    entries = list(path.parent.iterdir())
    if len(entries) > _MOST_CACHED:
        for old in sorted(entries, key=os.path.getmtime)[: len(entries) // 2]:
            old.unlink()


def _run_javac(sources: Mapping[str, str], class_path: Sequence[Path]) -> bytes:
    if reason := obstacle():
        raise JavaUnavailableError(reason)
    javac = java_class("javax.tools.ToolProvider").getSystemJavaCompiler()
    messages = java_class("java.io.ByteArrayOutputStream")()
    with tempfile.TemporaryDirectory(prefix="redlib-") as scratch:
        files = [Path(scratch, name) for name in sources]
        for file, source in zip(files, sources.values(), strict=True):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(source, encoding="utf-8")
        classes = Path(scratch, "classes")
        jars = os.pathsep.join(map(str, [CORE_JAR, *class_path]))
        arguments = [*_OPTIONS, "-cp", jars, "-d", str(classes), *map(str, files)]
        if javac.run(None, messages, messages, *arguments) != 0:
            raise JavacError(str(messages.toString()).replace(scratch + os.sep, ""))
        return _zipped(classes)


def _zipped(classes: Path) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as jar:
        for path in sorted(classes.rglob("*.class")):
            jar.writestr(zipfile.ZipInfo(path.relative_to(classes).as_posix()), path.read_bytes())
    return buffer.getvalue()
