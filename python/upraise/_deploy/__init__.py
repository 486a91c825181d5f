"""Writes a model as files that a C program runs."""
