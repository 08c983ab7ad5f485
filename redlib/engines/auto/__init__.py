"""Begins a job on the calling thread, and moves the rest once a faster engine would pay."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from redlib.engines.auto.trial import Forecast, Trial
from redlib.engines.base import Explanation, PythonEngine, Run
from redlib.engines.errors import EngineError, NotPortableError
from redlib.engines.serial import Serial

if TYPE_CHECKING:
    from redlib.engines.jvm import Jvm
    from redlib.engines.shipping.mutation import Watch

_PLAINLY_LARGE = {"B": 32 << 20, "records": 4_000_000}
"""Even a trivial Python mapper takes longer on this much than a cold JVM takes to start."""
_WARM_DISCOUNT = 32
_COMPILED_SPEED_UP = 10
_SHIPPED_BYTES_A_SECOND = 10 << 20
_WORTH_MOVING = 0.8
"""An engine must promise to take at most this share of the time: forecasts are rough."""


class Auto(PythonEngine):
    def run(self, run: Run) -> Any:
        options = _Options(run, may_compile=True)
        if options.fold_unless_jvm_takes_over():
            return options.jvm().run(run)
        return run.accumulator.result()

    def fold(self, run: Run) -> None:
        options = _Options(run, may_compile=True)
        if options.fold_unless_jvm_takes_over():
            options.jvm().fold(run)

    def explain(self, run: Run) -> Explanation:
        return _Options(run, may_compile=True).explain()


def fold_in_python(run: Run) -> None:
    """Fold what remains of a run into its accumulator, on the fastest Python engine for it."""
    _Options(run, may_compile=False).fold_unless_jvm_pays()


class _Options:
    """What could take over one run. Each is looked into only when the run proves long enough."""

    def __init__(self, run: Run, may_compile: bool) -> None:
        self._run = run
        self._may_compile = may_compile and not _is_free_threaded()
        self._may_spread = run.workers_asked != 1
        self._jvm: Jvm | None = None
        self._watch: Watch | None = None
        self._worth_watching = 0.1

    def jvm(self) -> Jvm:
        if self._jvm is None:
            from redlib.engines.jvm import Jvm

            self._jvm = Jvm()
        return self._jvm

    def is_plainly_for_jvm(self) -> bool:
        source = self._run.source
        least = _PLAINLY_LARGE.get(source.unit)
        if least is None or not source.java_reads:
            return False
        size = source.size() or 0
        if size < (least // _WARM_DISCOUNT if _jvm_may_be_warm() else least):
            return False
        return self._compiles() and (size >= least or self.jvm().startup_seconds(self._run) < 0.1)

    def fold_unless_jvm_takes_over(self) -> bool:
        """As `fold_unless_jvm_pays`, but True only once the JVM is up and has the class."""
        if not (self.is_plainly_for_jvm() or self.fold_unless_jvm_pays()):
            return False
        with suppress(EngineError):
            self.jvm().prepare(self._run)
            return True
        fold_in_python(self._run)
        return False

    def fold_unless_jvm_pays(self) -> bool:
        """Fold the whole run and return False, or leave the rest for the JVM and return True."""
        trial = Trial(self._run)
        for forecast in trial.forecasts():
            self._begin_watching(forecast)
            if not forecast.confirmed:
                continue
            on_jvm, on_pool = self._jvm_seconds(forecast), self._pool_seconds(forecast, trial)
            if min(on_jvm, on_pool) <= forecast.seconds * _WORTH_MOVING:
                trial.end(recut=on_pool < on_jvm)
                if on_jvm <= on_pool:
                    return True
                self._fold_on_pool()
                break
        return False

    def explain(self) -> Explanation:
        if self._may_compile:
            on_jvm = self.jvm().explain(self._run)
        else:
            on_jvm = Explanation(
                "jvm", "", compile_error="loading JPype would turn the GIL back on"
            )
        pool = "threads" if _is_free_threaded() else "processes"
        if self.is_plainly_for_jvm():
            engine, reason = "jvm", "the mapper compiles and the input is large"
        else:
            later = "jvm" if on_jvm.compiled else pool
            engine, reason = "serial", f"the first records are timed; a long job moves to {later}"
            if not on_jvm.compiled and (obstacle := self._pool_obstacle()):
                reason = f"it must stay on the calling thread: {obstacle}"
            elif not on_jvm.compiled and self._is_large():
                engine, reason = pool, "the input is large and the mapper does not compile"
        return Explanation(
            engine, reason, java_source=on_jvm.java_source, compile_error=on_jvm.compile_error
        )

    def _is_large(self) -> bool:
        source = self._run.source
        return (source.size() or 0) >= _PLAINLY_LARGE.get(source.unit, sys.maxsize)

    def _compiles(self) -> bool:
        self._may_compile = self._may_compile and self.jvm().explain(self._run).compiled
        return self._may_compile

    def _jvm_seconds(self, forecast: Forecast) -> float:
        if forecast.seconds < (0.02 if _jvm_may_be_warm() else 0.5) or not self._compiles():
            return float("inf")
        feeding = 0.0 if self._run.source.java_reads else forecast.seconds - forecast.mapping
        compiled = forecast.seconds / _COMPILED_SPEED_UP
        return self.jvm().startup_seconds(self._run) + max(feeding, compiled)

    def _pool_seconds(self, forecast: Forecast, trial: Trial) -> float:
        if not self._may_spread or self._watch is None:
            return float("inf")
        if forecast.seconds < _pool_startup_seconds(self._run) * 2:
            return float("inf")
        if self._pool_obstacle() is not None:
            self._may_spread = False
            return float("inf")
        sending = 0.0 if _is_free_threaded() else trial.pickling_share() * forecast.seconds
        shared = (forecast.seconds + 2 * sending) / self._run.workers
        return _pool_startup_seconds(self._run) + max(shared, forecast.drawing + sending)

    def _begin_watching(self, forecast: Forecast) -> None:
        """Note what the mapper shares, unless that is too much to ship for a job of this length."""
        if self._may_spread and self._watch is None and forecast.seconds > self._worth_watching:
            from redlib.engines.shipping.mutation import Watch

            self._worth_watching = 2 * forecast.seconds
            with suppress(NotPortableError):
                self._watch = Watch(self._run.mapper, forecast.seconds * _SHIPPED_BYTES_A_SECOND)

    def _pool_obstacle(self) -> str | None:
        from multiprocessing import current_process

        from redlib.engines.shipping.mutation import refuse_writer
        from redlib.engines.shipping.shipment import Shipment

        if self._run.workers == 1:
            return "there is one worker"
        if current_process().daemon and not _is_free_threaded():
            return "a daemonic process cannot start others"
        try:
            if self._watch is not None:
                self._watch.check()
            if _is_free_threaded():
                refuse_writer(self._run.mapper)
            else:
                Shipment(self._run.mapper, self._run.reduction)
        except NotPortableError as error:
            return str(error)
        return None

    def _fold_on_pool(self) -> None:
        from redlib.engines import find_engine

        pool: Any = find_engine("threads" if _is_free_threaded() else "processes")
        try:
            pool.fold(self._run)
        except NotPortableError:
            Serial().fold(self._run)


def _pool_startup_seconds(run: Run) -> float:
    processes = sys.modules.get("redlib.engines.processes")
    return 0.03 if _is_free_threaded() or (processes and processes.is_warm(run.workers)) else 0.3


def _jvm_may_be_warm() -> bool:
    runtime = sys.modules.get("redlib.jvm.runtime")
    return runtime is not None and bool(runtime.is_running())


def _is_free_threaded() -> bool:
    return not getattr(sys, "_is_gil_enabled", lambda: True)()
