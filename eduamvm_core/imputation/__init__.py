"""The engine: order, encode, deduce, run a plan, keep values valid, and say how far to trust each."""
