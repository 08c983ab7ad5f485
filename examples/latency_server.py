"""A threaded server that prints each endpoint's latency every few seconds.

Run `python latency_server.py`, then fetch /fast and /slow from the address that it prints.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from redlib import Count, FloatAverage, MapUnion, Quantiles, Reducible, Together

SECONDS_OF_WORK = {"/fast": 0.0, "/slow": 0.02}

latency = Reducible(MapUnion(Together(count=Count(), mean=FloatAverage(), p99=Quantiles(0.99))))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path not in SECONDS_OF_WORK:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        start = time.perf_counter()
        time.sleep(SECONDS_OF_WORK[self.path])
        latency.add(self.path, (time.perf_counter() - start) * 1000)
        self.send_response(HTTPStatus.NO_CONTENT)
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """The report stands in for a line on each request."""


def show(report: dict[str, dict[str, Any]]) -> None:
    for path, figures in sorted(report.items()):
        count, mean, (p99,) = figures["count"], figures["mean"], figures["p99"]
        print(f"{path}: {count} requests, mean {mean:.1f} ms, p99 {p99:.1f} ms", flush=True)


def serve(
    server: ThreadingHTTPServer,
    stop: threading.Event,
    seconds: float = 5.0,
    report: Callable[[dict[str, dict[str, Any]]], None] = show,
) -> None:
    """Serve until `stop` is set. Each request is in exactly one report."""
    threading.Thread(target=server.serve_forever, args=[0.05]).start()
    try:
        while not stop.wait(seconds):
            report(latency.drain())
    finally:
        server.shutdown()
        report(latency.drain())


if __name__ == "__main__":
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, suppress(KeyboardInterrupt):
        print(f"serving on http://127.0.0.1:{server.server_port}", flush=True)
        serve(server, threading.Event())
