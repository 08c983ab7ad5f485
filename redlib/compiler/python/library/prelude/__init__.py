"""Python's own functions, written in the subset. They are inlined as a user's helpers are.

Whatever depends only on constants and types is decided while compiling, and costs nothing.
"""
