"""Any `concurrent.futures.Executor`, whether its workers are threads or processes."""

from __future__ import annotations

from concurrent.futures import Executor

from redlib.engines.base import Explanation, PythonEngine, Run
from redlib.engines.pool.crews import ProcessCrew, fold_on_threads
from redlib.engines.pool.dealer import Dealer
from redlib.engines.pool.worker import fold_pickled, process_identity


class OnExecutor(PythonEngine):
    """Runs on the user's own pool, and leaves it open."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def fold(self, run: Run) -> None:
        run.workers_asked = run.workers_asked or getattr(self._executor, "_max_workers", None)
        if self._executor.submit(process_identity).result() == process_identity():
            fold_on_threads(run, self._executor)
        else:
            crew = ProcessCrew(run, lambda *task: self._executor.submit(fold_pickled, *task))
            Dealer(run, crew).fold()

    def explain(self, run: Run) -> Explanation:
        return Explanation("executor", f"asked for; your {type(self._executor).__name__}")
