"""Read a table out of a file, and write fills back into it."""
