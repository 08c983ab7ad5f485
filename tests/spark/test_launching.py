"""Programs that come by their Spark in other ways."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pyspark
import pytest

import redlib
from tests.engines.scripts import run_script
from tests.spark.sessions import LOOPBACK, listening_addresses, users_session

pytestmark = pytest.mark.slow


def test_spark_connect_gets_a_clear_message(tmp_path):
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    server = {
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": LOOPBACK,
        "spark.connect.grpc.binding.port": port,
    }
    script = f"""
        import warnings
        warnings.simplefilter("ignore")
        import redlib
        from pyspark.sql import SparkSession

        session = SparkSession.builder.remote("sc://{LOOPBACK}:{port}").getOrCreate()
        frame, job = session.range(3), redlib.Job(len, redlib.Count())
        assert frame.count() == 3
        for attempt in (
            lambda: redlib.Spark(session),
            lambda: job.run(["a"], engine="spark"),
            lambda: job.explain(["a"], engine="spark"),
            lambda: job.run(frame),
            lambda: redlib.spark.reduce(frame, redlib.Count()),
            lambda: redlib.spark.reduce_by_key(frame, redlib.Count()),
        ):
            try:
                attempt()
            except redlib.EngineError as error:
                print(str(error).partition(" has")[0])
    """
    with users_session("local[1]", server):
        assert listening_addresses() == {LOOPBACK}
        assert run_script(script, tmp_path).splitlines() == ["Spark Connect"] * 6


def test_spark_submit_chooses_the_cluster(tmp_path):
    (tmp_path / "job.py").write_text(
        "import pyspark, redlib\n"
        "print(redlib.Job(lambda n: n * n, redlib.Sum()).run(range(4), engine='spark'))\n"
        "print(pyspark.SparkContext.getOrCreate().master)\n"
    )
    submit = Path(pyspark.__file__).with_name("bin") / "spark-submit"
    command = [submit, "--master", "local[3]", "--conf", "spark.ui.enabled=false", "job.py"]
    environment = os.environ | {
        "SPARK_HOME": str(submit.parents[1]),
        "SPARK_LOCAL_IP": LOOPBACK,
        "PYSPARK_PYTHON": sys.executable,
        "PYTHONPATH": str(Path(redlib.__file__).parents[1]),
    }
    output = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert output.split() == ["14", "local[3]"]
