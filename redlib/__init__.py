"""Write a reduction once, and get the same answer from threads, the JVM, Hadoop or Spark."""

from importlib import import_module
from typing import TYPE_CHECKING

from redlib import reductions
from redlib.reducible import Reducible as Reducible
from redlib.reductions import *  # noqa: F403

# Loaded on first use, which keeps `import redlib` quick. List each name in both places.
_LAZY = {
    "ArrayRows": "redlib.sources",
    "CsvRows": "redlib.sources",
    "EngineError": "redlib.engines.errors",
    "Hadoop": "redlib.engines.hadoop",
    "Items": "redlib.sources",
    "Job": "redlib.job",
    "JobError": "redlib.engines.errors",
    "JsonLines": "redlib.sources",
    "Line": "redlib.sources",
    "Lines": "redlib.sources",
    "PdfPages": "redlib.sources.pdf",
    "ProgramError": "redlib.compiler.mr.source",
    "Row": "redlib.sources",
    "SourceError": "redlib.sources",
    "load": "redlib.program",
    "Spark": "redlib.engines.spark",
    "read_result": "redlib.engines.output.parts",
}
# Left out of `import *`, which would otherwise load the compiler and its parser.
_BY_NAME_ONLY = {"ProgramError"}

if TYPE_CHECKING:
    from redlib.compiler.mr.source import ProgramError as ProgramError
    from redlib.engines.errors import EngineError as EngineError
    from redlib.engines.errors import JobError as JobError
    from redlib.engines.hadoop import Hadoop as Hadoop
    from redlib.engines.output.parts import read_result as read_result
    from redlib.engines.spark import Spark as Spark
    from redlib.job import Job as Job
    from redlib.program import load as load
    from redlib.sources import ArrayRows as ArrayRows
    from redlib.sources import CsvRows as CsvRows
    from redlib.sources import Items as Items
    from redlib.sources import JsonLines as JsonLines
    from redlib.sources import Line as Line
    from redlib.sources import Lines as Lines
    from redlib.sources import Row as Row
    from redlib.sources import SourceError as SourceError
    from redlib.sources.pdf import PdfPages as PdfPages
else:
    __all__ = ["Reducible"]
    __all__ += [*reductions.__all__, *(name for name in _LAZY if name not in _BY_NAME_ONLY)]

    def __getattr__(name):
        if name in ("jvm", "spark", "testing"):
            return import_module(f"redlib.{name}")
        if name not in _LAZY:
            raise AttributeError(f"module 'redlib' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_LAZY[name]), name)
        return value

    def __dir__():
        return sorted({*globals(), *_LAZY})
