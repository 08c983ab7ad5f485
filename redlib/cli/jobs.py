"""The arguments that name a job, and loading it from its file."""

from __future__ import annotations

import os
import runpy
import sys
import traceback
from argparse import ArgumentParser, Namespace
from typing import Any

from redlib.cli.messages import CommandError, positive
from redlib.job import Job


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("job", metavar="FILE.py[:NAME]", help="a file that defines a Job")
    parser.add_argument(
        "--engine",
        default="auto",
        metavar="E",
        help="auto (the default), serial, threads, processes, jvm, hadoop or spark",
    )
    parser.add_argument("--workers", type=positive, metavar="N", help="default: one for each core")


def load_job(arguments: Namespace) -> Job[Any, Any]:
    """The job called NAME; with no name, the file's only job, or the one called `job`."""
    path, _, name = arguments.job.rpartition(":")
    if not path or not name.isidentifier() or os.path.exists(arguments.job):
        path, name = arguments.job, ""
    jobs = {key: value for key, value in _run_file(path).items() if isinstance(value, Job)}
    if not name and len(set(map(id, jobs.values()))) == 1:
        return next(iter(jobs.values()))
    if (name or "job") in jobs:
        return jobs[name or "job"]
    if not jobs:
        raise CommandError(f"{path} defines no job; add one, as in job = Job(mapper, reduction)")
    problem = f"no job called {name!r}" if name else "several jobs"
    raise CommandError(f"{path} has {problem}; use {' or '.join(f'{path}:{key}' for key in jobs)}")


def _run_file(path: str) -> dict[str, Any]:
    if not os.path.isfile(path):
        raise CommandError(f"{path}: no such file")
    location = os.path.abspath(path)
    sys.path.insert(0, os.path.dirname(location))
    try:
        # Under a name that cannot be imported, its functions travel to workers by value.
        return runpy.run_path(location, run_name="__redlib_job__")
    except SyntaxError as error:
        where = f"{error.filename if error.filename != location else path}, line {error.lineno}"
        raise CommandError(f"{where}: SyntaxError: {error.msg}") from error
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == location]
        where = path + "".join(lines[-1:])
        raise CommandError(f"{where}: {type(error).__name__}: {error}") from error
