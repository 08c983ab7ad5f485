"""Write a job as a complete program for Hadoop, for Phoenix++, or (by default) for both."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from redlib import cli
from redlib.cli import jobs
from redlib.cli.destination import destination, printing_aside
from redlib.cli.messages import CommandError, printable
from redlib.cli.tables import Shape
from redlib.compiler.java.names import camel_case
from redlib.compiler.python.builder import TooLargeError
from redlib.generate import hadoop, phoenix
from redlib.generate.names import class_name
from redlib.generate.stages import MARK, Stages
from redlib.program.job import ProgramJob


def main(argv: Sequence[str] | None = None) -> int:
    return cli.main(argv, (sys.modules[__name__], "mapred-gen"))


def add_arguments(parser: ArgumentParser) -> None:
    jobs.add_job(parser)
    parser.add_argument("-hadoop", "--hadoop", action="store_true", help="write the Java")
    parser.add_argument("-phoenixpp", "--phoenixpp", action="store_true", help="write the C++")
    parser.add_argument(
        "-o", "--output", default=".", metavar="DIR", help="default: the current folder"
    )


def execute(arguments: Namespace) -> None:
    with printing_aside():
        files = _files(arguments)
    paths = {Path(arguments.output, name): data for name, data in files.items()}
    for path in paths:
        if path.suffix != ".jar" and path.exists() and MARK.encode() not in path.read_bytes():
            raise CommandError(f"{path} is not generated code; move it, or choose a folder with -o")
    os.makedirs(arguments.output, exist_ok=True)
    for path, data in paths.items():
        with destination(str(path)) as file:
            file.buffer.write(data)
        print(printable(str(path)))


def _files(arguments: Namespace) -> dict[str, bytes]:
    job = jobs.load_job(arguments)
    if not isinstance(job, ProgramJob):
        if arguments.phoenixpp:
            raise CommandError("only a .mr program can be written for Phoenix++; use -hadoop")
        shape = Shape.of(job.reduction)
        stem = camel_case(Path(jobs.job_path(arguments)[0]).stem)
        name = class_name(stem[:1].upper() + stem[1:])
        return hadoop.job_files(job, name, shape.depth, bool(shape.parts))
    name = class_name(job.translation.declared.name)
    files: dict[str, bytes] = {}
    try:
        stages = Stages(job)
        if arguments.hadoop or not arguments.phoenixpp:
            files |= hadoop.program_files(stages, name)
        if arguments.phoenixpp or not arguments.hadoop:
            files |= phoenix.program_files(stages, name)
    except (TooLargeError, RecursionError):
        raise CommandError(f"{arguments.job} is too large, with its methods inlined") from None
    return files
