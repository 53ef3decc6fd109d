"""What is handed to people: the filled cells as they are written, the audit, and tables of results."""
