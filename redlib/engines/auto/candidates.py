"""The engines that could take over a run. Each is loaded only once the run proves long enough."""

from __future__ import annotations

import sys
from contextlib import suppress
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any

from redlib.engines import find_engine
from redlib.engines.base import Explanation, Run
from redlib.engines.errors import EngineError, NotPortableError
from redlib.engines.serial import Serial

if TYPE_CHECKING:
    from redlib.engines.auto.trial import Forecast, Trial
    from redlib.engines.jvm import Jvm
    from redlib.engines.shipping.mutation import Watch
    from redlib.sources.base import Source

PLAINLY_LARGE = {"B": 32 << 20, "records": 4_000_000}
"""Even a trivial Python mapper takes longer on this much than a cold JVM takes to start."""
_WARM_DISCOUNT = 128

# What it takes to get going, in seconds. The JVM's are the least, for a class that is cached.
_COLD_JVM, _WARM_JVM = 0.35, 0.004
_COLD_POOL, _WARM_POOL = 0.2, 0.02

_COMPILED_SPEED_UP = 10
_SHIPPED_BYTES_A_SECOND = 10 << 20
_SECONDS_TO_RETURN_A_KEY = 6e-6


def is_large(source: Source[Any], discount: int = 1) -> bool:
    return (source.size() or 0) * discount >= PLAINLY_LARGE.get(source.unit, inf)


class JvmCandidate:
    def __init__(self, run: Run) -> None:
        self._run = run

    @cached_property
    def engine(self) -> Jvm:
        from redlib.engines.jvm import Jvm

        return Jvm()

    def explain(self) -> Explanation:
        if _is_free_threaded():
            return Explanation("jvm", "", compile_error="loading JPype would turn the GIL back on")
        return self.engine.explain(self._run)

    def is_plainly_best(self) -> bool:
        """Whether the size of the input settles it, so that no record need be timed."""
        source = self._run.source
        if not source.java_reads:
            return False
        if is_large(source):
            return self._compiles
        return (
            _jvm_is_running()
            and is_large(source, _WARM_DISCOUNT)
            and self._compiles
            and self.engine.startup_seconds(self._run) < 0.1
        )

    def seconds(self, forecast: Forecast, trial: Trial) -> float:
        """How long the rest of the run would take here."""
        least = forecast.net(_WARM_JVM if _jvm_is_running() else _COLD_JVM, _WARM_JVM)
        if not (forecast.justifies(least) and self._compiles):
            return inf
        startup = forecast.net(self.engine.startup_seconds(self._run), _WARM_JVM)
        if not forecast.justifies(startup):
            return inf
        feeding = 0.0
        if not self._run.source.java_reads:
            feeding = forecast.seconds - forecast.mapping * (1 - trial.marshalling_share())
        return startup + max(feeding, forecast.seconds / _COMPILED_SPEED_UP)

    def may_beat(self, seconds: float, forecast: Forecast, trial: Trial) -> bool:
        """Whether it would, if the forecast were sure, or an input of unknown size went on."""
        paid = inf if self._run.source.size() is None else forecast.spent_before
        return self.seconds(forecast._replace(timed=inf, spent_before=paid), trial) < seconds

    def start(self) -> bool:
        """Whether the JVM came up and has the mapper's class."""
        with suppress(EngineError):
            self.engine.prepare(self._run)
            return True
        return False

    @cached_property
    def _compiles(self) -> bool:
        return self.explain().compiled


class PoolCandidate:
    def __init__(self, run: Run) -> None:
        self.name = "threads" if _is_free_threaded() else "processes"
        self._run = run
        self._ruled_out = run.workers_asked == 1
        self._watch: Watch | None = None
        self._worth_watching = 0.0

    def seconds(self, forecast: Forecast, trial: Trial) -> float:
        """How long the rest of the run would take here."""
        processes = sys.modules.get("redlib.engines.processes")
        is_warm = self.name == "threads" or (processes and processes.is_warm(self._run.workers))
        startup = forecast.net(_WARM_POOL if is_warm else _COLD_POOL, _WARM_POOL)
        if self._ruled_out or not forecast.justifies(startup):
            return inf
        if self._watch is None:
            # The next window then shows whether the mapper writes to what it shares.
            self._begin_watching(forecast)
            return inf
        if forecast.seconds < 2 * startup:
            return inf
        sending = 0.0
        if self.name == "processes":
            sending = forecast.seconds * trial.pickling_share()
            sending += forecast.new_keys * _SECONDS_TO_RETURN_A_KEY
        shared = (forecast.seconds + 2 * sending) / self._run.workers
        seconds = startup + max(shared, forecast.drawing + sending)
        self._ruled_out = seconds <= forecast.to_beat and self.obstacle() is not None
        return inf if self._ruled_out else seconds

    def obstacle(self) -> str | None:
        """What keeps the run on the calling thread, if anything."""
        from multiprocessing import current_process

        from redlib.engines.shipping.mutation import refuse_writer
        from redlib.engines.shipping.shipment import Shipment

        if self._run.workers == 1:
            return "there is one worker"
        if current_process().daemon and self.name == "processes":
            return "a daemonic process cannot start others"
        try:
            if self._watch is not None:
                self._watch.check()
            if self.name == "threads":
                refuse_writer(self._run.mapper)
            elif Shipment(self._run.mapper, self._run.reduction).calls_hash:
                return "it calls hash(), which for text differs in another process; use zlib.crc32"
        except NotPortableError as error:
            return str(error)
        return None

    def fold(self) -> None:
        pool: Any = find_engine(self.name)
        try:
            pool.fold(self._run)
        except NotPortableError:
            Serial().fold(self._run)

    def _begin_watching(self, forecast: Forecast) -> None:
        """Note what the mapper shares, unless that is too much to ship for a job of this length."""
        from redlib.engines.shipping.mutation import Watch

        if forecast.seconds > self._worth_watching:
            self._worth_watching = 2 * forecast.seconds
            with suppress(NotPortableError):
                self._watch = Watch(self._run.mapper, forecast.seconds * _SHIPPED_BYTES_A_SECOND)


def _jvm_is_running() -> bool:
    runtime = sys.modules.get("redlib.jvm.runtime")
    return runtime is not None and bool(runtime.is_running())


def _is_free_threaded() -> bool:
    return not getattr(sys, "_is_gil_enabled", lambda: True)()
