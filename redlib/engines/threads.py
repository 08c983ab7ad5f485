"""A thread pool: for mappers that wait or release the GIL, and for free-threaded Python."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor

from redlib.engines.base import Explanation, PythonEngine, Run
from redlib.engines.pool.crews import fold_on_threads


class Threads(PythonEngine):
    def fold(self, run: Run) -> None:
        pool = ThreadPoolExecutor(run.workers, thread_name_prefix="redlib")
        try:
            fold_on_threads(run, pool)
        except BaseException:
            pool.shutdown(wait=False)
            raise
        pool.shutdown()

    def explain(self, run: Run) -> Explanation:
        return Explanation("threads", f"asked for; {run.workers} threads in this process")
