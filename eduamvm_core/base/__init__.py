"""The values and small tools that every layer shares."""
