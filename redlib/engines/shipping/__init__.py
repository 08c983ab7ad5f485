"""Takes a job to another process with its meaning intact, or says why that cannot be done.

`reach` finds all that a mapper can read, by its `bytecode`. `mutation` sees whether it writes to
any of that, and `shipment` packs it. Records, values and errors travel by `pickling`.
"""
