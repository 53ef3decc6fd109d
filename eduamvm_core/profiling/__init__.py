"""The first layer: what each column holds, and what each of its blanks means."""
