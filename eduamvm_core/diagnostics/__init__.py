"""Where the blanks are, whether they look like chance, and how the fills compare with the known values."""
