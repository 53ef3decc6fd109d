"""Small parts that know nothing of the open document."""
