"""The record of what was filled: how it is stored, and how its cells are found again."""
