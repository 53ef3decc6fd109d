"""The applicants: who each one is, where each cell came from, and what was corrected."""
