"""The front end for Python: runs a mapper on types in place of values, and records what it does."""
