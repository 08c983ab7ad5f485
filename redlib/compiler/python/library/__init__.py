"""How each of Python's operators, functions and methods is compiled."""
