from tests.engines.suite import EngineSuite


class TestSpark(EngineSuite):
    engine = "spark"
