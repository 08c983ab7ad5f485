"""Java from Python. This is the only package that imports JPype, and only when first used."""
