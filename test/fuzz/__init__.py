"""Looks for miscompiles, and for faults in the checks themselves. docs/architecture.md lists them."""
