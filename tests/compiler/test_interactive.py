"""Mappers that were never in a file."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import redlib

SCRIPT = """\
import functools, redlib, redlib.compiler
def double(n):
    return n * 3

@functools.lru_cache
def double(n):
    return (n
        * 2
    )

add = lambda n: double(n) + 1
print("compiled:", bool(redlib.compiler.compile_mapper(add, redlib.Sum(), [1]).source))
"""


def python(*arguments, folder, **options):
    settings = {"PYTHONPATH": str(Path(redlib.__file__).parent.parent), "HOME": str(folder)}
    settings["PYTHON_BASIC_REPL"] = "1"
    command = [sys.executable, *arguments]
    done = subprocess.run(
        command, env=os.environ | settings, capture_output=True, text=True, timeout=120, **options
    )
    return done.stdout + done.stderr


def test_a_command(tmp_path):
    assert python("-c", SCRIPT, "-c", "more", folder=tmp_path) == "compiled: True\n"


def test_a_script_on_standard_input(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    with (tmp_path / "script.py").open() as file:
        assert python("-", folder=tmp_path, stdin=file) == "compiled: True\n"


def test_a_piped_script_is_told_what_to_do(tmp_path):
    assert "define it in a file" in python("-", folder=tmp_path, input=SCRIPT)


def test_the_prompt(tmp_path):
    pytest.importorskip("readline")
    terminal = "import pty, sys; pty.spawn([sys.executable, '-q'])"
    assert "compiled: True" in python("-c", terminal, folder=tmp_path, input=SCRIPT + "exit()\n")
