"""Columns that are calculated by a formula: parsing, checking against a table, and working out."""
