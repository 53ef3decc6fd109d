"""The parts beside and below the table."""
