"""The front end for `.mr` programs: Lark's tree -> checked types -> plain Python.

That Python is what the Python engines run, and the compiler takes it on to the IR like any mapper.
"""
