"""What a mapper may give, on_error, progress, and the checks on arguments."""

import pickle

import pytest

from redlib import (
    Combine,
    Count,
    IntegerSum,
    Job,
    JobError,
    ListJoin,
    MapUnion,
    Maximum,
    SetUnion,
)
from redlib.engines import progress


def test_a_mapper_gives_one_value_or_an_iterator_of_them():
    assert Job(len, IntegerSum()).run(["ab", "c"]) == 3
    assert Job(lambda text: map(int, text), IntegerSum()).run(["12", "", "4"]) == 7
    assert Job(lambda n: iter([n, n]) if n else 10, IntegerSum()).run([0, 1]) == 12
    assert Job(str.split, ListJoin()).run(["a b", "c"]) == ["a", "b", "c"]


def test_a_returned_list_is_refused_with_a_hint():
    with pytest.raises(JobError, match=r"index 0.*returned a list.*yield from"):
        Job(str.split, Count()).run(["a b"])


@pytest.mark.parametrize("keep_going", [False, True])
def test_stop_iteration_in_a_mapper_does_not_end_the_input(keep_going):
    errors = []
    job = Job(lambda items: next(iter(items)), IntegerSum())
    if keep_going:
        assert job.run([[1], [], [2]], on_error=errors.append) == 3
    else:
        with pytest.raises(JobError) as raised:
            job.run([[1], [], [2]])
        errors.append(raised.value)
    assert [(error.number, type(error.__cause__)) for error in errors] == [(1, StopIteration)]


@pytest.mark.parametrize("on_error", [None, print])
def test_a_value_that_is_changed_and_yielded_again(on_error):
    def reusing(word):
        letters = set()
        for letter in word:
            letters.clear()
            letters.add(letter)
            yield len(word), letters

    assert Job(reusing, MapUnion(SetUnion())).run(["ab"], on_error=on_error) == {2: {"a", "b"}}


def test_on_error_keeps_order_and_runs_each_record_once():
    ran, errors = [], []

    def values(number):
        ran.append(number)
        yield [number]
        yield None if number % 7 == 3 else [-number]

    good = [number for number in range(500) if number % 7 != 3]
    result = Job(values, ListJoin()).run(range(500), engine="serial", on_error=errors.append)
    assert result == [signed for number in good for signed in (number, -number)]
    assert [error.number for error in errors] == [*range(3, 500, 7)]
    assert ran == [*range(500)]


def test_on_error_may_stop_the_job():
    def give_up(error):
        raise KeyError(error.number)

    with pytest.raises(KeyError, match="1"):
        Job(int, IntegerSum()).run(["1", "x", "y"], on_error=give_up)


def test_a_failing_reduction_is_a_job_error():
    with pytest.raises(JobError, match="ZeroDivisionError"):
        Job(int, Combine(lambda first, second: first // second)).run(["1", "0"])


@pytest.mark.parametrize("engine", ["serial", "threads"])
def test_values_that_cannot_be_reduced_together(engine):
    with pytest.raises(JobError) as raised:
        Job(lambda value: value, Maximum()).run([1, "a"], engine=engine, split_size=1)
    assert isinstance(raised.value.__cause__, TypeError)


def test_on_error_skips_a_value_that_clashes_with_earlier_ones():
    errors = []
    assert Job(lambda value: value, Maximum()).run([1, 2, "a", 3], on_error=errors.append) == 3
    assert [error.number for error in errors] == [2]


def test_an_error_in_the_source_itself_is_not_blamed_on_a_record():
    def records():
        yield 1
        raise ConnectionError("lost")

    with pytest.raises(ConnectionError):
        Job(abs, Count()).run(records(), on_error=print)


def test_errors_and_explanations_can_be_pickled():
    job = Job(int, IntegerSum())
    with pytest.raises(JobError) as raised:
        job.run(["x"])
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.path, error.number) == (None, 0)
    explanation = pickle.loads(pickle.dumps(job.explain([], engine="serial")))
    assert (explanation.engine, explanation.compiled) == ("serial", False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"engine": "fast"}, "choose from auto, serial"),
        ({"engine": 3}, "an Executor"),
        ({"workers": 0}, "workers must be"),
        ({"workers": 1.5}, "workers must be"),
        ({"split_size": -1}, "split_size must be"),
        ({"on_error": "skip"}, "on_error must be"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Job(abs, Count()).run([1], **options)


def test_bad_mappers():
    async def fetch(record):
        return record

    with pytest.raises(TypeError, match="async"):
        Job(fetch, Count())
    with pytest.raises(TypeError, match="function of one record"):
        Job(Count(), abs)


@pytest.mark.parametrize("engine", ["serial", "auto", "threads", "processes"])
def test_the_bar_reaches_the_end_on_standard_error(engine, capsys):
    Job(abs, Count()).run(range(900), engine=engine, progress=True)
    output, errors = capsys.readouterr()
    assert output == ""
    assert "900/900" in errors


@pytest.mark.parametrize(
    ("terminal", "long", "option", "shown"),
    [
        (True, True, None, True),
        (True, False, None, False),
        (False, True, None, False),
        (True, True, False, False),
    ],
)
def test_by_default_only_a_long_run_on_a_terminal_has_a_bar(
    terminal, long, option, shown, capsys, monkeypatch
):
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    monkeypatch.setattr(progress, "LONG_RUN_SECONDS", 0 if long else 1000)
    Job(abs, Count()).run(range(10), progress=option)
    assert ("records" in capsys.readouterr().err) == shown
