import os

import pytest

from redlib.engines.hadoop import driver


@pytest.fixture(scope="module", autouse=True)
def _no_hadoop_but_ours():
    """Keeps the tests off any cluster that this machine is set up for."""
    path = os.environ["PATH"].split(os.pathsep)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("HADOOP_HOME", raising=False)
        patch.delenv("HADOOP_CONF_DIR", raising=False)
        kept = [folder for folder in path if not os.path.exists(os.path.join(folder, "hadoop"))]
        patch.setenv("PATH", os.pathsep.join(kept))
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_driver_left():
    yield
    driver.close_idle()
