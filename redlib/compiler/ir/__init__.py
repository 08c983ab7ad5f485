"""The typed intermediate representation: what front ends make and printers read."""
