"""Looks for miscompiles, and for faults in the checks themselves. docs/testing.md has the method."""
