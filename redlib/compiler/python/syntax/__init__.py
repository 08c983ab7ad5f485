"""Finds a function's syntax tree, and visits its statements and expressions."""
