"""Values that `mappers` reads through this module, and that tests change."""

FACTOR = 1
LATE = 1
