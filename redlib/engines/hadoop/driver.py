"""Hadoop's client, in a child JVM that is kept between jobs.

In this process's JVM, Hadoop could have only one version and one configuration, could not be
silenced, and could not be made to stop a local job.
"""

from __future__ import annotations

import atexit
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakSet

from redlib.engines.cluster import messages
from redlib.engines.cluster.code import build_adapter
from redlib.engines.errors import EngineError
from redlib.engines.hadoop.jars import Installation, adapter_sources
from redlib.jvm import runtime
from redlib.reductions import codec

_IDLE_SECONDS = 120
_STOP_SECONDS = 60
_LOG_TAIL = 4000
_LOG_SETTINGS = """\
log4j.rootLogger=WARN,log
log4j.logger.org.apache.hadoop.mapreduce.JobResourceUploader=ERROR
log4j.logger.org.apache.hadoop.metrics2=ERROR
log4j.logger.org.apache.hadoop.util.NativeCodeLoader=ERROR
log4j.appender.log=org.apache.log4j.ConsoleAppender
log4j.appender.log.target=System.err
log4j.appender.log.layout=org.apache.log4j.SimpleLayout
"""


class Client(NamedTuple):
    """All that decides which cluster a driver talks to."""

    installation: Installation
    properties: tuple[tuple[str, str], ...] = ()


class DriverError(EngineError):
    """Hadoop refused a call."""


class Driver:
    """Python's side of `redlib.hadoop.engine.Driver`, for one thread at a time."""

    def __init__(self, installation: Installation, class_path: tuple[str, ...]) -> None:
        self.kind = _kind(installation, class_path)
        self.streaming_jar = installation.streaming_jar()
        hadoop = [*installation.class_path(), self.streaming_jar]
        adapter = build_adapter("Hadoop", adapter_sources(), hadoop)
        self.scratch = Path(tempfile.mkdtemp(prefix="redlib-hadoop-", dir=_temporary_folder()))
        self.adapter_jar = self.scratch / "redlib-hadoop.jar"
        self.adapter_jar.write_bytes(adapter)
        self.is_local = True
        self._properties: Mapping[str, str] | None = None
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        # Answers have a pipe of their own, since the user's JVM options may print.
        answers, answering = os.pipe()
        self._answers = os.fdopen(answers, "rb")
        try:
            jars = [self.adapter_jar, runtime.CORE_JAR, *hadoop]
            self._process = self._start([*jars, *class_path], answering)
        finally:
            os.close(answering)
        _drivers.add(self)

    @property
    def alive(self) -> bool:
        return not self._log.closed and self._process.poll() is None

    def configure(self, properties: Mapping[str, str]) -> None:
        if properties != self._properties:
            self.is_local = self.call("configure", properties)
            self._properties = properties

    def call(self, name: str, *arguments: Any) -> Any:
        assert self._process.stdin is not None
        request = codec.dumps(list(arguments))
        try:
            messages.send(self._process.stdin, name, request)
            kind, content = messages.receive(self._answers)
        except (EOFError, BrokenPipeError):
            log = self.log()
            self.close()
            status = self._process.returncode
            raise EngineError(
                f"Hadoop's client ended with status {status}\n{log}".strip()
            ) from None
        except BaseException:  # Such as Ctrl-C: the answer that is on its way has no reader now.
            self.close()
            raise
        answer = codec.loads(content)
        if kind == "value":
            return answer
        error = FileNotFoundError(answer[0]) if kind == "missing" else DriverError(answer[0])
        error.add_note(f"In Hadoop:\n{answer[1].rstrip()}")
        raise error

    def log(self) -> str:
        """The end of what Hadoop and local tasks have printed."""
        size = os.fstat(self._log.fileno()).st_size
        tail = os.pread(self._log.fileno(), _LOG_TAIL, max(0, size - _LOG_TAIL))
        return tail.decode(errors="replace").strip()

    def clear_log(self) -> None:
        self._log.seek(0)
        self._log.truncate()

    def close(self) -> None:
        """End the JVM, which first kills its job and removes what it staged."""
        self.disconnect()
        try:
            self._process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def disconnect(self) -> None:
        for stream in (self._process.stdin, self._answers):
            with suppress(OSError):
                stream.raw.close()  # type: ignore[union-attr]  # Without sending half a message.
        self._log.close()

    def _start(self, class_path: list[Path | str], answering: int) -> subprocess.Popen[bytes]:
        settings = self.scratch / "log4j.properties"
        settings.write_text(_LOG_SETTINGS, encoding="ascii")
        command = [
            f"{runtime.java_home()}/bin/java",
            *_jvm_options(shlex.split(self.kind[-1])),
            f"-Dlog4j.configuration={settings.as_uri()}",
            *("redlib.hadoop.engine.Driver", str(self.scratch), f"/dev/fd/{answering}"),
        ]
        return subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=self._log,
            pass_fds=[answering],
            cwd=self.scratch,
            env=os.environ | {"CLASSPATH": os.pathsep.join(map(str, class_path))},
            start_new_session=True,  # Ctrl-C is Python's; the JVM must live to kill the job.
        )


_drivers: WeakSet[Driver] = WeakSet()
_idle: dict[Driver, threading.Timer] = {}
_lock = threading.Lock()
_lent = threading.local()


@contextmanager
def borrow(client: Client, class_path: tuple[str, ...] = ()) -> Iterator[Driver]:
    """A driver that is this caller's alone."""
    held = getattr(_lent, "held", None)
    driver = _take_idle(_kind(client.installation, class_path))
    driver = driver or Driver(client.installation, class_path)
    _lent.held = client, driver
    try:
        driver.configure(dict(client.properties))
        yield driver
    finally:
        _lent.held = held
        if driver.alive:
            with _lock:
                _idle[driver] = timer = threading.Timer(_IDLE_SECONDS, _retire, [driver])
                timer.daemon = True
                timer.start()


def borrow_for_files(client: Client) -> AbstractContextManager[Driver]:
    """As `borrow`, but a thread that is running a job on this client uses that job's driver."""
    owner, driver = getattr(_lent, "held", None) or (None, None)
    return nullcontext(driver) if owner == client and driver and driver.alive else borrow(client)


def close_idle() -> None:
    for driver in list(_idle):
        _retire(driver)


def _kind(installation: Installation, class_path: tuple[str, ...]) -> tuple[Any, ...]:
    """What a JVM is started with. The last item is its options."""
    options = " ".join(os.environ.get(name, "") for name in ("HADOOP_OPTS", "HADOOP_CLIENT_OPTS"))
    user = [os.environ.get(name) for name in ("HADOOP_USER_NAME", "KRB5CCNAME")]
    return installation, [(path, os.stat(path).st_mtime_ns) for path in class_path], user, options


def _temporary_folder() -> str:
    """Hadoop loses the files in a folder whose name needs escaping in a URL or in a list."""
    folder = tempfile.gettempdir()
    return folder if re.fullmatch(r"[\w/.@+=-]+", folder) else "/tmp"


def _jvm_options(users: list[str]) -> list[str]:
    """A JVM that is given two collectors does not start."""
    chosen = any(re.fullmatch(r"-XX:\+Use\w+GC", option) for option in users)
    # Left alone, the young generation grows to gigabytes over a series of small jobs.
    collector = [] if chosen else ["-XX:+UseParallelGC", "-XX:MaxNewSize=384m"]
    return ["-XX:-UsePerfData", *collector, *users]


def _take_idle(kind: tuple[Any, ...]) -> Driver | None:
    with _lock:
        for driver in _idle:
            if driver.kind == kind and driver.alive:
                _idle.pop(driver).cancel()
                return driver
    return None


def _retire(driver: Driver) -> None:
    with _lock:
        timer = _idle.pop(driver, None)
    if timer is not None:
        timer.cancel()
        driver.close()


def _after_fork() -> None:
    """The child's copy of a pipe would keep the JVM from seeing its parent end."""
    global _lock, _lent
    for driver in _drivers:
        driver.disconnect()
    _drivers.clear()
    _idle.clear()
    _lock, _lent = threading.Lock(), threading.local()


atexit.register(close_idle)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
