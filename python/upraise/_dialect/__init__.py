"""Reads files in the torch dialect, by running their ops under the tracer."""
