"""Prints the IR as a Java class."""
