"""What a user gets from pip, in a clean environment and away from this checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
JOB = """
import sys
from redlib import FloatAverage, Job, Lines, MapUnion

def readings(line):
    station, temperature = line.split(";")
    yield station, float(temperature)

print(Job(readings, MapUnion(FloatAverage())).run(Lines("weather.txt"), engine=sys.argv[1]))
"""


def run(*command, cwd, **environment):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(
        command, cwd=cwd, env=clean | environment, capture_output=True, text=True, check=False
    )


def succeed(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(requirement, folder, **environment):
    """Give the new environment's Python, in a folder that has a job and its data."""
    (folder / "job.py").write_text(JOB)
    (folder / "weather.txt").write_text("Oslo;1\nOslo;2.5\n")
    succeed(sys.executable, "-m", "venv", "venv", cwd=folder)
    python = str(folder / "venv/bin/python")
    succeed(python, "-m", "pip", "install", requirement, cwd=folder, **environment)
    return python


@pytest.fixture
def checkout(tmp_path):
    """A repository with this tree's files, committed or not."""
    listed = succeed("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT)
    copy = tmp_path / "checkout"
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "Copy"]):
        succeed("git", *command, cwd=copy)
    return copy


def test_a_wheel_built_from_the_sdist_runs_on_the_jvm(checkout, tmp_path):
    succeed(sys.executable, "-m", "build", cwd=checkout)
    [wheel] = checkout.glob("dist/*.whl")
    assert {"redlib/jvm/redlib-core.jar", "redlib/py.typed"} < {*zipfile.ZipFile(wheel).namelist()}
    python = install(str(wheel), tmp_path)
    assert succeed(python, "job.py", "jvm", cwd=tmp_path) == "{'Oslo': 1.75}\n"


def test_an_install_from_git_runs_on_the_jvm(checkout, tmp_path):
    python = install(f"git+{checkout.as_uri()}", tmp_path)
    assert succeed(python, "job.py", "jvm", cwd=tmp_path) == "{'Oslo': 1.75}\n"


def test_without_a_jdk_the_build_names_the_switch_and_python_engines_work(checkout, tmp_path):
    no_java = {"PATH": str(tmp_path), "JAVA_HOME": str(tmp_path)}
    refused = run(sys.executable, "-m", "build", "--wheel", "-n", cwd=checkout, **no_java)
    assert refused.returncode != 0
    assert "REDLIB_PYTHON_ONLY=1" in refused.stdout + refused.stderr
    python = install(str(checkout), tmp_path, REDLIB_PYTHON_ONLY="1", **no_java)
    assert succeed(python, "job.py", "processes", cwd=tmp_path) == "{'Oslo': 1.75}\n"
    assert "without its Java half" in run(python, "job.py", "jvm", cwd=tmp_path).stderr
