"""Which Spark a job runs on: the one given, the one that is running, or a quiet local one."""

from __future__ import annotations

import os
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from redlib.engines.base import usable_cores
from redlib.engines.errors import EngineError

Context = Any
"""A `pyspark.SparkContext`."""

_LOOPBACK = "127.0.0.1"
_LOG_SETTINGS = Path(__file__).with_name("log4j2.properties")
_NOISE = b"WARNING: Using incubator modules"
_CONNECT = (
    "Spark Connect has no RDDs and no access to the executors' JVMs, and RedLib needs both; run "
    "this program with spark-submit, or on a classic session (no .remote(...), no SPARK_REMOTE)"
)
_starting = threading.Lock()


def context_of(owner: object) -> Context:
    """The context of a session, an RDD or a DataFrame, or a context itself. Otherwise None."""
    kinds = {
        kind.__name__: kind.__module__
        for kind in reversed(type(owner).__mro__)
        if kind.__module__.startswith("pyspark.")
    }
    if any(module.startswith("pyspark.sql.connect.") for module in kinds.values()):
        raise EngineError(_CONNECT)
    found: Any = owner
    if "DataFrame" in kinds:
        if not hasattr(type(owner), "sparkSession"):
            raise TypeError("for a pandas-on-Spark frame, pass frame.to_spark()")
        return found.sparkSession.sparkContext
    if "SparkSession" in kinds:
        return found.sparkContext
    return found.context if "RDD" in kinds else found if "SparkContext" in kinds else None


def is_local(context: Context) -> bool:
    """Whether tasks run in the driver's own JVM. Those of `local-cluster` do not."""
    return bool(context.master.partition("[")[0] == "local")


def running_context() -> Context:
    """This process's context, if it has one. Starts nothing."""
    if find_spec("pyspark") is None:
        raise EngineError("Spark jobs need PySpark: install RedLib's `spark` extra")
    import pyspark

    context = getattr(getattr(pyspark, "SparkContext", None), "_active_spark_context", None)
    if context is None and (pyspark.sql.is_remote() or "SPARK_REMOTE" in os.environ):
        raise EngineError(_CONNECT)
    return context


def is_submitted() -> bool:
    """Whether spark-submit started this process, and so has chosen a cluster for it."""
    return "PYSPARK_GATEWAY_PORT" in os.environ


def default_context() -> Context:
    """A process can have one context, so a new one is left running for later jobs."""
    with _starting:
        context = running_context()
        if context is not None and not has_died(context):
            return context
        from pyspark import SparkContext

        if context is not None:
            context._jsc = SparkContext._gateway = SparkContext._jvm = None
            context.stop()
        with _keeping_ctrl_c(defer=not is_submitted()):
            return SparkContext.getOrCreate() if is_submitted() else _start_local()


def has_died(context: Context, patience: float = 0) -> bool:
    """Whether the context's JVM was started by this process, and has ended."""
    jvm = getattr(context._gateway, "proc", None)
    with suppress(subprocess.TimeoutExpired):
        return jvm is not None and jvm.wait(patience) is not None
    return False


def _start_local() -> Context:
    from pyspark import SparkConf, SparkContext

    gateway = SparkContext._gateway or _launch_jvm()
    # These are not given to the JVM, where they would outlast this context and bind the next.
    settings = {
        "spark.master": f"local[{usable_cores()}]",
        "spark.app.name": "RedLib",
        "spark.driver.host": _LOOPBACK,
        "spark.driver.bindAddress": _LOOPBACK,
        "spark.authenticate": "true",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.maxResultSize": "0",
    }
    context = SparkContext(conf=SparkConf().setAll(list(settings.items())), gateway=gateway)
    context.pythonExec = os.environ.get("PYSPARK_PYTHON", sys.executable)
    return context


def _launch_jvm() -> Any:
    from pyspark import SparkConf
    from pyspark.errors import PySparkRuntimeError
    from pyspark.java_gateway import launch_gateway

    options = [f"-Dlog4j2.configurationFile={_LOG_SETTINGS.as_uri()}", "-XX:-UsePerfData"]
    options.append(f"-Djava.io.tmpdir={tempfile.gettempdir()}")
    conf = SparkConf(loadDefaults=False).set("spark.driver.extraJavaOptions", shlex.join(options))
    if "SPARK_DRIVER_MEMORY" not in os.environ:
        # Spark's 1 GB is meant for a driver. This JVM is the executor too, so it gets Java's usual.
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        conf.set("spark.driver.memory", f"{max(1024, memory // 4 >> 20)}m")
    reader, writer = os.pipe()
    threading.Thread(target=_relay, args=[os.fdopen(reader, "rb")], daemon=True).start()
    try:
        return launch_gateway(conf, {"stderr": writer, "stdout": subprocess.DEVNULL})  # type: ignore[no-untyped-call]
    except PySparkRuntimeError as error:
        raise EngineError("Spark did not start; it needs Java 17 or later in JAVA_HOME") from error
    finally:
        os.close(writer)


def _relay(errors: IO[bytes]) -> None:
    """Pass on what mappers print, less a warning of the JVM's that no option turns off."""
    with errors:
        for line in errors:
            if not line.startswith(_NOISE):
                with suppress(OSError):
                    os.write(2, line)


@contextmanager
def _keeping_ctrl_c(defer: bool) -> Iterator[None]:
    """A new context puts a handler of its own in place of the program's.

    With `defer`, Ctrl-C waits for the end of the block, and so leaves no Spark half started.
    """
    handler = signal.getsignal(signal.SIGINT)
    if handler is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed = []
    if defer:
        signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if pressed:
            signal.raise_signal(signal.SIGINT)
