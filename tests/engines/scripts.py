"""Runs a test's script in a process of its own."""

import os
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager
from pathlib import Path

import redlib


@contextmanager
def start_script(text, folder):
    path = folder / "script.py"
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    environment = os.environ | {"PYTHONPATH": str(Path(redlib.__file__).parent.parent)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, path], cwd=folder, env=environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def run_script(text, folder):
    """What the script prints. It must succeed, with nothing on standard error."""
    with start_script(text, folder) as process:
        output, errors = process.communicate(timeout=240)
    assert (process.returncode, errors) == (0, "")
    return output


def wait_until_gone(pid):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        status = Path(f"/proc/{pid}/stat")
        try:
            os.kill(pid, 0)
            if status.exists() and ") Z " in status.read_text():
                return
        except (ProcessLookupError, FileNotFoundError):  # It may go between any two of these.
            return
        time.sleep(0.02)
    raise AssertionError(f"process {pid} is still running")
