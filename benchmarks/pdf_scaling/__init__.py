"""How a count of patterns over copies of one PDF file scales with the number of workers."""

MANUAL = "/usr/share/R/doc/manual/fullrefman.pdf"
"""The R reference manual, from Debian's `r-doc-pdf`."""

PATTERNS = ["matrix", "vector", "function", "data frame", "logical", "default", "model", "plot"]
