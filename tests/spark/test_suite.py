from tests.cluster.suite import ClusterSuite, OnThisMachine
from tests.jvm.test_bridge import user_classes  # noqa: F401


class TestLocalSpark(ClusterSuite, OnThisMachine):
    engine = "spark"
