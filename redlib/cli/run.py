"""Run a job over files and print its result."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from typing import Any

from redlib.cli import inputs, jobs, output
from redlib.cli.destination import check_destination, printing_aside
from redlib.cli.garbage import collecting_rarely
from redlib.cli.messages import describe, warn
from redlib.cli.tables import Shape
from redlib.job import JobError


def add_arguments(parser: ArgumentParser) -> None:
    jobs.add_arguments(parser)
    inputs.add_arguments(parser)
    parser.add_argument(
        "--keep-going", action="store_true", help="report a failing record and leave it out"
    )
    output.add_arguments(parser)


def execute(arguments: Namespace) -> None:
    def report(error: JobError) -> None:
        warn(f"left out {describe(error, arguments)}")

    check_destination(arguments.output)
    is_program = jobs.is_program(arguments)
    with printing_aside(), collecting_rarely() if is_program else nullcontext():
        job: Any = jobs.load_job(arguments)
        result = job.run(
            inputs.open_source(arguments),
            engine=arguments.engine,
            workers=arguments.workers,
            on_error=report if arguments.keep_going else None,
        )
    with collecting_rarely():
        if is_program:
            from redlib.cli import programs

            programs.write_result(result, job, arguments)
        else:
            output.write_result(result, Shape.of(job.reduction, result), arguments)
