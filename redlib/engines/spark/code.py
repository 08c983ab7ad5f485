"""Gets RedLib's jars and Python code to a context that is already running."""

from __future__ import annotations

import hashlib
import os
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from redlib.engines.cluster import code
from redlib.engines.errors import EngineError
from redlib.engines.shipping import pickling
from redlib.engines.spark.bootstrap import self_contained
from redlib.engines.spark.pickles import share_classes
from redlib.engines.spark.session import Context, is_local
from redlib.jvm import runtime

Stage = Callable[[int, Iterator[Any]], Iterable[Any]]
"""What `mapPartitionsWithIndex` takes."""

_DEPENDENCIES = ("cbor2", "cloudpickle")
"""All that a task imports, beyond the standard library and what its source and mapper need."""

_shipped: weakref.WeakKeyDictionary[Context, ShippedCode] = weakref.WeakKeyDictionary()
_driver_classes: weakref.WeakKeyDictionary[Any, Any] = weakref.WeakKeyDictionary()
"""One for each JVM, however many contexts it has had: Py4J caches methods by their class's name."""
_lock = threading.RLock()


def shipped_code(context: Context) -> ShippedCode:
    with _lock:
        if context._jsc is None:
            raise EngineError("this Spark session has been stopped")
        if context not in _shipped:
            _shipped[context] = ShippedCode(context)
        return _shipped[context]


class ShippedCode:
    """Spark never takes a file back or replaces it, so each is named by its content's hash."""

    def __init__(self, context: Context) -> None:
        share_classes()
        self._context = weakref.proxy(context)
        # Spark's own folder is removed even if this process is killed.
        self.folder = Path(tempfile.mkdtemp(prefix="redlib-", dir=context._temp_dir))
        self._sent: set[str] = set()

    def new_driver(self) -> Any:
        """A `redlib.spark.Driver` in Spark's JVM, which is not the one that JPype runs here."""
        with _lock:
            return self._driver_class.newInstance()

    def send_class_path(self, class_path: Iterable[str]) -> dict[str, str]:
        """Give executors these jars and folders, and tell the name of each there."""
        return {entry: self._send_jar(Path(entry)).name for entry in class_path}

    def portable(self, stage: Stage, root: object, class_path: Iterable[str] = ()) -> Stage:
        """A stage that runs on a worker which has neither RedLib nor the code of `root`."""
        if is_local(self._context):
            path = [*map(os.path.abspath, sys.path), str(Path(__file__).parents[3])]
            setting: dict[str, Any] = {"path": path, "folder": os.getcwd(), "env": dict(os.environ)}
        else:
            setting = {
                "own": self._send_archive("redlib", code.own_files()),
                "users": self._send_archive("modules", code.users_files(root)),
                "dependencies": self._send_archive("dependencies", _dependency_files()),
                "jars": self.send_class_path(class_path),
            }
        return self_contained(pickling.dumps(stage), setting)

    @cached_property
    def _driver_class(self) -> Any:
        jvm = self._context._jvm
        entries = jvm.java.lang.System.getProperty("java.class.path").split(os.pathsep)
        spark = [Path(entry) for entry in entries if entry.endswith(".jar")]
        sources = code.java_sources("spark", "redlib/spark/*.java")
        sources |= code.java_sources("hadoop", "redlib/hadoop/engine/HadoopStorage.java")
        adapter = code.build_adapter("Spark", sources, sorted(spark))
        (built := self.folder / "redlib-spark.jar").write_bytes(adapter)
        own_jars = [self._send_jar(built), runtime.CORE_JAR]
        self._send_jar(runtime.CORE_JAR)
        gateway = self._context._gateway
        if gateway not in _driver_classes:
            # addJar serves executors, and leaves the driver's own class path as it was.
            urls = gateway.new_array(jvm.java.net.URL, len(own_jars))
            for index, jar in enumerate(own_jars):
                urls[index] = jvm.java.net.URL(jar.as_uri())
            loader = jvm.java.net.URLClassLoader(
                urls, self._context._jsc.getClass().getClassLoader()
            )
            _driver_classes[gateway] = loader.loadClass("redlib.spark.Driver")
        return _driver_classes[gateway]

    def _send_jar(self, entry: Path) -> Path:
        files = sorted(filter(Path.is_file, entry.rglob("*"))) if entry.is_dir() else [entry]
        jar = self.folder / f"redlib-{_digest({str(file): file for file in files})}.jar"
        with _lock:
            if jar.name not in self._sent:
                code.copy_as_jar(entry, jar)
                self._context._jsc.addJar(jar.as_uri())
                self._sent.add(jar.name)
        return jar

    def _send_archive(self, kind: str, files: dict[str, Path]) -> str | None:
        """Executors unpack it, since Python cannot import a compiled module from a zip file."""
        archive = self.folder / f"{kind}-{_digest(files)}.zip"
        with _lock:
            if files and archive.name not in self._sent:
                code.pack(archive, files)
                self._context.addArchive(archive.as_uri())
                self._sent.add(archive.name)
        return archive.name if files else None


@cache
def _dependency_files() -> dict[str, Path]:
    packages = [Path(import_module(name).__path__[0]) for name in _DEPENDENCIES]
    return {
        file.relative_to(package.parent).as_posix(): file
        for package in packages
        for file in package.rglob("*")
        if file.is_file() and file.suffix != ".pyc"
    }


def _digest(files: dict[str, Path]) -> str:
    digest = hashlib.sha256()
    for name, file in sorted(files.items()):
        digest.update(os.fsencode(name) + b"\0" + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:24]
