"""The examples that use the library without a job."""

import runpy
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from http.server import ThreadingHTTPServer

from examples import inverted_index, latency_server, merge_graphs


def test_inverted_index(tmp_path):
    one, two = tmp_path / "one", tmp_path / "two"
    one.write_text("Owl, owl and fox.", encoding="utf-8")
    two.write_text("Fox café", encoding="utf-8")
    index = inverted_index.build([one, two])
    assert index == {"owl": {one}, "and": {one}, "fox": {one, two}, "café": {two}}


def test_merge_graphs(capsys):
    runpy.run_path(merge_graphs.__file__, run_name="__main__")
    assert capsys.readouterr().out.splitlines() == [
        "Ayr to Bath: 395 min",
        "Ayr to Cork: 690 min",
        "Bath to Cork: 600 min",
        "Bath to Derby: 150 min",
    ]


def test_latency_server_reports_each_request_once(capsys):
    reports, stop = [], threading.Event()

    def fetch(path):
        connection = HTTPConnection(*server.server_address, timeout=30)
        connection.request("GET", path)
        status = connection.getresponse().status
        connection.close()
        return status

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), latency_server.Handler) as server,
        ThreadPoolExecutor(4) as pool,
    ):
        serving = pool.submit(latency_server.serve, server, stop, 0.01, reports.append)
        try:
            statuses = list(pool.map(fetch, ["/fast", "/fast", "/slow", "/other"] * 10))
        finally:
            stop.set()
        serving.result()
    assert statuses == [204, 204, 204, 404] * 10
    assert sum(report["/fast"]["count"] for report in reports if "/fast" in report) == 20
    slow = [report["/slow"] for report in reports if "/slow" in report]
    assert sum(figures["count"] for figures in slow) == 10
    assert all(19 < figures["mean"] <= figures["p99"][0] for figures in slow)
    latency_server.show({"/a": {"count": 2, "mean": 1.5, "p99": [2.0]}})
    assert capsys.readouterr().out == "/a: 2 requests, mean 1.5 ms, p99 2.0 ms\n"
