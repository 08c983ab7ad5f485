"""Java from Python. This is the only package that imports JPype, and only when first used."""

from redlib.jvm.java_reduction import JavaReduction
from redlib.jvm.mirroring import mirror
from redlib.jvm.runtime import java_class

__all__ = ["JavaReduction", "java_class", "mirror"]
