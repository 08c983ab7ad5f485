"""Say which engine would run a job, compiled or not, and why."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from redlib.cli import inputs, jobs
from redlib.cli.destination import destination, printing_aside
from redlib.cli.messages import CommandError, printable


def add_arguments(parser: ArgumentParser) -> None:
    jobs.add_arguments(parser)
    inputs.add_arguments(parser)
    parser.add_argument("--java", action="store_true", help="print the generated Java instead")


def execute(arguments: Namespace) -> None:
    engine = "jvm" if arguments.java else arguments.engine
    with printing_aside():
        job = jobs.load_job(arguments)
        source = inputs.open_source(arguments)
        explanation = job.explain(source, engine=engine, workers=arguments.workers)
    text = explanation.java_source if arguments.java else explanation
    if text is None:
        raise CommandError(f"there is no Java: {explanation.compile_error or explanation.reason}")
    with destination() as file:
        print(printable(text.rstrip(), keep="\n\t"), file=file)
