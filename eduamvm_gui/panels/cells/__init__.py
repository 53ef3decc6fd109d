"""The table of applicants, which behaves like a spreadsheet."""
