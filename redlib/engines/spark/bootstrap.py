"""What a Python worker runs before RedLib is known to be importable."""

import importlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any


def self_contained(
    pickled: bytes, setting: dict[str, Any]
) -> Callable[[int, Iterator[Any]], Iterable[Any]]:
    """Nested functions are pickled by value, so these may use nothing else of this package."""

    def load() -> Any:
        return importlib.import_module("redlib.engines.spark.pickles").load_in_worker(pickled)

    def as_the_caller(index: int, items: Iterator[Any]) -> Iterator[Any]:
        """Workers are reused, also for the user's own jobs, so the surroundings are put back."""
        sys.path[:] = dict.fromkeys([*setting["path"], *sys.path])
        folder, environment = os.getcwd(), dict(os.environ)
        os.chdir(setting["folder"])
        os.environ.update(setting["env"])
        try:
            yield from load()(index, items)
        finally:
            os.environ.clear()
            os.environ.update(environment)
            os.chdir(folder)

    def on_a_node(index: int, items: Iterator[Any]) -> Iterator[Any]:
        from pyspark import SparkFiles

        own, users, dependencies = (
            setting[name] and SparkFiles.get(setting[name])
            for name in ("own", "users", "dependencies")
        )
        forget_older_modules(os.path.join(os.path.dirname(own), "modules-"), users)
        # The node's own build of a dependency comes first: it may be another kind of machine.
        sys.path[:] = dict.fromkeys([own, *filter(None, [users]), *sys.path, dependencies])
        importlib.invalidate_caches()
        try:
            importlib.import_module("redlib.reductions.codec")
        except ImportError as error:
            raise RuntimeError(
                f"{sys.executable} on a node cannot run RedLib ({error}); install cbor2 there"
            ) from error
        if setting["jars"]:
            copies = importlib.import_module("redlib.jvm.java_reduction").COPIES
            for entry, name in setting["jars"].items():
                copies[entry] = os.path.realpath(SparkFiles.get(name))
        yield from load()(index, items)

    def forget_older_modules(prefix: str, current: str | None) -> None:
        older = tuple(path for path in sys.path if path.startswith(prefix) and path != current)
        sys.path[:] = [path for path in sys.path if path not in older]
        for name, module in list(sys.modules.items()) if older else ():
            file = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and file.startswith(older):
                del sys.modules[name]

    return as_the_caller if "path" in setting else on_a_node
