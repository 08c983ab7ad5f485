from tests.cluster.suite import ClusterSuite, OnThisMachine
from tests.jvm.test_bridge import user_classes  # noqa: F401


class TestHadoopLocalRunner(ClusterSuite, OnThisMachine):
    engine = "hadoop"
