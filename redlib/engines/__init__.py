"""Where a job runs. Each engine is imported only when it is asked for.

An engine (`base`) takes a run's splits, and has `fold` put their records through the mapper into
accumulators. `serial` is the simplest, so start there. The packages that are not engines are what
several share: `pool`, `shipping`, `output` and `cluster`.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from redlib.engines.base import Engine
from redlib.sources import is_sparks

if TYPE_CHECKING:
    from concurrent.futures import Executor

NAMES = ("auto", "serial", "threads", "processes", "jvm", "hadoop", "spark")
"""The engine called "serial" is the class `Serial` in `redlib.engines.serial`, and so on."""


def find_engine(engine: str | Engine | Executor, source: object = None) -> Engine:
    """The engine that an `engine=` argument stands for."""
    if isinstance(engine, Engine):
        return engine
    if isinstance(engine, str):
        if engine == "auto" and is_sparks(source):
            engine = "spark"
        if engine not in NAMES:
            raise ValueError(f"unknown engine {engine!r}; choose from {', '.join(NAMES)}")
        named: Engine = getattr(import_module(f"{__name__}.{engine}"), engine.title())()
        return named

    from concurrent.futures import Executor

    from redlib.engines.executor import OnExecutor

    if not isinstance(engine, Executor):
        raise TypeError(f"engine must be a name, an Engine or an Executor, not {engine!r}")
    return OnExecutor(engine)
