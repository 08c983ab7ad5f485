"""Takes a mapper to another process, with everything that it reads as it is right now.

Pickle sends an imported function by name, so a worker would see its module's globals as they
were at import. Here the user's functions go by value. Classes and modules keep their identity,
so they still go by name, and the worker is told the present value of each attribute in use.
"""

from __future__ import annotations

import functools
import importlib
import importlib.util
import os
import sys
import types
from enum import Enum
from typing import TYPE_CHECKING, Any

from redlib.engines.errors import NotPortableError, describe
from redlib.engines.shipping import pickling
from redlib.engines.shipping.bytecode import calls_builtin, cells, globals_read
from redlib.engines.shipping.mutation import refuse_writer
from redlib.engines.shipping.reach import (
    Owner,
    Reach,
    is_cached_function,
    is_global_random,
    module_name,
)

if TYPE_CHECKING:
    from redlib.engines.fold import Mapper
    from redlib.reductions import Aggregation

Origin = tuple[str, int]
"""A module's file, and when that was last changed."""

_origins: dict[str, Origin] = {}
"""In a worker: what each of the user's modules was loaded from."""


class Shipment:
    """A pickled mapper and reduction. Raises `NotPortableError` if they cannot leave."""

    def __init__(self, mapper: Mapper, reduction: Aggregation[Any, Any, Any]) -> None:
        reaches = Reach(mapper), Reach(reduction)
        refuse_writer(mapper, reaches[0])
        _refuse_globals_call(reaches[0])
        homes = {module_name(owner) for reach in reaches for owner in reach.owners}
        origins = {name: origin for name in sorted(homes) if (origin := _origin(name))}
        updates = [update for reach in reaches for update in _updates(reach, origins)]
        decimal = sys.modules.get("decimal")
        pickler = _Pickler(reaches[0])
        try:
            body = pickler.dumps((mapper, reduction, updates, decimal and decimal.getcontext()))
        except Exception as error:
            raise NotPortableError(
                f"{_culprit(reaches)} cannot be sent to another process ({describe(error)}); "
                'make it inside a helper marked @functools.cache, or use engine="threads"'
            ) from error
        self.data = pickling.dumps((origins, body))
        self.unequal_copies = pickler.unequal_copies()
        self.calls_hash = any(
            calls_builtin(function, "hash") and function.__name__ != "__hash__"
            for function in reaches[0].functions
        )


def ship(mapper: Mapper, reduction: Aggregation[Any, Any, Any]) -> bytes:
    """Bytes for `unship`. Raises `NotPortableError` for a mapper that writes to shared values."""
    return Shipment(mapper, reduction).data


def unship(data: bytes) -> tuple[Mapper, Aggregation[Any, Any, Any]]:
    """In a worker: the mapper and the reduction, with the caller's values in place."""
    try:
        origins, body = pickling.loads(data)
        for name, origin in origins.items():
            _load_module(name, origin)
        mapper, reduction, updates, decimal_context = pickling.loads(body)
    except Exception as error:
        raise NotPortableError(f"a worker could not load the job ({describe(error)})") from error
    for owner, name, value in updates:
        setattr(owner, name, value)
    if decimal_context is not None:
        sys.modules["decimal"].setcontext(decimal_context)
    return mapper, reduction


class _Pickler(pickling.Pickler):
    def __init__(self, reach: Reach) -> None:
        super().__init__()
        self._is_users = reach.is_users

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, types.FunctionType):
            if self._is_users(obj.__globals__.get("__name__")):
                return super().reducer_override(_nameless_twin(obj))
        elif is_cached_function(obj) and self._is_users(obj.__module__):
            # By name, the worker's cache would still hold answers made from the old globals.
            return _cached, (obj.__wrapped__, obj.cache_parameters())
        elif isinstance(obj, types.MethodType | types.BuiltinMethodType) and is_global_random(obj):
            # By value, every worker would draw the same numbers.
            return getattr, (sys.modules["random"], obj.__name__)
        return super().reducer_override(obj)


def _refuse_globals_call(reach: Reach) -> None:
    for function in reach.functions:
        if calls_builtin(function, "globals"):
            raise NotPortableError(
                f"{function.__name__} calls globals(), so there is no telling what to send to "
                'another process; name each global, or use engine="threads"'
            )


def _nameless_twin(function: types.FunctionType) -> types.FunctionType:
    """A copy, which cloudpickle cannot find in any module and so pickles by value."""
    twin = types.FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    twin.__kwdefaults__ = function.__kwdefaults__
    twin.__name__, twin.__qualname__ = function.__name__, function.__qualname__
    vars(twin).update(vars(function))
    return twin


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _updates(reach: Reach, imported: dict[str, Origin]) -> list[tuple[Owner, str, Any]]:
    """What a worker must set in the modules and classes that it imports for itself."""
    updates: list[tuple[Owner, str, Any]] = [
        (owner, name, value)
        for (owner, name), value in reach.attributes.items()
        if module_name(owner) in imported and _is_settable(owner, value)
    ]
    for function in reach.functions:
        home = function.__globals__.get("__name__")
        if home in imported:
            updates += [(sys.modules[home], *item) for item in globals_read(function).items()]
    return updates


def _is_settable(owner: Owner, value: object) -> bool:
    if not isinstance(owner, type):
        return True
    return not issubclass(owner, Enum) and not hasattr(value, "__get__")


def _origin(name: str) -> Origin | None:
    file = getattr(sys.modules.get(name), "__file__", None)
    if name == "__main__" or file is None:
        return None
    return file, os.stat(file).st_mtime_ns if os.path.exists(file) else 0


def _load_module(name: str, origin: Origin) -> None:
    """Import one of the user's modules: anew if it has changed, and by file if not by name."""
    if _origins.get(name, origin) != origin:
        sys.modules.pop(name, None)
    _origins[name] = origin
    if name in sys.modules:
        return
    importlib.invalidate_caches()
    try:
        importlib.import_module(name)
    except ModuleNotFoundError:
        spec = importlib.util.spec_from_file_location(name, origin[0])
        if spec is None or spec.loader is None or not os.path.exists(origin[0]):
            raise
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


def _culprit(reaches: tuple[Reach, Reach]) -> str:
    """Name the value that cannot be pickled. Helpers come last, so the search starts there."""
    for reach in reaches:
        named = [(name, value) for (_, name), value in reach.attributes.items()]
        for function in reach.functions:
            named += (globals_read(function) | cells(function)).items()
        for name, value in reversed(named):
            try:
                _Pickler(reach).dumps(value)
            except Exception:
                return f"`{name}`, which the job reads,"
    return "the mapper or the reduction"
