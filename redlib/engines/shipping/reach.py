"""Everything outside its record that a mapper, or a helper that it calls, can read."""

from __future__ import annotations

import array
import collections
import functools
import hashlib
import io
import itertools
import math
import operator
import os
import pickle
import random
import sys
import types
from collections.abc import Iterable, Iterator
from typing import Any

from redlib.engines.errors import NotPortableError, describe
from redlib.engines.shipping.bytecode import cells, codes, globals_read, imported_modules
from redlib.reductions import Aggregation

Owner = types.ModuleType | type

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_CONTAINERS = (dict, list, tuple, set, frozenset, collections.deque)
_LARGE = 2000
_DATA = (*_CONTAINERS, str, bytes, int, float, type(None))
_LOOK_UPS = frozenset({"getattr", "hasattr", "vars", "attrgetter", "methodcaller", "__dict__"})
"""With these, code reads attributes that it does not name."""


class Reach:
    """Follows globals, cells, defaults and attributes from `root`, through the user's code only.

    The walk is done by the C pickler, so a table of a million entries is no burden. Raises
    `NotPortableError` if it fails, or finds more than `most_bytes`. With `skim`, a large
    container counts only by its length, which keeps the walk quick.
    """

    def __init__(self, root: object, most_bytes: float = math.inf, skim: bool = False) -> None:
        self._room = most_bytes
        self._skim = skim
        self.functions: list[types.FunctionType] = []
        self.owners: list[Owner] = []
        """The user's modules and classes that were met, and the homes of wrapped functions."""
        self.attributes: dict[tuple[Owner, str], Any] = {}
        """The attributes of `owners` that the code names, or may look up."""
        self._package = _home(root).partition(".")[0]
        self._names: set[str] = set()
        self._searched: list[Owner] = []
        self._hash = hashlib.sha1(usedforsecurity=False)
        walker = _Walker(self)
        try:
            walker.dump(root)
            while found := self._more_attributes():
                self.attributes |= found
                walker.dump(self._skimmed(found.values()))
        except Exception as error:
            message = f"what the job reads could not be gathered ({describe(error)})"
            raise NotPortableError(message) from error
        self.digest = self._hash.digest()
        """Changes when anything that was reached does."""

    def is_users(self, name: str | None) -> bool:
        """Whether a module is a script's, a project's or the mapper's, and not a library's."""
        package = (name or "").partition(".")[0]
        module = sys.modules.get(name or "")
        if module is None or package == "__main__":
            return True
        if package in ("pyspark", "py4j"):  # Spark loads these from its own folder.
            return False
        file = vars(module).get("__file__") or ""
        if "site-packages" in file or "dist-packages" in file:
            return package == self._package != "redlib"
        if not file:
            return package not in sys.stdlib_module_names and package != "redlib"
        return package != "redlib" and not file.startswith(_STANDARD_LIBRARY)

    def write(self, data: bytes) -> None:
        self._room -= memoryview(data).nbytes
        if self._room < 0:
            raise OverflowError("there is too much of it")
        self._hash.update(data)

    def contents(self, value: Any) -> list[Any]:
        """What can be read through an object that is not one of pickle's own types."""
        if isinstance(value, types.FunctionType) and self.is_users(_home(value)):
            return self._function_contents(value)
        if isinstance(value, types.ModuleType | type):
            if self.is_users(module_name(value)):
                self.owners.append(value)
            return list(value.__bases__) if isinstance(value, type) else []
        if isinstance(value, types.MethodType | types.BuiltinMethodType):
            shared = [] if is_global_random(value) else [value.__self__]
            return [*shared, getattr(value, "__func__", None)]
        if isinstance(value, functools.partial):
            return [value.func, value.args, value.keywords]
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, functools.cached_property):
            return [value.func]
        if isinstance(value, staticmethod | classmethod) or is_cached_function(value):
            return [value.__wrapped__]
        return self._instance_contents(value)

    def _function_contents(self, function: types.FunctionType) -> list[Any]:
        self.functions.append(function)
        read = [*globals_read(function).values(), *cells(function).values()]
        names: set[str] = set()
        for code in codes(function.__code__):
            names.update(code.co_names)
            read += imported_modules(code, function.__globals__.get("__package__"))
        self._names |= names
        if names & _LOOK_UPS:
            self._searched += [value for value in read if isinstance(value, Owner)]
            self._names.update(text for text in function.__code__.co_consts if type(text) is str)
        return [self._skimmed(read), function.__defaults__, function.__kwdefaults__, vars(function)]

    def _instance_contents(self, value: Any) -> list[Any]:
        kind = type(value)
        found: list[Any] = [kind]
        if isinstance(value, collections.defaultdict):  # Reading one adds empty entries.
            found += [value.default_factory, {key: item for key, item in value.items() if item}]
        elif isinstance(value, _CONTAINERS):
            found.append(dict(value) if isinstance(value, dict) else list(value))
        elif isinstance(value, array.array):
            found.append(value.tobytes())
        elif isinstance(value, itertools.count):
            found.append(repr(value))
        elif kind is random.Random:
            found.append(value.getstate())
        elif kind.__module__.startswith("numpy") and hasattr(value, "bit_generator"):
            found.append(value.bit_generator.state)
        elif _is_numpy_array(value):
            found.append(value.tolist() if value.dtype.hasobject else _bytes_of(value))
        elif isinstance(value, io.StringIO | io.BytesIO):
            found.append(value.tell())
        elif kind.__module__ == "builtins" and isinstance(value, Iterator):
            found.append(operator.length_hint(value))
        if self.is_users(kind.__module__) or isinstance(value, Aggregation | types.SimpleNamespace):
            fields = _fields(value)
            found += [list(fields), self._skimmed(fields.values())]
        elif callable(value) and (wrapped := _fields(value).get("__wrapped__")):
            # A library's decorator goes to a worker by name, and the worker imports what it wraps.
            found += [wrapped, sys.modules.get(_home(wrapped))]
        return found

    def _skimmed(self, values: Iterable[Any]) -> list[Any]:
        return list(map(_length_if_large, values) if self._skim else values)

    def _more_attributes(self) -> dict[tuple[Owner, str], Any]:
        return {
            (owner, name): value
            for owner in self.owners
            for name, value in vars(owner).items()
            if (owner, name) not in self.attributes and self._may_read(owner, name, value)
        }

    def _may_read(self, owner: Owner, name: str, value: object) -> bool:
        if _is_operator(name, value):
            return True
        if name.startswith("__"):
            return False
        return name in self._names or (owner in self._searched and isinstance(value, _DATA))


class _Walker(pickle.Pickler):
    def __init__(self, reach: Reach) -> None:
        super().__init__(reach, protocol=5)
        self._reach = reach

    def reducer_override(self, obj: Any) -> Any:
        if obj is list:
            return NotImplemented
        return list, (), None, iter(self._reach.contents(obj))


def module_name(owner: Owner) -> str:
    return owner.__module__ if isinstance(owner, type) else owner.__name__


def is_cached_function(value: object) -> bool:
    return type(value) is functools._lru_cache_wrapper


def is_global_random(method: Any) -> bool:
    """Whether this is `random.random` or a sibling, of which each process has its own."""
    return method.__self__ is random.random.__self__  # type: ignore[attr-defined]


def _home(value: object) -> str:
    """The name of the module whose globals a callable uses."""
    if isinstance(value, functools.partial):
        return _home(value.func)
    if isinstance(value, types.FunctionType | types.MethodType):
        return str(getattr(value, "__globals__", {}).get("__name__"))
    return type(value).__module__


def _length_if_large(value: Any) -> Any:
    if isinstance(value, collections.defaultdict):  # Reading one adds empty entries.
        return value if len(value) < _LARGE else None
    if isinstance(value, (*_CONTAINERS, str, bytes)) and len(value) >= _LARGE:
        return len(value)
    return value.size if _is_numpy_array(value) and value.size >= _LARGE else value


def _is_numpy_array(value: object) -> bool:
    return type(value).__module__ == "numpy" and type(value).__name__ == "ndarray"


def _bytes_of(numpy_array: Any) -> pickle.PickleBuffer:
    """Not a copy, if the array is contiguous."""
    return pickle.PickleBuffer(numpy_array.ravel("K").view("u1"))


def _fields(instance: object) -> dict[str, Any]:
    kind = type(instance)
    fields = dict(getattr(instance, "__dict__", ()))
    for base in kind.__mro__:
        for name, member in vars(base).items():
            if isinstance(member, functools.cached_property):
                fields.pop(name, None)
            elif isinstance(member, types.MemberDescriptorType) and "__slots__" in vars(base):
                fields[name] = getattr(instance, name, None)
    return fields


def _is_operator(name: str, value: object) -> bool:
    """Whether a method may be called without being named, by Python or by a reduction."""
    unnamed = name.startswith("__") or name in ("reduce", "start", "add", "merge", "finish")
    return unnamed and isinstance(value, types.FunctionType) and "." in value.__qualname__
