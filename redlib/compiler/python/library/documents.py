"""`json.loads`. A document is read as a record is, by the shape of the examples."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from redlib.compiler.python.conversions import expect
from redlib.compiler.python.data import record_type
from redlib.compiler.python.flow import Flow
from redlib.compiler.python.library.registry import function
from redlib.compiler.python.values import UnsupportedError, Value


@function(json.loads)
def loads(flow: Flow, text: Value, /) -> Value:
    facts, site = flow.facts, flow.site
    if site not in facts.documents:
        if not (examples := list(_objects_in(facts.examples))):
            raise UnsupportedError(
                "loads() is compiled for objects that end the first records or their fields"
            )
        facts.documents[site] = record_type(examples, facts.tables, (site,))
    return flow.call("json.load", expect(flow, text, "text"), type=facts.documents[site])


def _objects_in(records: Iterable[Any]) -> Iterator[Any]:
    """Only a guess at what will be loaded: a document of another shape is handed back."""
    for record in records:
        fields = record.values() if isinstance(record, Mapping) else record
        for text in fields if isinstance(record, Mapping | tuple | list) else [record]:
            if isinstance(text, str) and "{" in text:
                with suppress(ValueError, RecursionError):
                    yield json.loads(text[text.index("{") :])
