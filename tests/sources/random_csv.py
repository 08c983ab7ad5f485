"""Random CSV files, and what the `csv` module makes of them."""

import csv
import io
import random

NAMES = ["a", "b", "c"]


def random_csv(seed, rows=8, damaged=False):
    """Text and its delimiter. Fields are quoted or not, with stray quotes in those that are not."""
    rng = random.Random(seed)
    delimiter = rng.choice(",;\t|")
    between = delimiter + " " * (seed % 4 == 0)

    def field():
        if rng.random() < 0.5:
            parts = ['""', "\n", "\r\n", "\r", delimiter, " ", "x", "é", "long enough to span"]
            return '"' + "".join(rng.choices(parts, k=rng.randrange(4))) + '"'
        rest = rng.choices(['"', '""', "y", " ", "𝄞", "\0"], k=rng.randrange(3))
        return rng.choice(["", "x" + "".join(rest), "plain"])

    def row():
        if damaged and rng.random() < 0.3:
            return "".join(rng.choices(['"', '"', delimiter, "x", " ", "\n"], k=rng.randrange(8)))
        return between.join(field() for _ in NAMES) if rng.random() < 0.9 else ""

    lines = [between.join(NAMES), *(row() for _ in range(rows))]
    text = "".join(line + rng.choice(["\n", "\r\n", "\r"]) for line in lines)
    return (text.rstrip("\r\n") if rng.random() < 0.3 else text), delimiter


def as_csv_reads(text, delimiter):
    """(line, row) for each row that is not blank."""
    csv.field_size_limit(1 << 26)
    padded = text[2] == " "
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=padded)
    next(reader)
    found, line = [], 2
    for cells in reader:
        if "".join(cells).strip(" \t"):
            found.append((line, dict(zip(NAMES, cells, strict=True)) if len(cells) == 3 else "bad"))
        line = reader.line_num + 1
    return found
