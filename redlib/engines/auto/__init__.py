"""Begins a job on the calling thread, and moves the rest once a faster engine would pay.

A `trial` runs the first records and forecasts the rest. Each of the `candidates` says what it
would take instead.
"""

from __future__ import annotations

from typing import Any

from redlib.engines.auto.candidates import JvmCandidate, PoolCandidate, is_large
from redlib.engines.auto.trial import Trial
from redlib.engines.base import Explanation, LocalEngine, Run


class Auto(LocalEngine):
    def run(self, run: Run) -> Any:
        jvm = JvmCandidate(run)
        return jvm.engine.run(run) if _leave_for(jvm, run) else run.result()

    def explain(self, run: Run) -> Explanation:
        jvm, pool = JvmCandidate(run), PoolCandidate(run)
        on_jvm = jvm.explain()
        later = "jvm" if on_jvm.compiled else pool.name
        engine, reason = "serial", f"the first records are timed; a long job moves to {later}"
        if jvm.is_plainly_best():
            engine, reason = "jvm", "the mapper compiles and the input is large"
        elif not on_jvm.compiled and (obstacle := pool.obstacle()):
            reason = f"it must stay on the calling thread: {obstacle}"
        elif not on_jvm.compiled and is_large(run.source):
            engine, reason = pool.name, "the input is large and the mapper does not compile"
        return Explanation(
            engine, reason, java_source=on_jvm.java_source, compile_error=on_jvm.compile_error
        )


def fold_in_python(run: Run) -> None:
    """Fold what remains of a run into its accumulator, on the fastest Python engine for it."""
    _fold_until_jvm_pays(run, None)


def _leave_for(jvm: JvmCandidate, run: Run) -> bool:
    """Leave the rest for a JVM that is ready and return True, or else fold the whole run."""
    if not (jvm.is_plainly_best() or _fold_until_jvm_pays(run, jvm)):
        return False
    if jvm.start():
        return True
    fold_in_python(run)
    return False


def _fold_until_jvm_pays(run: Run, jvm: JvmCandidate | None) -> bool:
    """Fold here, and then on a pool if that pays. Stop and return True if the JVM pays more."""
    trial, pool = Trial(run), PoolCandidate(run)
    for forecast in trial.forecasts():
        on_pool = pool.seconds(forecast, trial)
        if jvm and jvm.seconds(forecast, trial) <= min(on_pool, forecast.to_beat):
            trial.end(recut=False)
            return True
        # There is no way on from a pool, so it waits while the JVM may yet prove better.
        if on_pool <= forecast.to_beat and not (jvm and jvm.may_beat(on_pool, forecast, trial)):
            trial.end(recut=True)
            pool.fold()
            break
    return False
