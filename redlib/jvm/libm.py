"""Binds `redlib.runtime.Libm` to the C library that this Python's `math` calls.

No native code of ours is needed. JNI passes a method two pointers and then its doubles. Wherever
doubles have registers of their own, which is everywhere but on Windows, `double log(double)` is
therefore a valid implementation of `static native double log(double)`.
"""

import ctypes
import math
import os
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_int, c_void_p
from functools import cache
from typing import Any

from redlib.jvm.runtime import java_class

_CLASS = "redlib.runtime.Libm"
_JNI_VERSION = 0x10008
# Places in JNI's tables of functions, as in jni.h.
_GET_ENV = 6
_FIND_CLASS = 6
_GET_METHOD_ID = 33
_CALL_OBJECT_METHOD = 36
_GET_STATIC_METHOD_ID = 113
_CALL_STATIC_OBJECT_METHOD = 116
_NEW_STRING = 167
_REGISTER_NATIVES = 215


class _NativeMethod(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("signature", c_char_p), ("function", c_void_p))


@cache
def is_available() -> bool:
    """Starts no JVM. A Python that was linked statically has no library to find."""
    try:
        return os.name == "posix" and hasattr(_library(), "pow")
    except OSError:
        return False


def _library() -> ctypes.CDLL:
    return ctypes.CDLL(getattr(math, "__file__", None))


@cache
def bind() -> None:
    library = _library()
    libm = java_class(_CLASS)
    methods = [
        _NativeMethod(
            name.encode(),
            b"(DD)D" if name in ("pow", "atan2") else b"(D)D",
            ctypes.cast(getattr(library, name), c_void_p),
        )
        for name in map(str, libm.functions())
    ]
    table = (_NativeMethod * len(methods))(*methods)
    env = _environment()
    if _call(env, _REGISTER_NATIVES, c_int, _handle(env, libm), table, len(methods)) == 0:
        libm.markBound()


def _environment() -> c_void_p:
    """This thread's `JNIEnv`."""
    jvm, env = c_void_p(), c_void_p()
    ctypes.CDLL(None).JNI_GetCreatedJavaVMs(byref(jvm), 1, byref(c_int()))
    _call(jvm, _GET_ENV, c_int, byref(env), _JNI_VERSION)
    return env


def _handle(env: c_void_p, libm: Any) -> Any:
    """JNI's handle on the class. `FindClass` cannot see a jar that was added to a running JVM."""

    def jni(function: int, *args: object) -> Any:
        return _call(env, function, c_void_p, *args)

    threads, loaders = (
        jni(_FIND_CLASS, n) for n in (b"java/lang/Thread", b"java/lang/ClassLoader")
    )
    current = jni(_GET_STATIC_METHOD_ID, threads, b"currentThread", b"()Ljava/lang/Thread;")
    getter = jni(_GET_METHOD_ID, threads, b"getContextClassLoader", b"()Ljava/lang/ClassLoader;")
    load = jni(_GET_METHOD_ID, loaders, b"loadClass", b"(Ljava/lang/String;)Ljava/lang/Class;")
    thread = java_class("java.lang.Thread").currentThread()
    own = thread.getContextClassLoader()
    thread.setContextClassLoader(libm.class_.getClassLoader())
    try:
        handle = jni(_CALL_STATIC_OBJECT_METHOD, threads, current, None)
        loader = jni(_CALL_OBJECT_METHOD, handle, getter, None)
    finally:
        thread.setContextClassLoader(own)
    name = c_void_p(jni(_NEW_STRING, _CLASS.encode()))
    return jni(_CALL_OBJECT_METHOD, loader, load, byref(name))


def _call(interface: c_void_p, function: int, result: type, *args: object) -> Any:
    """Call a function of a `JavaVM` or a `JNIEnv`. Every argument is passed as a word."""
    address = ctypes.cast(interface, POINTER(POINTER(c_void_p)))[0][function]
    return CFUNCTYPE(result, c_void_p, *[c_void_p] * len(args))(address)(interface, *args)
