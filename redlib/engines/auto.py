"""Picks an engine."""

from redlib.engines.serial import Serial


class Auto(Serial):
    pass
