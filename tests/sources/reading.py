"""Reads a source as an engine would, with no job around it."""

import pickle

from redlib.sources import as_source
from redlib.sources.base import Batch


def events(source, size=None):
    """(line or index, record or error) for everything in the source, each split being pickled."""
    found = []
    for split in as_source(source).splits(size):
        for item in pickle.loads(pickle.dumps(split)).read():
            if isinstance(item, Batch):
                found += [(item.place(at).number, record) for at, record in enumerate(item.records)]
            else:
                found.append((item.place.number, item.error))
    return found


def records(source, size=None):
    found = [record for _, record in events(source, size)]
    for record in found:
        if isinstance(record, Exception):
            raise record
    return found


def errors(source, size=None):
    return {
        number: str(item) for number, item in events(source, size) if isinstance(item, Exception)
    }


def comparable(found):
    return [(number, "bad" if isinstance(item, Exception) else item) for number, item in found]
