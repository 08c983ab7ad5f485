"""`job.write`: `parts` is the format, `write` makes the folder, and `spill` bounds the memory."""
