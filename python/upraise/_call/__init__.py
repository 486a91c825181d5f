"""From the arguments of a call to the runtime and back. It needs only NumPy."""
