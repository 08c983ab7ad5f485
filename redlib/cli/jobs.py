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


def add_job(parser: ArgumentParser) -> None:
    parser.add_argument(
        "job", metavar="JOB", help="FILE.py[:NAME], which defines a Job, or a program, FILE.mr"
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        dest="assignments",
        metavar="NAME=VALUE",
        help="give a global of a .mr program a value; NAME=@FILE reads it from a file",
    )


def add_arguments(parser: ArgumentParser) -> None:
    add_job(parser)
    parser.add_argument(
        "--engine",
        default="auto",
        metavar="E",
        help="auto (the default), serial, threads, processes, jvm, hadoop or spark",
    )
    parser.add_argument("--workers", type=positive, metavar="N", help="default: one for each core")


def is_program(arguments: Namespace) -> bool:
    return bool(arguments.job.lower().endswith(".mr"))


def job_path(arguments: Namespace) -> tuple[str, str]:
    """The file, and the name after its colon if there is one."""
    path, _, name = arguments.job.rpartition(":")
    if not path or not name.isidentifier() or os.path.exists(arguments.job):
        return arguments.job, ""
    return path, name


def load_job(arguments: Namespace) -> Job[Any, Any]:
    """The job called NAME; with no name, the file's only job, or the one called `job`."""
    if is_program(arguments):
        from redlib.cli.programs import load_program

        return load_program(arguments.job, arguments.assignments)
    if arguments.assignments:
        raise CommandError("--set is for the globals of a .mr program")
    path, name = job_path(arguments)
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
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == location]
        where = path + "".join(lines[-1:])
        raise CommandError(f"{where}: {type(error).__name__}: {error}") from error
