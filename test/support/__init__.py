"""Ways to run IR, and the inputs to run it on."""
