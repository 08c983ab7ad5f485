"""Jobs on Apache Spark. Java's half is `redlib.spark`. PySpark is imported only once it is used."""

from redlib.engines.spark.engine import Spark

__all__ = ["Spark"]
