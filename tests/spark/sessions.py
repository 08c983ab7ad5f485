"""Spark sessions for tests, bound to loopback. A process can have only one at a time."""

import os
from contextlib import contextmanager
from unittest import mock

from pyspark import SparkContext
from pyspark.sql import SparkSession

from tests.cluster import sockets
from tests.cluster.sockets import LOOPBACK


def stop_spark():
    """Stop the session and its JVM, whose environment would otherwise be the next one's."""
    if (session := SparkSession.getActiveSession()) is not None:
        session.stop()
    if SparkContext._active_spark_context is not None:
        SparkContext._active_spark_context.stop()
    if (gateway := SparkContext._gateway) is not None:
        gateway.shutdown()
        gateway.proc.stdin.close()
        gateway.proc.wait(60)
        SparkContext._gateway = SparkContext._jvm = None


@contextmanager
def users_session(master, settings, **environment):
    """A session that knows nothing of RedLib."""
    stop_spark()
    settings = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false"} | settings
    with mock.patch.dict(os.environ, SPARK_LOCAL_IP=LOOPBACK, **environment):
        session = SparkSession.builder.master(master).config(map=settings).getOrCreate()
    try:
        yield session
    finally:
        stop_spark()


def listening_addresses():
    return sockets.listening_addresses(SparkContext._gateway.proc.pid)
