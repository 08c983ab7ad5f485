import os
import signal

import pytest
from hypothesis import HealthCheck, settings

import hatch_build

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_configure():
    hatch_build.build_jar()
    # A shell's background job starts with Ctrl-C ignored, and several tests send it.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _private_class_cache(tmp_path_factory):
    """Keeps the tests' classes out of the user's cache, and earlier runs out of the tests."""
    os.environ["REDLIB_CACHE"] = str(tmp_path_factory.mktemp("cache"))
