"""Writes a job as a complete program for Hadoop or for Phoenix++, which needs no Python."""
