"""Makes RedLib's pickles agree with PySpark's."""

from __future__ import annotations

import copyreg
import pickle
from importlib import import_module
from types import SimpleNamespace
from typing import Any


def share_classes() -> None:
    """Give a class of a script or a notebook one identity in both copies of cloudpickle.

    PySpark has its own copy. With two registries, each worker would make its own twin of a class
    that it met in an RDD, and keys of that class would not group.
    """
    ours = import_module("cloudpickle.cloudpickle")
    theirs = import_module("pyspark.cloudpickle.cloudpickle")
    for name in ("_DYNAMIC_CLASS_TRACKER_BY_CLASS", "_DYNAMIC_CLASS_TRACKER_BY_ID"):
        shared = getattr(theirs, name)
        for key, value in list(getattr(ours, name).items()):
            shared.setdefault(key, value)
        setattr(ours, name, shared)


def load_in_worker(pickled: bytes) -> Any:
    from pyspark import Broadcast

    share_classes()
    # An accumulator goes back with its reduction, and a worker may not pickle a broadcast in that.
    copyreg.pickle(Broadcast, _by_value)
    return pickle.loads(pickled)


def _by_value(broadcast: Any) -> Any:
    return SimpleNamespace, (), {"value": broadcast.value}
