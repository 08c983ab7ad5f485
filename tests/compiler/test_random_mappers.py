"""Generated mappers on generated records: no difference from Python, in results or in errors."""

import random

import pytest

from redlib import Job, MapUnion, Sum
from tests.compiler import samples
from tests.compiler.harness import compare, define
from tests.compiler.programs import Writer

SUMS = MapUnion(MapUnion(Sum()))
USUAL = [text for text in samples.TEXTS if len(text) < 20] + samples.NUMERALS * 2
ODD = samples.ODD_TEXTS + samples.ODD_NUMERALS


def records_of(rng, words, count):
    lines = (rng.choice(" ,").join(rng.choices(words, k=rng.randint(1, 4))) for _ in range(count))
    return list(enumerate(lines))


def check(seed):
    """The share of ordinary records that were handed back without need."""
    rng = random.Random(seed)
    source = Writer(rng).mapper()
    print(source)
    mapper = define(source)
    compare(mapper, SUMS, records_of(rng, USUAL + ODD, 150))
    return len(compare(mapper, SUMS, records_of(rng, USUAL, 150))) / 150


@pytest.mark.parametrize("first", range(0, 60, 20))
def test_random_mappers(first):
    shares = [check(seed) for seed in range(first, first + 20)]
    assert sum(shares) / len(shares) < 0.1


@pytest.mark.slow
@pytest.mark.parametrize("first", range(100, 300, 50))
def test_many_random_mappers(first):
    shares = [check(seed) for seed in range(first, first + 50)]
    assert sum(shares) / len(shares) < 0.1


@pytest.mark.parametrize("seed", range(8))
def test_the_jvm_engine_reports_the_serial_engines_results_and_errors(seed):
    rng = random.Random(seed)
    job, records = Job(define(Writer(rng).mapper()), SUMS), records_of(rng, USUAL + ODD, 200)

    def outcome(engine):
        errors = []
        result = job.run(records, engine=engine, on_error=errors.append)
        totals = {(n, key): repr(total) for n in result for key, total in result[n].items()}
        return totals, sorted((str(error), repr(error.__cause__)) for error in errors)

    assert outcome("jvm") == outcome("serial")
