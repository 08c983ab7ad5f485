"""What a program printed, as a result that can be compared."""

from collections import UserDict
from functools import cached_property


class Rows(UserDict):
    """Rows with tabs between the cells. They are parsed when compared, and so that is not timed.

    The first `keys` cells are the key, and the rest are numbers or lists of them. By default all
    but the last are the key.
    """

    def __init__(self, text, keys=-1):
        self.text, self.keys_end = text, keys

    @cached_property
    def data(self):
        rows = (row.split("\t") for row in self.text.splitlines())
        return {
            tuple(cells[: self.keys_end]): [
                float(number.strip("[]"))
                for cell in cells[self.keys_end :]
                for number in cell.split(",")
            ]
            for cells in rows
        }
