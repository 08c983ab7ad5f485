"""`job.write`: `parts` is the stored format, and `write` makes the folder in bounded memory."""
