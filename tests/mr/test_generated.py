"""The programs that mapred-gen writes must print what `redlib run` prints."""

import gzip
from functools import partial

import pytest

from redlib import cli
from redlib.cli import mapred_gen
from tests.mr.cases import ALL, DICE, EXAMPLES, FIVE, Case
from tests.mr.targets import build_cpp, build_java, finished, hadoop_rows, needs_phoenix

HADOOP, PHOENIX = "-hadoop", pytest.param("-phoenixpp", marks=needs_phoenix)
SLOW_HADOOP = pytest.param("-hadoop", marks=pytest.mark.slow)
LENGTHS = "@MapReduce<Lengths, long, text, int, long>@Map(k, v) emit(length(v), 1) @SumReducer"


def generated(program, target, folder):
    """A function of the arguments that gives the status, the sorted rows and the messages."""
    out = folder / "generated"
    assert mapred_gen.main([str(program), target, "-o", str(out)]) == 0
    if target == "-phoenixpp":
        command = build_cpp(*out.glob("*.cpp"), out / "program", "-O1")
        return partial(run_phoenix, command)
    command = build_java(out.glob("*.java"), out, "-Xlint:all,-path,-classfile", "-Werror")
    [main] = [path.stem for path in out.glob("*.java") if "void main(" in path.read_text()]
    small_splits = "-Dmapreduce.input.fileinputformat.split.maxsize=100000"
    return partial(run_hadoop, [*command, "-XX:TieredStopAtLevel=1", main, small_splits], out)


def run_phoenix(command, *arguments):
    outcome = finished([*command, *arguments])
    return outcome.returncode, sorted(outcome.stdout.splitlines()), outcome.stderr


def run_hadoop(command, folder, *arguments):
    output = folder / f"result{len(list(folder.glob('result*')))}"
    outcome = finished([*command, *arguments, output])
    return outcome.returncode, sorted(hadoop_rows(output).splitlines()), outcome.stderr


def reference(capsys, *arguments):
    capsys.readouterr()
    assert cli.main(["run", "--engine", "serial", *map(str, arguments)]) == 0
    return sorted(capsys.readouterr().out.splitlines())


def check(case, target, folder, capsys):
    program, data = case.write(folder)
    settings = [word for each in case.settings for word in ("--set", each)]
    status, rows, messages = generated(program, target, folder)(*settings, data)
    assert status == 0, messages
    assert rows == reference(capsys, program, *settings, data)
    assert [line for line in messages.splitlines() if " = " in line] == [*case.flags]


@pytest.mark.parametrize("target", [HADOOP, PHOENIX])
@pytest.mark.parametrize("name", FIVE)
def test_examples(name, target, tmp_path, capsys):
    check(FIVE[name], target, tmp_path, capsys)


@pytest.mark.parametrize("target", [SLOW_HADOOP, PHOENIX])
@pytest.mark.parametrize("name", [name for name in ALL if name not in FIVE])
def test_the_rest_of_the_language(name, target, tmp_path, capsys):
    check(ALL[name], target, tmp_path, capsys)


@pytest.mark.parametrize("target", [SLOW_HADOOP, PHOENIX])
@pytest.mark.parametrize("text", [DICE, LENGTHS], ids=["positions", "lines"])
def test_files_as_people_save_them(text, target, tmp_path, capsys):
    # One of Hadoop's splits starts at a line, and the next between a CR and its LF.
    lines = [*["x" * 49] * 2000, "", *["x" * 48 + "\r"] * 3000]
    program, data = Case(text, lines, []).write(tmp_path)
    (folder := tmp_path / "more").mkdir()
    clutter = dict.fromkeys(["_SUCCESS", "Thumbs.db", "desktop.ini", "~$b", ".x"], "x")
    for name, content in {"b": "\ufeffa\r\nb\rc\n\nd", "a": "", "_c": "data", **clutter}.items():
        (folder / name).write_bytes(content.encode())
    inputs = folder, data, data
    status, rows, _ = generated(program, target, tmp_path)(*inputs)
    assert (status, rows) == (0, reference(capsys, program, *inputs))


@pytest.mark.parametrize("target", [SLOW_HADOOP, PHOENIX])
def test_failures_are_clear_and_leave_no_result(target, tmp_path):
    run = generated(EXAMPLES / "kmeans.mr", target, tmp_path)
    (data := tmp_path / "data").mkdir()
    (data / "\x1bin.txt").write_text("1 2 0\n1 x 0\n")
    (centres := tmp_path / "centres.txt").write_text("\ufeff0 0\r\n1 1\r\n", encoding="utf-8")
    place = "in.txt, line 2: " if target == "-phoenixpp" else "in.txt, at byte 6: the line '1 x 0'"
    for arguments, message in [
        (["--set", f"centres=@{centres}", data], place),
        ([data], "'centres' has no value"),
        (["--set", "centres=1 y", data], "'centres' cannot be set"),
        (["--set", "centres=1", tmp_path / "absent"], "absent"),
    ]:
        status, rows, messages = run(*arguments)
        assert (status, rows) == (1, [])
        assert message in messages
        assert "\x1b" not in messages


PYTHON_JOB = """
from redlib import *

OFFSETS = {"a": 100}

def readings(line):
    name, kind, value = line.split(";")
    yield name, kind, float(value) + OFFSETS.get(name, 0)

job = Job(readings, MapUnion(MapUnion(Together(n=Count(), mean=Average(), top=Largest(2)))))
other = Job(len, Sum())
"""


@pytest.mark.parametrize("name", ["job", pytest.param("other", marks=pytest.mark.slow)])
def test_a_python_job(name, tmp_path, capsys):
    (tmp_path / "weather.py").write_text(PYTHON_JOB)
    (data := tmp_path / "in.gz").write_bytes(gzip.compress(b"a;x;1\na;x;2.5\na;y;1e-7\nb\t;x;0\n"))
    job = f"{tmp_path / 'weather.py'}:{name}"
    status, rows, _ = generated(job, "-hadoop", tmp_path)(data)
    assert (status, rows) == (0, reference(capsys, job, data))
