"""Prints the IR of a `.mr` program as C++, which calls the headers in `redlib/generate/phoenix`."""
