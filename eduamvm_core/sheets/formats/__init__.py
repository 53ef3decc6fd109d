"""One reader, and where it is saved one writer, for each format."""
