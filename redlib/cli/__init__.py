"""The `redlib` command. Each subcommand is a module with `add_arguments` and `execute`."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from redlib.cli.messages import CommandError, describe, printable, warn

COMMANDS = {
    "run": "run a job over files",
    "explain": "say how a job would run, and why",
    "reduce": "merge JSON values with a reduction",
    "search": "find words and phrases in PDF files",
}

_FAILED, _MISUSED, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(_MISUSED, f"{self.prog}: {printable(message)} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None, only: tuple[ModuleType, str] | None = None) -> int:
    """Run the command and give its exit status. `only` is a command of its own, and its name."""
    words = sys.argv[1:] if argv is None else list(argv)
    arguments = _parse_for(*only, words) if only else _parse(words)
    try:
        if sys.stdout is None:
            raise CommandError("standard output is closed")
        status: int | None = arguments.execute(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python would complain when it flushes again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:
        if arguments.traceback:
            raise
        warn(describe(error, arguments))
        return int(arguments.failed)
    return status or 0


def _parse(argv: list[str]) -> argparse.Namespace:
    if not argv or argv[0] not in COMMANDS:
        _answer_without_command(argv)
    # Only the chosen command is imported, and its options may come between its operands.
    return _parse_for(import_module(f"{__name__}.{argv[0]}"), f"redlib {argv[0]}", argv[1:])


def _parse_for(command: ModuleType, name: str, argv: list[str]) -> argparse.Namespace:
    parser = _Parser(prog=name, description=command.__doc__)
    parser.set_defaults(execute=command.execute, failed=_FAILED)
    command.add_arguments(parser)
    parser.add_argument("--traceback", action="store_true", help="show where an error came from")
    parse = parser.parse_args if "--" in argv else parser.parse_intermixed_args
    return parse(argv)


def _answer_without_command(argv: list[str]) -> NoReturn:
    parser = _Parser(prog="redlib", description="Reductions over files, on any engine.")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if not parser.parse_args(argv).version:
        parser.print_help(sys.stderr)
        parser.exit(_MISUSED)
    from importlib import metadata

    try:
        print("redlib", metadata.version("redlib-reductions"))
    except metadata.PackageNotFoundError:
        print("redlib (not installed: run from its sources)")
    parser.exit()
