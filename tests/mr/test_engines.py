import pickle

import pytest

import redlib
from redlib import JobError, Lines, ProgramError
from tests.mr.cases import ALL, DICE, EXAMPLES, FIVE, MORE


def loaded(case, folder):
    program, data = case.write(folder)
    return redlib.load(program, **dict(each.split("=") for each in case.settings)), Lines(data)


def check(case, folder, engine):
    job, source = loaded(case, folder)
    result = job.run(source, engine=engine, split_size=40_000)
    assert sorted(result.pairs, key=lambda p: p[0]) == sorted(case.pairs, key=lambda p: p[0])
    assert [f"{name} = {str(on).lower()}" for name, on in result.flags.items()] == [*case.flags]


@pytest.mark.parametrize("engine", ["serial", "threads", "processes", "jvm"])
@pytest.mark.parametrize("name", ALL)
def test_result(name, engine, tmp_path):
    check(ALL[name], tmp_path, engine)


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["hadoop", "spark"])
@pytest.mark.parametrize("name", ["word_count", "kmeans", "in_order"])
def test_result_on_a_cluster(name, engine, tmp_path):
    check(ALL[name], tmp_path, engine)


def test_a_result_is_a_dict_of_named_tuples(tmp_path):
    job, source = loaded(FIVE["kmeans"], tmp_path)
    result = job.run(source)
    assert result == dict(FIVE["kmeans"].pairs)
    assert sum(members.size for members in result.values()) == len(FIVE["kmeans"].lines)
    assert pickle.loads(pickle.dumps(result))[0].sum == result[0].sum


def test_values_are_lists_if_a_key_can_repeat(tmp_path):
    job, source = loaded(MORE["in_order"], tmp_path)
    assert job.run(["ab ac", "b"]) == {"a": ["ab0ac0"], "b": ["b1"], "count": ["2", "1"]}
    job, source = loaded(MORE["arithmetic"], tmp_path)
    assert job.run(source)[7, 2][0].quotient == 3


@pytest.mark.parametrize("engine", ["serial", "processes", "jvm"])
def test_globals_are_read_afresh_at_each_run(engine):
    job = redlib.load(EXAMPLES / "kmeans.mr", centres=[[0], [10]])
    first = job.run(["4 0"], engine=engine)
    job.globals["centres"] = [[0], [5]]
    second = job.run(["4 0"], engine=engine)
    assert (first, first.flags) == ({0: ([4.0], 1)}, {"moved": False})
    assert (second, second.flags) == ({1: ([4.0], 1)}, {"moved": True})


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({}, "'centres' has no value"),
        ({"centers": []}, "no global 'centers'; did you mean 'centres'"),
        ({"centres": [1]}, "1 is not of type vector<double>"),
        ({"centres": "1 x"}, "'x' is not of type double"),
    ],
)
def test_bad_globals(values, message):
    with pytest.raises(ProgramError, match=message):
        redlib.load(EXAMPLES / "kmeans.mr", **values).run([])


def test_rand_depends_only_on_the_position(tmp_path):
    (tmp_path / "dice.mr").write_text(DICE)
    job, lines = redlib.load(tmp_path / "dice.mr"), [""] * 6000
    result = job.run(lines, engine="serial")
    assert all(900 < result[face] < 1100 for face in range(6))
    assert job.run(lines, engine="jvm", split_size=7) == result
    assert job.run(iter(lines), engine="threads", split_size=100) == result


def test_records_need_not_be_text():
    job = redlib.load(EXAMPLES / "kmeans.mr", centres=[[0, 0]])
    assert job.run([((1, 2.5), 0), ([3, 4], 0)]) == {0: ([4.0, 6.5], 2)}
    assert job.run([{"cluster": 0, "id": 7, "at": [1, 2]}]) == {0: ([1.0, 2.0], 1)}


@pytest.mark.parametrize("engine", ["serial", "jvm"])
@pytest.mark.parametrize(
    ("line", "message"), [("1 2", "takes 3 fields, and this line has 2"), ("1 2 x", "'x'")]
)
def test_a_bad_line_is_named(line, message, engine, tmp_path):
    (tmp_path / "in.txt").write_text(f"1 2 3\n{line}\n")
    with pytest.raises(JobError, match=rf"in\.txt, line 2: .*{message}"):
        redlib.load(EXAMPLES / "histogram.mr").run(Lines(tmp_path / "in.txt"), engine=engine)


@pytest.mark.parametrize("engine", ["serial", "processes", "jvm"])
def test_a_failure_names_the_line_of_the_program(engine):
    job, errors = redlib.load(EXAMPLES / "kmeans.mr", centres=[[0]]), []
    with pytest.raises(JobError, match=r"index 0: IndexError.* \(at .*kmeans\.mr, line 14\)$"):
        job.run(["1 2 0"], engine=engine)
    assert job.run(["1 2 0"], engine=engine, on_error=errors.append) == {}
    assert str(errors[0]).endswith("kmeans.mr, line 14)")


def test_a_failing_reducer_names_its_key_and_its_line(tmp_path):
    text = MORE["in_order"].program.replace("length(words)", "words[1]")
    (tmp_path / "p.mr").write_text(text)
    with pytest.raises(JobError, match=r"for the key 'b': IndexError.*p\.mr, line 17\)$"):
        redlib.load(tmp_path / "p.mr").run(["a a b"])


def test_a_reducer_that_draws_numbers_gets_the_same_ones_everywhere(tmp_path):
    text = DICE.replace("@SumReducer", "@Reduce(k, values) emit(k, rand())")
    (tmp_path / "p.mr").write_text(text)
    job, lines = redlib.load(tmp_path / "p.mr"), [""] * 50
    assert job.run(lines, engine="serial") == job.run(lines, engine="jvm")


def test_write(tmp_path):
    job, source = loaded(FIVE["kmeans"], tmp_path)
    job.write(source, tmp_path / "out")
    assert dict(redlib.read_result(tmp_path / "out")) == dict(FIVE["kmeans"].pairs)
