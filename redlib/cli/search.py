"""Find words and phrases in PDF files. The exit status is 0 if found, 1 if not, 2 on an error."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from typing import TextIO

from redlib.cli.destination import destination
from redlib.cli.garbage import collecting_rarely
from redlib.cli.inputs import with_standard_input
from redlib.cli.json_text import to_json
from redlib.cli.messages import CommandError, positive, printable, warn
from redlib.cli.output import write_table
from redlib.job import Job
from redlib.reductions import ListJoin
from redlib.search import Results, search
from redlib.sources import Lines
from redlib.sources.pdf import pdf_files

_FOUND, _NOT_FOUND, _TROUBLE = 0, 1, 2
_BOLD_RED, _NORMAL = "\x1b[1;31m", "\x1b[m"


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s [options] PATTERN PATH...\n       %(prog)s [options] -e PATTERN PATH..."
    )
    parser.set_defaults(failed=_TROUBLE)
    add = parser.add_argument
    add("operands", nargs="*", metavar="PATH", help="a file, a glob, or a folder of .pdf files")
    add("-e", "--regexp", action="append", default=[], metavar="PATTERN", help="may be repeated")
    add("-f", "--file", action="append", default=[], help="read patterns, one to a line")
    add("-i", "--ignore-case", action="store_true")
    add("-w", "--word-regexp", action="store_true", help="match whole words only")
    add("-E", "--extended-regexp", action="store_true", help="patterns are regular expressions")
    add("-r", "-n", "-H", dest="implied", action="store_true", help="as for grep; always on")
    add("--password", metavar="TEXT", help="for locked files; or set REDLIB_PDF_PASSWORD")
    add("--timeout", type=positive, default=20, metavar="SECONDS", help="for one page")
    add("--engine", default="threads", metavar="E", help="as for redlib run")
    add("--workers", type=positive, metavar="N", help="default: one for each core")

    group = parser.add_argument_group("output")
    only = group.add_mutually_exclusive_group().add_argument
    only("-c", "--count", action="store_true", help="the total for each pattern")
    only("--index", action="store_true", help="the files and pages for each pattern")
    only("-l", "--files-with-matches", action="store_true", help="only the files' names")
    only("--context", type=int, default=40, metavar="N", help="characters on each side of a hit")
    group.add_argument("--json", action="store_true", help="as one JSON value")


@collecting_rarely()
def execute(arguments: Namespace) -> int:
    patterns, paths = _patterns_and_paths(arguments)
    present = list(filter(_is_present, paths))
    if not present:
        return _TROUBLE
    shows_hits = not (arguments.count or arguments.index or arguments.files_with_matches)
    results = search(
        patterns,
        present,
        ignore_case=arguments.ignore_case,
        whole_words=arguments.word_regexp,
        regex=arguments.extended_regexp,
        context=arguments.context if shows_hits else None,
        password=arguments.password or os.environ.get("REDLIB_PDF_PASSWORD"),
        timeout=arguments.timeout,
        engine=arguments.engine,
        workers=arguments.workers,
    )
    with destination() as file:
        _write(results, arguments, file)
    for notice in results.notices:
        warn(str(notice))
    if len(present) < len(paths) or any(notice.is_error for notice in results.notices):
        return _TROUBLE
    return _FOUND if any(results.counts.values()) else _NOT_FOUND


def _patterns_and_paths(arguments: Namespace) -> tuple[list[str], list[str]]:
    patterns, paths = list(arguments.regexp), arguments.operands
    for path in arguments.file:
        patterns += _read_patterns(path)
    if not arguments.regexp and not arguments.file:
        patterns, paths = paths[:1], paths[1:]
    if not paths:
        raise CommandError("give a pattern and at least one path (see redlib search --help)")
    if not patterns:
        warn("there are no patterns")
    return patterns, with_standard_input(paths)


def _read_patterns(path: str) -> list[str]:
    job: Job[str, list[str]] = Job(lambda line: [line.strip()] if line.strip() else [], ListJoin())
    return job.run(Lines(with_standard_input([path])), engine="serial")


def _is_present(path: str) -> bool:
    try:
        pdf_files(path)
    except OSError as error:
        warn(f"{error.filename or path}: {error.strerror}")
        return False
    return True


def _write(results: Results, arguments: Namespace, file: TextIO) -> None:
    if arguments.files_with_matches:
        paths = sorted({path for files in results.index.values() for path in files})
        lines = [to_json(paths)] if arguments.json else map(printable, paths)
        file.writelines(f"{line}\n" for line in lines)
    elif arguments.json:
        hits = [hit._asdict() for hit in results.hits]
        chosen = results.counts if arguments.count else results.index if arguments.index else hits
        print(to_json(chosen), file=file)
    elif arguments.count:
        write_table(
            ["pattern", "count"], [list(results.counts), list(results.counts.values())], file
        )
    elif arguments.index:
        rows = [
            (pattern, path, ", ".join(map(str, pages)))
            for pattern, files in results.index.items()
            for path, pages in files.items()
        ]
        write_table(
            ["pattern", "file", "pages"], [[row[at] for row in rows] for at in range(3)], file
        )
    else:
        coloured = file.isatty() and not os.environ.get("NO_COLOR")
        on, off = (_BOLD_RED, _NORMAL) if coloured else ("", "")
        for hit in results.hits:
            path, before, match, after = map(printable, (hit.path, *hit[3:]))
            print(f"{path}:{hit.page}: {before.lstrip()}{on}{match}{off}{after}", file=file)
