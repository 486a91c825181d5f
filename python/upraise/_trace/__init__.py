"""Runs a program on fake tensors, and writes each of its ops as MLIR."""
