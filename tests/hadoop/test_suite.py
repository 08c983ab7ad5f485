from tests.engines.suite import EngineSuite


class TestHadoopLocalRunner(EngineSuite):
    engine = "hadoop"
