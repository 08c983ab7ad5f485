"""Builds and runs generated programs, for tests and benchmarks."""

import os
import subprocess
from pathlib import Path

import pytest

from redlib.engines.hadoop import jars
from redlib.jvm.runtime import java_home

PHOENIX_HOME = os.environ.get("PHOENIX_HOME")
needs_phoenix = pytest.mark.skipif(not PHOENIX_HOME, reason="PHOENIX_HOME is not set")


def finished(command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)


def built(command):
    outcome = finished(command)
    assert (outcome.returncode, outcome.stderr) == (0, "")


def build_cpp(source, program, *flags):
    """The command that runs the program."""
    home = Path(PHOENIX_HOME)
    compiler = [os.environ.get("CXX", "g++"), "-std=c++17", *flags, "-D_LINUX_"]
    library = ["-L", home / "lib", "-lphoenix", "-pthread"]
    built([*compiler, "-isystem", home / "include", source, *library, "-o", program])
    return [program]


def build_java(sources, folder, *flags):
    """The command that runs a class, less its name. The jars in `folder` are on its path."""
    path = os.pathsep.join(map(str, [*jars.fetch(jars.client()), *folder.glob("*.jar"), folder]))
    tools = java_home() / "bin"
    built([tools / "javac", "--release", "11", *flags, "-cp", path, "-d", folder, *sources])
    return [tools / "java", "-XX:+UseSerialGC", f"-Dhadoop.tmp.dir={folder}", "-cp", path]


def hadoop_rows(folder):
    return "".join(part.read_text(encoding="utf-8") for part in sorted(folder.glob("part-*")))
