"""The JVM in this process: whether there can be one, and starting or joining it."""

import os
import re
import shlex
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

CORE_JAR = Path(__file__).with_name("redlib-core.jar")

_BATCH_METHODS = """
    *LineReader::find* *Reader::mapBlock *CsvScanner::scanB* *ArrayReader::widen *.Mapper::map
    *.Column::add *Store::add *Store::addAndCarry *KeyTable::find *KeyTable::*Short
    *KeyTable::look *KeyTable::settle *LongKeys::find *LongKeys::*All *SmallIntegers::find*
    *Utf8::flag* *Utf8::isValid* *Bitmap::flag *Bitmap::pack *Bitmap::mark
"""
"""Each loops over a batch. Inlined, it would be compiled again in each caller, for no gain."""

_OPTIONS = (
    "-Xrs",  # Ctrl-C and SIGTERM stay Python's.
    "-XX:MaxRAMPercentage=50",
    "-XX:MaxNewSize=96m",  # Short-lived garbage must not make memory follow the input.
    "-XX:-UsePerfData",
    "-XX:-UseFPUForSpilling",  # Moves to and from vector registers lengthen the mappers' loops.
    # Compile a busy loop once and soon, at its method's next call, and not first in mid-turn too.
    "-XX:Tier4MinInvocationThreshold=10",
    "-XX:Tier4BackEdgeThreshold=2000000",
    "-XX:CompileCommand=quiet",
    *(f"-XX:CompileCommand=dontinline,{method}" for method in _BATCH_METHODS.split()),
)
_HUGE_PAGES = Path("/sys/kernel/mm/transparent_hugepage/enabled")

_LEAST_ADDRESS_SPACE = 8 << 30
"""With less, a JVM that picks its own sizes may end the whole process as it starts."""
_OLD_RELEASE = re.compile(rb'^JAVA_VERSION="(1\.\d|9|10)\b', re.MULTILINE)

_lock = threading.Lock()
_this_thread = threading.local()
_joined = False
_forked = False
_failure: str | None = None


class JavaUnavailableError(RuntimeError):
    """This process cannot use Java."""


def is_running() -> bool:
    """Whether a JVM is already up, whoever started it."""
    jpype = sys.modules.get("jpype")
    return jpype is not None and hasattr(jpype, "isJVMStarted") and bool(jpype.isJVMStarted())


def obstacle() -> str | None:
    """What keeps this process from using Java, if anything. Starts no JVM."""
    if not CORE_JAR.exists():
        return "this copy of RedLib was built without its Java half; reinstall it with a JDK 17+"
    if _forked:
        return "this process was forked after its JVM started; use the 'spawn' start method"
    return _failure or (None if is_running() else _obstacle_to_starting())


def _obstacle_to_starting() -> str | None:
    home = java_home()
    if home is None:
        return "no Java was found; install a JDK 17 or later, or set JAVA_HOME"
    for folder in (home, *home.parents[:2]):  # Java 8 keeps its library deeper.
        with suppress(OSError):
            if _OLD_RELEASE.search((folder / "release").read_bytes()):
                return f"the Java in {folder} is too old; set JAVA_HOME to a JDK 17 or later"
            break
    if sys.platform == "linux" and "REDLIB_JVM_OPTIONS" not in os.environ:
        import resource

        if 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] < _LEAST_ADDRESS_SPACE:
            return (
                "`ulimit -v` allows under 8 GiB; raise it, or size the JVM yourself, as in "
                "REDLIB_JVM_OPTIONS='-Xmx512m -XX:CompressedClassSpaceSize=64m'"
            )
    return None


def java_home() -> Path | None:
    """The Java installation that this process uses, or would use."""
    if is_running():
        return Path(str(java_class("java.lang.System").getProperty("java.home")))
    library = _jvm_library()
    return library.resolve().parents[2] if library else None


def java_class(name: str) -> Any:
    """The Java class of this name, from a JVM that is started or joined on first use."""
    if not _joined:
        _join()
    if not hasattr(_this_thread, "attachment"):
        _this_thread.attachment = _Attachment()
    return sys.modules["jpype"].JClass(name)


@cache
def _jvm_library() -> Path | None:
    with _signals_deferred():
        import jpype

    try:
        return Path(os.fsdecode(jpype.getDefaultJVMPath()))
    except (jpype.JVMNotFoundException, jpype.JVMNotSupportedException, OSError):
        return None


def _options() -> list[str]:
    # Large tables wait less on the TLB with huge pages. Asking where there are none is a warning.
    huge_pages = _HUGE_PAGES.exists() and "[madvise]" in _HUGE_PAGES.read_text()
    users = shlex.split(os.environ.get("REDLIB_JVM_OPTIONS", ""))
    return [*_OPTIONS, *["-XX:+UseTransparentHugePages"] * huge_pages, *users]


def _join() -> None:
    global _joined, _failure
    if reason := obstacle():
        raise JavaUnavailableError(reason)
    import jpype

    with _lock, _signals_deferred():
        if _joined:
            return
        jpype.addClassPath(CORE_JAR)
        if not jpype.isJVMStarted():
            try:
                jpype.startJVM(*_options(), interrupt=False, convertStrings=False)
            except (OSError, RuntimeError, ValueError) as error:
                _failure = f"the JVM did not start ({error}); see JAVA_HOME and REDLIB_JVM_OPTIONS"
                raise JavaUnavailableError(_failure) from error
            # The JVM waits at exit for the thread that started it. From now on that is a daemon.
            if threading.current_thread() is not threading.main_thread():
                jpype.JClass("java.lang.Thread").detach()
        _joined = True


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """JPype swallows a `KeyboardInterrupt` as it loads, and is left broken by one as it starts."""
    caught: list[int] = []
    handlers = {}
    if threading.current_thread() is threading.main_thread():
        for name in ("SIGINT", "SIGTERM", "SIGALRM"):
            if (number := getattr(signal, name, None)) and callable(signal.getsignal(number)):
                handlers[number] = signal.signal(number, lambda got, _: caught.append(got))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in caught:
            handlers[number](number, None)  # type: ignore[misc,operator]


class _Attachment:
    """Detaches a Python thread from the JVM as the thread ends, or its Java twin would leak."""

    def __init__(self) -> None:
        is_main = threading.current_thread() is threading.main_thread()
        is_javas = isinstance(threading.current_thread(), threading._DummyThread)
        self._ident = None if is_main or is_javas else threading.get_ident()

    def __del__(self) -> None:
        if self._ident is not None and self._ident == threading.get_ident() and is_running():
            sys.modules["jpype"].JClass("java.lang.Thread").detach()


def _after_fork() -> None:
    global _forked, _joined
    _forked, _joined = is_running(), False


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
