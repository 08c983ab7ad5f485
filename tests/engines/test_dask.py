import subprocess
import sys

import dask
import dask.bag
import pytest
from distributed import Client

from examples import dask_bag
from redlib import Average, Count, EmptyError, ListJoin, MapUnion
from tests.engines.suite import EngineSuite, means, save, weather_lines

LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="module")
def client():
    addresses = {"host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0"}
    with Client(n_workers=2, threads_per_worker=1, set_as_default=False, **addresses) as client:
        yield client


@pytest.fixture(params=["synchronous", "distributed"])
def _scheduler(request):
    chosen = request.getfixturevalue("client") if request.param == "distributed" else request.param
    with dask.config.set(scheduler=chosen):
        yield


class TestDistributed(EngineSuite):
    @pytest.fixture
    def engine(self, client):
        return client.get_executor()


@pytest.mark.usefixtures("_scheduler")
def test_a_bag_reduces_as_one_list_would():
    lines = [*weather_lines(500), "wide;1e16", "wide;1.0", "wide;-1e16"]
    readings = dask.bag.from_sequence(lines, npartitions=20).map(dask_bag.reading)
    assert dask_bag.reduce_bag(readings, dask_bag.MEANS) == means(lines)

    numbers = dask.bag.from_sequence(range(100), npartitions=20)
    in_order = dask_bag.reduce_bag(numbers.map(lambda n: (n % 2, [n])), MapUnion(ListJoin()))
    assert in_order == {0: [*range(0, 100, 2)], 1: [*range(1, 100, 2)]}
    assert dask_bag.reduce_bag(numbers.filter(lambda n: n in (3, 4, 90)), Count()) == 3
    with pytest.raises(EmptyError):
        dask_bag.reduce_bag(numbers.filter(lambda n: n < 0), Average())


def test_a_job_on_a_client(client, tmp_path):
    lines = weather_lines(2000)
    path = str(save(tmp_path / "weather.txt", lines))
    assert dask_bag.run_job(client, [path, path]) == means(lines * 2)


@pytest.mark.slow
def test_the_example_as_a_script(tmp_path):
    path = save(tmp_path / "weather.txt", ["Oslo;1", "Lima;19", "Oslo;2.5"])
    command = [sys.executable, dask_bag.__file__, path]
    assert subprocess.check_output(command, text=True) == "Lima 19.0\nOslo 1.75\n"
