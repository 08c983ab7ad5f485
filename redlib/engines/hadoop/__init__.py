"""Jobs on Apache Hadoop MapReduce, and files on HDFS. Java's half is `redlib.hadoop.engine`."""

from redlib.engines.hadoop.engine import Hadoop

__all__ = ["Hadoop"]
