import pytest
from pyspark.sql import SparkSession

from redlib.engines.spark.session import default_context
from tests.spark.sessions import stop_spark


@pytest.fixture(scope="session", autouse=True)
def _no_spark_left():
    yield
    stop_spark()


@pytest.fixture
def spark():
    """RedLib's own local session. `test_cluster` runs the same tests on another."""
    return SparkSession(default_context())
