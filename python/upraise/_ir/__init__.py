"""Writes MLIR as text, so that no MLIR library has to live in the process of the caller."""
